//! Takes one of the person's tabs, or switches to one of the session's own.

use engine::ListedTab;
use engine::act::tabs;

use crate::prelude::*;

#[derive(Default, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct ClaimTab {
    pub tab_id: TabId,
    /// Attaches at once, for a call that does nothing else in it.
    #[serde(default)]
    pub records: bool,
}

impl Op for ClaimTab {
    const SPEC: &'static Spec = &Spec::read("claim-tab", "Take one of the person's tabs into the session.");
    type Output = Claimed;

    async fn run(&self, call: &Call) -> Result<Claimed> {
        let tab = tabs::claim(call, self.tab_id).await?;
        if !self.records {
            return Ok(Claimed(None));
        }
        tabs::begin_recording(call).await;
        Ok(Claimed(Some(tabs::describe(call, tab.id).await?)))
    }
}

#[derive(Serialize)]
pub struct Claimed(Option<ListedTab>);

impl Output for Claimed {}
