//! A tool as a client sees it, with its handler.

use engine::{Request, Task};
use schemars::JsonSchema;
use serde::Deserialize;
use serde_json::Value;
use wire::Result;
use wire::policy::Policy;

use crate::schema::Schema;

#[derive(Debug, Clone, Copy, PartialEq, Eq, strum::EnumString, strum::Display)]
#[strum(serialize_all = "lowercase", ascii_case_insensitive)]
pub enum Toolset {
    Core,
    Shell,
    Granular,
    Legacy,
}

#[derive(Debug, Clone)]
pub struct Definition {
    pub name: String,
    pub description: String,
    pub input_schema: Schema,
    pub read_only: bool,
}

impl Definition {
    /// As a server with this policy publishes it.
    pub fn under(self, policy: &Policy) -> Self {
        // They only read, but for the load that they make to trace it.
        let may_load = ["browser_observe", "domshell_perf"].contains(&self.name.as_str());
        Self { read_only: if may_load { !policy.write } else { self.read_only }, ..self }
    }
}

pub struct Tool {
    /// A tool in no toolset serves tabwright's own front ends.
    pub toolset: Option<Toolset>,
    pub definition: Definition,
    /// JSON pointers to the shapes that the published schema describes by reference.
    pub repeated: &'static [&'static str],
    pub handler: Handler,
}

/// Sends its own reply. If it fails before that, the error is the reply.
pub type Handler = fn(Request, Value) -> Task<'static, Result<()>>;

/// Arguments that each of the four tools takes beside its own.
#[derive(Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Addressed<T> {
    #[serde(flatten)]
    pub request: T,
    /// Usually omitted.
    #[schemars(length(min = 1, max = 160))]
    pub session_id: Option<String>,
    /// If several are connected.
    #[schemars(length(min = 1, max = 160))]
    #[expect(dead_code, reason = "the host reads it")]
    pub profile: Option<String>,
}
