//! focus.

use engine::act::keyboard;

use crate::prelude::*;

#[derive(Default, Serialize, Deserialize, JsonSchema)]
pub struct Focus {
    pub target: Locator,
}

impl Op for Focus {
    const SPEC: &'static Spec =
        &Spec::write("focus", Effect::Stays, "Give an element the focus.").step("").shell(
            ShellForm::new("Act", "focus", &[Word("name", "target", "The element.")], "Focused {target}")
                .quiet(),
        );
    type Output = ();

    async fn run(&self, call: &Call) -> Result<()> {
        Ok(keyboard::give_focus(call, &self.target).await?)
    }
}
