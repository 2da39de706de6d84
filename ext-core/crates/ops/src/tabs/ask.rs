//! ask.

use crate::prelude::*;

#[derive(Default, Serialize, Deserialize, JsonSchema)]
pub struct Ask {
    pub value: String,
}

impl Op for Ask {
    const SPEC: &'static Spec =
        &Spec::write("ask", Effect::MayNavigate, "Have the person do something in the tab, and wait for it.")
            .step("value: what the person should do in the tab, such as sign in; waits")
            .shell(
                ShellForm::new(
                    "Act",
                    "ask",
                    &[Word("text", "value", "What they should do.")],
                    "The person is done",
                )
                .example("ask Please sign in"),
            )
            .beside_person();
    type Output = ();

    fn check(&self) -> Result<()> {
        require(
            (1..=500).contains(&self.value.trim().chars().count()),
            "ask takes a value of 1 to 500 characters: what the person should do.",
        )
    }

    async fn run(&self, call: &Call) -> Result<()> {
        engine::ask_to_do(call, self.value.trim()).await
    }
}
