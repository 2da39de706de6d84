//! close: the tab, unless it has become the person's.

use engine::act::tabs;

use crate::prelude::*;

#[derive(Default, Serialize, Deserialize, JsonSchema)]
pub struct Close {}

impl Op for Close {
    const SPEC: &'static Spec =
        &Spec::write("close", Effect::MayNavigate, "Close a tab.").step("").beside_person();
    type Output = Closed;

    async fn run(&self, call: &Call) -> Result<Closed> {
        Ok(Closed { closed_tab_id: tabs::close(call).await? })
    }
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Closed {
    closed_tab_id: TabId,
}

impl Output for Closed {}
