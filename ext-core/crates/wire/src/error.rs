//! The errors that a caller sees.

use serde::{Deserialize, Serialize};
use serde_json::{Map, Value, json};

pub type Result<T> = std::result::Result<T, Error>;

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, strum::IntoStaticStr)]
#[serde(rename_all = "SCREAMING_SNAKE_CASE")]
#[strum(serialize_all = "snake_case")]
pub enum Code {
    InvalidRequest,
    LimitExceeded,
    CursorExpired,
    Cancelled,
    Timeout,
    SettleTimeout,
    TraceTimeout,

    NoBrowserProfile,
    ProfileSelectionRequired,
    ProfileLabelAmbiguous,
    ProfileDisconnected,
    BrowserLaunchFailed,
    /// A policy, a setting or a second copy of the extension is in the way.
    BrowserRestricted,
    VersionMismatch,
    MalformedFrame,

    NoTab,
    TabClosed,
    TabNotOwned,
    TabCrashed,
    DebuggerDetached,
    StoppedByUser,
    PersonIsActive,
    TabLeftToPerson,
    DialogOpen,
    NoDialog,
    NavigationFailed,
    UnexpectedNavigation,

    TargetNotFound,
    AmbiguousTarget,
    StaleTarget,
    TargetHidden,
    TargetCovered,
    TargetDisabled,
    TargetUnstable,
    TargetUnsuitable,
    OptionNotFound,
    ValueMismatch,
    NoEffect,
    AssertionFailed,
    ScriptFailed,
    UnexpectedOutcome,
    FlowNotFound,

    UrlPolicyBlocked,
    SiteNotAllowed,
    FilePolicyBlocked,
    FileUnreadable,
    SecretRefused,
    SecretUnavailable,
    PermissionDenied,
    ApprovalRequired,
    ApprovalDenied,
    ApprovalTokenInvalid,

    ArtifactNotFound,
    ArtifactStoreFailed,
    CapabilityNotFound,
    CapabilityPackNotFound,

    /// Also stands for a code that only a newer peer knows.
    #[serde(other)]
    BrowserOperationFailed,
}

impl Code {
    pub fn error(self, message: impl Into<String>) -> Error {
        Error { code: self, message: message.into(), uncertain: false, details: Box::default() }
    }

    /// Whether the same request can succeed later with nothing else done.
    fn is_transient(self) -> bool {
        use Code::*;
        matches!(
            self,
            Timeout
                | SettleTimeout
                | NoBrowserProfile
                | ProfileDisconnected
                | DebuggerDetached
                | TargetUnstable
                | PersonIsActive
        )
    }
}

/// `message` names the obstacle and the next step.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, thiserror::Error)]
#[error("{message}")]
pub struct Error {
    pub code: Code,
    pub message: String,
    /// A write may have reached the page.
    #[serde(default)]
    pub uncertain: bool,
    /// More fields for the caller, such as `candidates` or `profiles`.
    #[serde(default)]
    pub details: Box<Map<String, Value>>,
}

impl Error {
    pub fn uncertain(self) -> Self {
        Self { uncertain: true, ..self }
    }

    pub fn with(mut self, key: &str, value: impl Into<Value>) -> Self {
        self.details.insert(key.to_owned(), value.into());
        self
    }

    pub fn retryable(&self) -> bool {
        self.code.is_transient() && !self.uncertain
    }

    /// Whether a read that failed so may succeed on a page that is still changing.
    pub fn may_pass(&self) -> bool {
        use Code::*;
        self.retryable()
            || matches!(
                self.code,
                TargetNotFound | TargetHidden | TargetCovered | AssertionFailed | UnexpectedNavigation
            )
    }

    /// The envelope's `status` for a call that this error ended.
    pub fn status(&self) -> &'static str {
        self.code.into()
    }

    /// The envelope's `error` object.
    pub fn to_json(&self) -> Value {
        let mut object = json!({
            "code": self.code, "message": self.message, "retryable": self.retryable(), "uncertain": self.uncertain,
        });
        if let Value::Object(fields) = &mut object {
            fields.extend(self.details.as_ref().clone());
        }
        object
    }
}
