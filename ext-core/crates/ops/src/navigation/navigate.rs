//! navigate: loads a URL, in a new tab if the session has none.

use engine::act::navigation;
use engine::secrets::basic_auth;
use wire::choices::WaitUntil;

use crate::prelude::*;

#[derive(Default, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Navigate {
    pub url: String,
    #[serde(default)]
    pub wait_until: WaitUntil,
    pub secret: Option<String>,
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
        basic_auth::go(call, &self.url, self.wait_until, wire::locator::given(&self.secret)).await
    }
}
