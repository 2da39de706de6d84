//! replaceText: changes one passage of an editor, and leaves the rest as it is. Without `find` it is a fill.

use engine::act::editing::wish::Entry;
use engine::act::{fill, passages, pending};

use crate::prelude::*;

const WORDS: &[Word] = &[
    Word("name", "target", "The element."),
    Word("find", "find", "The passage, as it stands."),
    Word("value", "value", "The new value."),
];
const IN_SHELL: ShellForm = ShellForm::new("Edit", "replace_text", WORDS, "Replaced the passage in {target}")
    .entering_into(Loosely::Field)
    .example("replace_text body \"40 EUR\" \"55 EUR\"");

#[derive(Default, Serialize, Deserialize, JsonSchema)]
pub struct ReplaceText {
    pub target: Locator,
    pub value: String,
    /// A passage of the target's text.
    #[serde(default)]
    pub find: String,
    #[serde(default)]
    pub markdown: bool,
}

impl Op for ReplaceText {
    const SPEC: &'static Spec =
        &Spec::write("replaceText", Effect::Stays, "Change one passage of an editor.")
            .step("find, value; changes that passage only")
            .shell(IN_SHELL);
    type Output = ();

    fn check(&self) -> Result<()> {
        require(
            self.find.is_empty() || !self.markdown,
            "With find, the new words take the passage's format. Leave markdown out.",
        )
    }

    async fn run(&self, call: &Call) -> Result<()> {
        pending::commit_before(call, Some(&self.target)).await?;
        let entry = Entry { is_markdown: self.markdown, ..Entry::plain(call) };
        Ok(match self.find.is_empty() {
            true => fill::fill(call, &self.target, &self.value, entry).await.map(drop),
            false => passages::replace_text(call, &self.target, &self.find, &self.value).await,
        }?)
    }
}
