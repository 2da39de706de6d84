//! Flows as they are stored, and what the core asks of the host for them and for runs over rows.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};
use ts_rs::TS;

use crate::fingerprint::is_default;
use crate::{Code, FreeFields, Result};

pub const FLOW_VERSION: u32 = 1;
pub const MAX_FLOW_STEPS: usize = 200;
const MAX_NAME_CHARS: usize = 64;

/// Values by the names of their parameters.
pub type Inputs = BTreeMap<String, String>;

/// What is the same in `First Name`, `first_name` and `firstname`.
pub fn plain_name(name: &str) -> String {
    name.chars()
        .filter(|it| !it.is_whitespace() && !"_-".contains(*it))
        .flat_map(char::to_lowercase)
        .collect()
}

/// The name in the `{{name}}` that a text begins with, and what follows it.
pub fn placeholder(text: &str) -> Option<(&str, &str)> {
    let inner = text.strip_prefix("{{")?;
    let (end, _) = inner.char_indices().take(MAX_NAME_CHARS + 2).find(|(_, it)| "{}\n".contains(*it))?;
    let (name, rest) = inner.split_at(end);
    Some((name.trim(), rest.strip_prefix("}}")?)).filter(|(name, _)| name.contains(char::is_alphanumeric))
}

/// The name of its file, on any system.
pub fn flow_name(given: &str) -> Result<String> {
    let name = given.trim().trim_end_matches(".json").to_lowercase().replace(' ', "-");
    let is_plain = name.chars().all(|it| it.is_alphanumeric() || "-_".contains(it));
    match is_plain && name.starts_with(char::is_alphanumeric) && name.chars().count() <= MAX_NAME_CHARS {
        true => Ok(name),
        false => Err(Code::InvalidRequest.error(format!(
            "A flow's name has 1 to {MAX_NAME_CHARS} letters, digits, - and _, such as add-user."
        ))),
    }
}

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Flow {
    pub version: u32,
    #[serde(skip_serializing_if = "is_default")]
    pub description: String,
    /// The origins on whose pages it is offered.
    pub sites: Vec<String>,
    pub inputs: Vec<String>,
    /// As browser_run takes them, with `seen` in a target, `targets` beside `fields`, `tab` and `then`.
    pub steps: Vec<FreeFields>,
}

/// What was seen to follow a step.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Expected {
    /// A path on the same site, or a whole address. `*` stands for any one segment.
    #[serde(skip_serializing_if = "is_default")]
    pub address: String,
    /// Such as `POST /users/*`.
    #[serde(skip_serializing_if = "is_default")]
    pub request: String,
    #[serde(skip_serializing_if = "is_default")]
    pub message: String,
}

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, TS)]
#[serde(default)]
pub struct FlowInfo {
    pub name: String,
    pub description: String,
    pub sites: Vec<String>,
    pub inputs: Vec<String>,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase", rename_all_fields = "camelCase")]
pub enum FlowRequest {
    /// Answered with the [`Flow`].
    Read {
        name: String,
    },
    /// Answered with [`Kept`].
    Write {
        name: String,
        flow: Flow,
    },
    /// Answered with a [`Batch`].
    Open(Opening),
    /// Answered with the `order` of an unfinished run.
    Recall {
        run: String,
    },
    /// Notes on disk that the next row has begun. Answered with that [`Row`], if there is one.
    Begin {
        run: String,
    },
    End {
        run: String,
        row: usize,
        ending: RowEnding,
    },
    /// Writes the results. Answered with a [`Tally`].
    Close {
        run: String,
    },
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Kept {
    pub path: String,
    /// Where the flow that it replaced now is.
    pub replaced: Option<String>,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Opening {
    /// Calls that do the same to each row have one of these in common.
    pub jobs: Vec<String>,
    /// The arguments with which `resume` goes on.
    pub order: FreeFields,
    pub columns: Vec<String>,
    /// A path, or a JSON list. Without it the run has its rows already.
    pub each: Option<String>,
    /// As for an upload.
    pub granted: Option<String>,
    pub resume: Option<String>,
    pub again: bool,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Batch {
    pub run: String,
    /// Differs with the rows.
    pub edition: String,
    pub total: usize,
    pub pending: usize,
    pub sample: Vec<Inputs>,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Row {
    /// From 1.
    pub number: usize,
    pub values: Inputs,
}

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize, strum::IntoStaticStr)]
#[serde(rename_all = "camelCase")]
#[strum(serialize_all = "camelCase")]
pub enum RowState {
    #[default]
    Pending,
    Done,
    Failed,
    Uncertain,
}

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub struct RowEnding {
    pub state: RowState,
    #[serde(skip_serializing_if = "is_default")]
    pub detail: String,
    /// It failed before anything that could submit it, so it can safely be tried again.
    #[serde(skip_serializing_if = "is_default")]
    pub is_unsent: bool,
    /// The columns that went into secret fields.
    #[serde(skip_serializing_if = "is_default")]
    pub secret: Vec<String>,
}

#[derive(Debug, Clone, Copy, Default, PartialEq, Serialize, Deserialize)]
pub struct Counts {
    pub total: usize,
    pub done: usize,
    pub failed: usize,
    pub uncertain: usize,
    pub pending: usize,
}

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct Tally {
    pub counts: Counts,
    /// The first rows that failed or are uncertain.
    pub failures: Vec<(usize, RowEnding)>,
    pub results: String,
}
