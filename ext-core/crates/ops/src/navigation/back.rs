//! back.

use engine::act::navigation;
use tab::state::dialog::Destination;
use wire::choices::WaitUntil;

use crate::prelude::*;

#[derive(Default, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Back {
    #[serde(default)]
    pub wait_until: WaitUntil,
}

impl Op for Back {
    const SPEC: &'static Spec = &Spec::write("back", Effect::MayNavigate, "Go back in the tab's history.")
        .step("")
        .shell(ShellForm::new("Navigate", "back", &[], "Went back").moving());
    type Output = ();

    async fn run(&self, call: &Call) -> Result<()> {
        navigation::go(call, Destination::Back, self.wait_until).await
    }
}
