//! fill: gives a field of any kind its value, and reads it back.

use engine::act::editing::wish::Entry;
use engine::act::{fill, pending};

use crate::prelude::*;

const IN_SHELL: ShellForm = ShellForm::new(
    "Edit",
    "fill",
    &[Word("name", "target", "The element."), Word("value", "value", "The new value.")],
    "Filled {target}",
)
.entering_into(Loosely::Field);

#[derive(Default, Serialize, Deserialize, JsonSchema)]
pub struct Fill {
    pub target: Locator,
    pub value: String,
    /// fill: format a rich editor from Markdown.
    #[schemars(title = "A rich editor gets the formats.")]
    #[serde(default)]
    pub markdown: bool,
}

impl Op for Fill {
    const SPEC: &'static Spec = &Spec::write("fill", Effect::Stays, "Replace a field's value.")
        .step("value; replaces it, in any field or editor")
        .shell(IN_SHELL);
    type Output = ();

    async fn run(&self, call: &Call) -> Result<()> {
        pending::commit_before(call, Some(&self.target)).await?;
        let entry = Entry { is_markdown: self.markdown, ..Entry::plain(call) };
        Ok(fill::fill(call, &self.target, &self.value, entry).await.map(drop)?)
    }
}
