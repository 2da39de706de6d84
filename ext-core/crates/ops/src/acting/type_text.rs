//! type: text as real keys.

use engine::act::{pending, typing};

use crate::prelude::*;

/// Each costs a round trip, and the step has a deadline.
const MAX_TYPED_CHARS: usize = 2000;

const IN_SHELL: ShellForm = ShellForm::new("Edit", "type", &[Word("text", "value", "What to add.")], "Typed")
    .entering_into(Loosely::None);

#[derive(Default, Serialize, Deserialize, JsonSchema)]
pub struct Type {
    pub target: Option<Locator>,
    pub value: String,
}

impl Op for Type {
    const SPEC: &'static Spec = &Spec::write("type", Effect::Stays, "Type at the focus, with real keys.")
        .step("value; real keys, at the target's end or, with no target, at the caret")
        .sends(Sequel::Keys)
        .shell(IN_SHELL);
    type Output = ();

    fn check(&self) -> Result<()> {
        match self.value.chars().count() {
            ..=MAX_TYPED_CHARS => Ok(()),
            _ => Err(Code::LimitExceeded
                .error(format!("type takes at most {MAX_TYPED_CHARS} characters. Use fill."))),
        }
    }

    async fn run(&self, call: &Call) -> Result<()> {
        pending::commit_before(call, self.target.as_ref()).await?;
        typing::type_text(call, self.target.as_ref(), &self.value).await
    }
}
