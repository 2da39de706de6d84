//! What the core asks of the host's files: saving, keeping rows, and reading documents.

use serde::{Deserialize, Serialize};
use ts_rs::TS;

use crate::content::Content;

/// What a saved file may be called. None of these is run by opening it.
pub const SAVED_KINDS: [&str; 13] =
    ["csv", "tsv", "json", "jsonl", "xlsx", "md", "txt", "log", "png", "jpg", "jpeg", "webp", "pdf"];

/// In lower case.
pub fn extension_of(path: &str) -> String {
    path.trim().rsplit_once('.').map(|(_, extension)| extension.to_lowercase()).unwrap_or_default()
}

/// What becomes of a file that is already there.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize, TS)]
#[serde(rename_all = "camelCase")]
pub enum Existing {
    #[default]
    Keep,
    Replace,
    Extend,
}

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, TS)]
pub struct FileName {
    pub path: String,
    pub existing: Existing,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, TS)]
#[serde(rename_all = "camelCase", rename_all_fields = "camelCase")]
pub enum FileRequest {
    /// Fails as `Save` would, and writes nothing.
    Check(FileName),
    /// Answered with [`Saved`].
    Save { file: FileName, content: Content },
    /// Adds to the rows that are kept under an id. `from` is how many there must be so far.
    KeepRows { session: String, id: String, from: usize, rows: Vec<Vec<String>> },
    /// Writes some of those rows to a file or an artifact. Answered with [`Saved`].
    WriteRows {
        session: String,
        id: String,
        rows: (usize, usize),
        columns: Vec<(usize, String)>,
        file: Option<FileName>,
    },
    /// Answered with [`DocumentText`].
    Read { source: DocumentSource, query: DocumentQuery },
}

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct Saved {
    pub path: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub artifact: Option<String>,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, TS)]
#[serde(rename_all = "camelCase")]
pub enum DocumentSource {
    Base64(String),
    /// As for an upload.
    File {
        path: String,
        granted: Option<String>,
    },
}

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, TS)]
pub struct DocumentQuery {
    pub name: String,
    /// Pages or sheets, such as `2-3,7`.
    pub pages: Option<String>,
    /// Words to search for, in place of the text, and how many passages to give.
    pub search: Option<(String, usize)>,
    /// The text is then the JSON of each sheet's title and rows.
    #[serde(default)]
    pub as_rows: bool,
}

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct DocumentText {
    /// Such as `PDF, 3 pages`.
    pub about: String,
    pub text: String,
    pub hits: Vec<DocumentHit>,
    /// What could not be read.
    pub gaps: Vec<String>,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct DocumentHit {
    pub page: usize,
    pub text: String,
}
