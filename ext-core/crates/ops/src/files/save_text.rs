//! Writes what a shell line printed to a file.

use engine::call::host;
use wire::Content;
use wire::files::FileRequest;

use crate::prelude::*;
use crate::shown::saving::Saving;

#[derive(Default, Serialize, Deserialize, JsonSchema)]
pub struct SaveText {
    pub saving: Saving,
    /// With none, it only sees that the file could be written.
    pub text: Option<String>,
}

impl Op for SaveText {
    const SPEC: &'static Spec = &Spec::new("save", Tier::Write, Effect::None, "Write text to a file.");
    type Output = SavedText;

    fn check(&self) -> Result<()> {
        self.saving.check(&["csv", "tsv", "json", "jsonl", "md", "txt", "log"])
    }

    async fn run(&self, call: &Call) -> Result<SavedText> {
        let file = self.saving.file().unwrap_or_default();
        let path = match &self.text {
            Some(text) => host::save(call, file, Content::Text(policy::scrub::addresses(text))).await?,
            None => host::files::<()>(call, FileRequest::Check(file)).await.map(|()| String::new())?,
        };
        Ok(SavedText { path })
    }
}

#[derive(Serialize)]
pub struct SavedText {
    pub path: String,
}

impl Output for SavedText {}
