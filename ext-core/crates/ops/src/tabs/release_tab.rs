//! Leaves a tab open, as the person's.

use engine::act::{sessions, tabs};

use crate::prelude::*;

#[derive(Default, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct ReleaseTab {
    pub tab_id: TabId,
}

impl Op for ReleaseTab {
    const SPEC: &'static Spec = &Spec::read("release-tab", "Give a tab back to the person.");
    type Output = ();

    async fn run(&self, call: &Call) -> Result<()> {
        sessions::permit_ending(call, &call.session)?;
        tabs::release(call, self.tab_id).await
    }
}
