//! select: an option of a native list, or of one that the page draws.

use engine::act::{fill, pending};

use crate::prelude::*;

const WORDS: &[Word] =
    &[Word("name", "target", "The element."), Word("value", "value", "An option's value or label.")];

#[derive(Default, Serialize, Deserialize, JsonSchema)]
pub struct Select {
    pub target: Locator,
    pub value: String,
}

impl Op for Select {
    const SPEC: &'static Spec = &Spec::write("select", Effect::Stays, "Choose in a list.")
        .step("value: an option's label or value")
        .sends(Sequel::Pointer)
        .shell(ShellForm::new("Act", "select", WORDS, "Selected in {target}").entering_into(Loosely::List));
    type Output = ();

    async fn run(&self, call: &Call) -> Result<()> {
        pending::commit_before(call, Some(&self.target)).await?;
        Ok(fill::select(call, &self.target, &self.value).await?)
    }
}
