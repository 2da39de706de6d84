//! One tab's title and address; by default the current one's.

use engine::ListedTab;
use engine::act::tabs;

use crate::prelude::*;

#[derive(Default, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct GetTab {
    pub tab_id: Option<TabId>,
}

impl Op for GetTab {
    const SPEC: &'static Spec = &Spec::read("get-tab", "Show one tab.");
    type Output = ListedTab;

    async fn run(&self, call: &Call) -> Result<ListedTab> {
        tabs::describe(call, self.tab_id.map_or_else(|| call.stay_in_current_tab(), Ok)?).await
    }
}
