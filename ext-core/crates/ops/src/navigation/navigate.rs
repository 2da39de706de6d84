//! navigate: loads a URL, in a new tab if the session has none.

use engine::act::navigation;
use tab::state::dialog::Destination;
use wire::choices::WaitUntil;

use crate::prelude::*;

#[derive(Default, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Navigate {
    pub url: String,
    #[serde(default)]
    pub wait_until: WaitUntil,
}

impl Op for Navigate {
    const SPEC: &'static Spec =
        &Spec::write("navigate", Effect::MayNavigate, "Load a URL in this tab.").step("url");
    type Output = ();

    fn check(&self) -> Result<()> {
        navigation::web_url(&self.url).map(drop)
    }

    fn destination(&self) -> Option<String> {
        navigation::web_url(&self.url).ok()
    }

    async fn run(&self, call: &Call) -> Result<()> {
        navigation::go(call, Destination::Url(self.url.clone()), self.wait_until).await
    }
}
