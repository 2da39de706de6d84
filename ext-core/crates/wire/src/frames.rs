//! The messages of the bridge: client ⇄ relay ⇄ extension.
//!
//! Unknown fields are ignored, so that neighbouring protocol versions work together.

use serde::{Deserialize, Serialize};
use serde_json::Value;
use ts_rs::TS;

use crate::Error;
use crate::content::Content;
use crate::flows::{FlowInfo, FlowRequest};
use crate::policy::Policy;
use crate::ranking::Ranking;
use crate::secrets::SecretInfo;

pub const PROTOCOL_VERSION: u32 = 1;

/// The relay's number for one of its connections.
pub type ClientId = u64;

/// `M` lets the relay pass a message on without knowing its shape.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase", rename_all_fields = "camelCase")]
pub enum ToExtension<M = ClientMessage> {
    /// The answer to the first `Hello`.
    Welcome {
        protocol: u32,
        version: String,
    },
    Client {
        client: ClientId,
        message: M,
    },
    /// The connection closed, which ends its own session.
    ClientGone {
        client: ClientId,
    },
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase", rename_all_fields = "camelCase")]
pub enum FromExtension<M = CoreMessage> {
    /// The first frame, sent again when the label changes.
    Hello(Profile),
    Client {
        client: ClientId,
        message: M,
    },
    /// How many sessions are alive. A managed browser stays up until there are none.
    Sessions {
        count: usize,
    },
}

#[derive(Debug, Clone, PartialEq, Serialize, Default, Deserialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct Profile {
    pub protocol: u32,
    pub extension_version: String,
    /// Twelve characters of `[A-Za-z0-9]`, stable for the profile's life.
    pub profile_id: String,
    pub profile_label: Option<String>,
    pub browser_name: String,
    /// Only in the greeting.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    #[ts(skip)]
    pub company: Option<Box<Company>>,
}

/// By which the host tells two copies of the extension in one profile from two profiles.
#[derive(Debug, Clone, PartialEq, Serialize, Default, Deserialize, TS)]
pub struct Company {
    pub id: String,
    /// The other extensions whose workers look like this one's.
    pub others: Vec<String>,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, TS)]
#[serde(rename_all = "camelCase", rename_all_fields = "camelCase")]
pub enum ClientMessage {
    /// The first message of each connection. After a restart of the relay or the worker, it takes the
    /// connection's own session back.
    Join(Caller),
    Call(ToolCall),
    Cancel {
        call: u64,
    },
    Answer {
        ask: u64,
        #[ts(type = "{ Ok: unknown } | { Err: { code: string; message: string } }")]
        result: Result<Value, Error>,
    },
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct Caller {
    /// The unguessable id of the session that ends with this client.
    pub own_session: String,
    pub policy: Policy,
    #[serde(default)]
    #[ts(as = "Option<Idle>", optional)]
    pub idle: Idle,
    /// The profile is tabwright's own, so it holds no site of the person's.
    #[serde(default)]
    pub is_managed: bool,
}

/// How long a tab stays attached, and a named session alive, without a call.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct Idle {
    pub tab_ms: u64,
    pub session_ms: u64,
}

impl Default for Idle {
    fn default() -> Self {
        Self { tab_ms: 120_000, session_ms: 30 * 60_000 }
    }
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct ToolCall {
    pub id: u64,
    pub tool: String,
    /// As `tools::check` returned them.
    #[ts(type = "unknown")]
    pub arguments: Value,
    /// The named session for a call that names none, in place of the connection's own.
    #[ts(optional)]
    pub default_session: Option<String>,
    /// Something the host did that the reply must mention, within its budget.
    #[ts(optional)]
    pub notice: Option<String>,
    /// What the calling program calls itself.
    #[ts(optional)]
    pub client: Option<String>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    #[ts(as = "Option<Vec<SecretInfo>>", optional)]
    pub secrets: Vec<SecretInfo>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    #[ts(as = "Option<Vec<FlowInfo>>", optional)]
    pub flows: Vec<FlowInfo>,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, TS)]
#[serde(rename_all = "camelCase", rename_all_fields = "camelCase")]
pub enum CoreMessage {
    Reply {
        call: u64,
        reply: Reply,
    },
    Progress {
        call: u64,
        done: u32,
        total: u32,
        message: String,
    },
    /// Needs an `Answer`. `call` is the call on whose behalf it asks.
    Ask {
        ask: u64,
        call: Option<u64>,
        request: HostRequest,
    },
    Audit(AuditRecord),
}

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct Reply {
    /// The one text block, already within its budget.
    pub text: String,
    pub is_error: bool,
    pub images: Vec<Image>,
    /// The session in which the call ran.
    pub session: Option<String>,
    /// Ids of artifacts that `text` names and whose `StoreArtifact` follows this reply.
    pub pending_artifacts: Vec<String>,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct Image {
    pub mime_type: String,
    pub base64: String,
}

/// What only a native process can do.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, TS)]
#[serde(rename_all = "camelCase", rename_all_fields = "camelCase")]
pub enum HostRequest {
    /// Answered with `{artifactId, sessionId, uri, mimeType, size, sha256, createdAt, expiresAt}`.
    StoreArtifact {
        session: String,
        id: String,
        mime_type: String,
        content: Content,
    },
    EraseArtifacts {
        session: String,
    },
    /// Answered with a [`JudgedFile`].
    JudgeUpload {
        path: String,
    },
    /// Answered with an [`UploadPiece`].
    ReadUpload {
        path: String,
        offset: u64,
        /// Its real path, if the person allowed the file or the session downloaded it.
        #[serde(default)]
        granted: Option<String>,
    },
    /// Answered with a [`Ranked`](super::ranking::Ranked).
    Rank(Ranking),
    /// Puts a question to the person by elicitation or on the terminal. Answered with `true`, `false` or the id
    /// of a choice, or with `null` when nobody could be asked.
    AskPerson {
        question: String,
        #[serde(default)]
        id: String,
        /// What a plain yes means.
        #[serde(default)]
        yes: Option<String>,
        /// Other answers than yes and no, each with its id and its label.
        #[serde(default)]
        choices: Vec<(String, String)>,
    },
    /// The question was answered elsewhere, or is over.
    Withdraw {
        id: String,
    },
    Analyse(super::diagnostics::Analysis),
    Files(super::files::FileRequest),
    Flows(#[ts(type = "unknown")] FlowRequest),
    /// Answered with the value, if the secret is bound to that origin.
    RevealSecret {
        name: String,
        origin: String,
    },
    /// Answered with an array of `{profileId, profileLabel, browserName, managed}`.
    ListProfiles,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct JudgedFile {
    pub real_path: String,
    pub standing: Standing,
    /// From which uploads may come.
    pub folders: Vec<String>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub enum Standing {
    Allowed,
    Hidden,
    Outside,
    /// Outside the folders that the person named, so nobody is asked.
    RuledOut,
}

impl JudgedFile {
    pub fn refusal(&self, path: &str) -> Error {
        let Self { real_path, folders, .. } = self;
        let file = if path == real_path {
            format!("{path:?}")
        } else {
            format!("{path:?} leads to {real_path:?}, which")
        };
        let way = "It needs the person's yes, or its folder in AGENT_BROWSER_ALLOWED_FILE_ROOTS. Tell them";
        super::Code::FilePolicyBlocked.error(match self.standing {
            Standing::RuledOut => {
                format!("{file} is outside AGENT_BROWSER_ALLOWED_FILE_ROOTS {folders:?}. Upload a file from there.")
            }
            Standing::Hidden => format!("{file} is hidden, or in a hidden folder. {way}."),
            _ if folders.is_empty() => format!("{file} is in no folder of this client's work. {way}."),
            _ => format!("{file} is outside this client's folders {folders:?}. {way}."),
        })
    }
}

/// Part of a file. The piece that reaches `size` has no `next_offset`.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct UploadPiece {
    pub name: String,
    pub mime_type: String,
    pub size: u64,
    pub modified_ms: f64,
    pub base64: String,
    pub next_offset: Option<u64>,
}

/// One operation, refusal, request or answer. It never holds typed text.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct AuditRecord {
    pub session: String,
    pub operation: String,
    pub tier: String,
    pub origin: Option<String>,
    pub target: Option<String>,
    /// `ok`, or the status of the error.
    pub outcome: String,
    /// What the calling program calls itself.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    #[ts(optional)]
    pub client: Option<String>,
    /// The session's name.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    #[ts(optional)]
    pub task: Option<String>,
}

pub fn artifact_uri(session: &str, id: &str) -> String {
    format!("browser://sessions/{session}/artifacts/{id}")
}

/// The store updates the extension apart from the program, so neighbouring versions work together.
pub fn check_versions(program: u32, extension: u32) -> Result<(), Error> {
    if program.abs_diff(extension) <= 1 {
        return Ok(());
    }
    let fix = if program < extension {
        "Update the tabwright program, then run `tabwright install`"
    } else {
        "Update the extension: run `tabwright install`, then reload it in chrome://extensions"
    };
    Err(super::Code::VersionMismatch
        .error(format!("The program speaks protocol {program} and the extension {extension}. {fix}.")))
}
