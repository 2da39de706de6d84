//! Which tab the person has in front.

use engine::act::tabs;

use crate::prelude::*;

#[derive(Default, Serialize, Deserialize, JsonSchema)]
pub struct ActiveTab {}

impl Op for ActiveTab {
    const SPEC: &'static Spec = &Spec::read("active-tab", "Find the person's active tab.");
    type Output = Active;

    async fn run(&self, call: &Call) -> Result<Active> {
        let none = || Code::NoTab.error("The person has no tab open. Use open URL.");
        Ok(Active { id: tabs::active(call).await?.ok_or_else(none)? })
    }
}

#[derive(Serialize)]
pub struct Active {
    pub id: TabId,
}

impl Output for Active {}
