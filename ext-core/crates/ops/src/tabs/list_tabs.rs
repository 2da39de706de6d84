//! Lists the session's tabs, or all.

use engine::ListedTab;
use engine::act::tabs;

use crate::prelude::*;

#[derive(Default, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct ListTabs {
    pub of_person: bool,
}

impl Op for ListTabs {
    const SPEC: &'static Spec = &Spec::read("list-tabs", "List the browser's tabs.");
    type Output = Tabs;

    async fn run(&self, call: &Call) -> Result<Tabs> {
        Ok(Tabs { tabs: tabs::list(call, self.of_person).await? })
    }
}

#[derive(Serialize)]
pub struct Tabs {
    pub tabs: Vec<ListedTab>,
}

impl Output for Tabs {
    const PAGED: &'static [&'static str] = &["tabs"];
}
