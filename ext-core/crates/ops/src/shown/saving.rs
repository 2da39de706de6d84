//! `saveAs`, as several operations take it.

use engine::call::host;
use engine::read::documents;
use wire::Content;
use wire::files::{Existing, FileName, extension_of};
use wire::locator::given;

use crate::prelude::*;

#[derive(Clone, Default, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Saving {
    /// A file to write. .pdf prints the page.
    pub save_as: Option<String>,
    #[serde(default)]
    pub overwrite: bool,
    /// The shell's `>>`.
    #[serde(default)]
    #[schemars(skip)]
    pub extends: bool,
}

impl Saving {
    pub fn file(&self) -> Option<FileName> {
        let existing = match (self.extends, self.overwrite) {
            (true, _) => Existing::Extend,
            (_, true) => Existing::Replace,
            _ => Existing::Keep,
        };
        given(&self.save_as).map(|path| FileName { path: path.to_owned(), existing })
    }

    pub fn extension(&self) -> Option<String> {
        given(&self.save_as).map(extension_of)
    }

    pub fn check(&self, kinds: &[&str]) -> Result<()> {
        let fits = self.extension().is_none_or(|it| kinds.contains(&it.as_str()));
        require(fits, &format!("saveAs must end in one of .{}", kinds.join(" .")))
    }

    pub fn tier(&self) -> Tier {
        if self.file().is_some() { Tier::Write } else { Tier::Read }
    }

    /// Returns the path, if a PDF was asked for.
    pub async fn as_pdf(&self, call: &Call) -> Result<Option<String>> {
        let Some(file) = self.file().filter(|it| extension_of(&it.path) == "pdf") else { return Ok(None) };
        host::save(call, file, Content::Base64(documents::as_pdf(call).await?)).await.map(Some)
    }
}
