//! forward.

use engine::act::navigation;
use tab::state::dialog::Destination;
use wire::choices::WaitUntil;

use crate::prelude::*;

#[derive(Default, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Forward {
    #[serde(default)]
    pub wait_until: WaitUntil,
}

impl Op for Forward {
    const SPEC: &'static Spec =
        &Spec::write("forward", Effect::MayNavigate, "Go forward in the tab's history.")
            .step("")
            .shell(ShellForm::new("Navigate", "forward", &[], "Went forward").moving());
    type Output = ();

    async fn run(&self, call: &Call) -> Result<()> {
        navigation::go(call, Destination::Forward, self.wait_until).await
    }
}
