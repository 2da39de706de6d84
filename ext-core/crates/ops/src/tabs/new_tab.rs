//! Opens a blank tab in the background, and switches to it.

use engine::act::{navigation, tabs};

use crate::prelude::*;

#[derive(Default, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct NewTab {
    /// No tab is opened for an address that the policy bars.
    pub for_url: Option<String>,
}

impl Op for NewTab {
    const SPEC: &'static Spec = &Spec::write("new-tab", Effect::None, "Open a blank tab in the background.");
    type Output = Opened;

    async fn run(&self, call: &Call) -> Result<Opened> {
        if let Some(url) = &self.for_url {
            call.rules().origins.check(&navigation::web_url(url)?)?;
        }
        Ok(Opened { id: tabs::open(call).await?.id })
    }
}

#[derive(Serialize)]
pub struct Opened {
    pub id: TabId,
}

impl Output for Opened {}
