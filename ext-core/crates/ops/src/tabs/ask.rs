//! ask.

use crate::prelude::*;

#[derive(Default, Serialize, Deserialize, JsonSchema)]
pub struct Ask {
    pub value: String,
    pub target: Option<Locator>,
    pub secret: Option<String>,
}

impl Op for Ask {
    const SPEC: &'static Spec =
        &Spec::write("ask", Effect::MayNavigate, "Have the person do something in the tab, and wait for it.")
            .step("value: what the person should do in the tab, such as sign in; waits. With a password field as target, they type into it unseen")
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
        match (self.target.as_ref(), wire::locator::given(&self.secret)) {
            (None, None) => engine::ask_to_do(call, self.value.trim()).await,
            (target, name) => {
                Ok(engine::secrets::entering::ask_and_fill(call, target, name, self.value.trim()).await?)
            }
        }
    }
}
