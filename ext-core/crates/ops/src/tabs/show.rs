//! show.

use engine::act::tabs;

use crate::prelude::*;

#[derive(Default, Serialize, Deserialize, JsonSchema)]
pub struct Show {}

impl Op for Show {
    const SPEC: &'static Spec = &Spec::write("show", Effect::MayNavigate, "Bring the tab to the front.")
        .step("brings the tab to the front, for the person")
        .beside_person();
    type Output = ();

    async fn run(&self, call: &Call) -> Result<()> {
        tabs::show(call).await
    }
}
