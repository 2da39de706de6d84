//! fill: gives a field of any kind its value, and reads it back.

use engine::act::editing::wish::Entry;
use engine::act::{fill, pending};

use engine::secrets::{basic_auth, entering};
use wire::locator::given;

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
    #[serde(default)]
    pub target: Locator,
    pub value: Option<String>,
    /// A stored secret's name, in place of value.
    #[schemars(title = "A stored secret, in place of the value.")]
    pub secret: Option<String>,
    /// fill: format a rich editor from Markdown.
    #[schemars(title = "A rich editor gets the formats.")]
    #[serde(default)]
    pub markdown: bool,
}

impl Op for Fill {
    const SPEC: &'static Spec = &Spec::write("fill", Effect::Stays, "Replace a field's value.")
        .step("value or secret; replaces it, in any field or editor")
        .shell(IN_SHELL);
    type Output = ();

    fn check(&self) -> Result<()> {
        match (given(&self.secret), self.target.is_blank()) {
            (Some(_), is_blank) => {
                require(is_blank || given(&self.value).is_none(), "fill takes value or secret, and not both.")
            }
            (None, true) => require(false, "fill needs target."),
            (None, false) => require(self.value.is_some(), "fill needs value."),
        }
    }

    async fn run(&self, call: &Call) -> Result<()> {
        if let Some(name) = given(&self.secret).filter(|_| self.target.is_blank()) {
            return basic_auth::answer(call, name, given(&self.value))
                .await
                .map(|()| call.allow_navigation());
        }
        pending::commit_before(call, Some(&self.target)).await?;
        let entry = Entry { is_markdown: self.markdown, ..Entry::plain(call) };
        match given(&self.secret) {
            Some(name) => entering::fill_secret(call, &self.target, name, entry).await?,
            None => fill::fill(call, &self.target, self.value.as_deref().unwrap_or_default(), entry).await?,
        };
        Ok(())
    }
}
