//! hover.

use engine::act::pointer;

use crate::prelude::*;

#[derive(Default, Serialize, Deserialize, JsonSchema)]
pub struct Hover {
    pub target: Locator,
}

impl Op for Hover {
    const SPEC: &'static Spec = &Spec::write("hover", Effect::None, "Move the pointer onto an element.")
        .step("")
        .sends(Sequel::Pointer)
        .shell(ShellForm::new(
            "Act",
            "hover",
            &[Word("name", "target", "The element.")],
            "Hovering over {target}",
        ));
    type Output = ();

    async fn run(&self, call: &Call) -> Result<()> {
        Ok(pointer::hover(call, &self.target).await?)
    }
}
