//! clipboardWrite.

use engine::act::clipboard;

use crate::prelude::*;

#[derive(Default, Serialize, Deserialize, JsonSchema)]
pub struct ClipboardWrite {
    pub value: String,
}

impl Op for ClipboardWrite {
    const SPEC: &'static Spec =
        &Spec::write("clipboardWrite", Effect::Stays, "Put text on the person's clipboard.").step("value");
    type Output = ();

    fn concern(&self) -> Option<Concern> {
        Some(Concern {
            risk: Risk::Clipboard,
            reason: "clipboardWrite replaces the person's clipboard".into(),
        })
    }

    async fn run(&self, call: &Call) -> Result<()> {
        clipboard::write_persons(call, &self.value).await
    }
}
