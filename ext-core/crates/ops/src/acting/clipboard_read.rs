//! clipboardRead.

use engine::act::clipboard;

use crate::prelude::*;

#[derive(Default, Serialize, Deserialize, JsonSchema)]
pub struct ClipboardRead {
    pub value: Option<String>,
}

impl Op for ClipboardRead {
    const SPEC: &'static Spec = &Spec::write(
        "clipboardRead",
        Effect::None,
        "Read what a page copied, or else the person's clipboard.",
    )
    .step("what a page copied; else, or with value system, the person's");
    type Output = Copied;

    fn check(&self) -> Result<()> {
        require(
            matches!(self.value.as_deref(), None | Some("system")),
            "clipboardRead takes no value, or the value system.",
        )
    }

    async fn run(&self, call: &Call) -> Result<Copied> {
        let text = match clipboard::copied(call).await.filter(|_| self.value.is_none()) {
            Some(text) => text,
            None => clipboard::read_persons(call).await?,
        };
        Ok(Copied { text })
    }
}

#[derive(Serialize)]
pub struct Copied {
    text: String,
}

impl Output for Copied {
    const PAGED: &'static [&'static str] = &["text"];
}
