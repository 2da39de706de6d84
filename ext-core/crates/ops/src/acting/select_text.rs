//! selectText.

use engine::act::passages;

use crate::prelude::*;

const WORDS: &[Word] =
    &[Word("name", "target", "The element."), Word("find", "find", "The passage, as it stands.")];

#[derive(Default, Serialize, Deserialize, JsonSchema)]
pub struct SelectText {
    pub target: Locator,
    pub find: String,
}

impl Op for SelectText {
    const SPEC: &'static Spec =
        &Spec::write("selectText", Effect::Stays, "Select a passage, for a key or a toolbar.")
            .step("find; then press a key, click a toolbar or type")
            .shell(ShellForm::new("Edit", "select_text", WORDS, "Selected the passage in {target}"));
    type Output = ();

    fn check(&self) -> Result<()> {
        require(!self.find.is_empty(), "selectText needs find.")
    }

    async fn run(&self, call: &Call) -> Result<()> {
        Ok(passages::select_text(call, &self.target, &self.find).await?)
    }
}
