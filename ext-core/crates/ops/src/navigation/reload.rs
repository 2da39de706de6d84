//! reload.

use engine::act::navigation;
use tab::state::dialog::Destination;
use wire::choices::WaitUntil;

use crate::prelude::*;

#[derive(Default, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Reload {
    #[serde(default)]
    pub bypass_cache: bool,
    #[serde(default)]
    pub wait_until: WaitUntil,
}

impl Op for Reload {
    const SPEC: &'static Spec = &Spec::write("reload", Effect::MayNavigate, "Load the page again.")
        .step("")
        .shell(ShellForm::new("Navigate", "reload", &[], "Reloaded"));
    type Output = ();

    async fn run(&self, call: &Call) -> Result<()> {
        navigation::go(call, Destination::Reload { bypasses_cache: self.bypass_cache }, self.wait_until).await
    }
}
