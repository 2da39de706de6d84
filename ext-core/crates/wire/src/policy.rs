//! What a caller may do, as its server was configured. The core enforces it.

use serde::{Deserialize, Serialize};
use ts_rs::TS;

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct Policy {
    /// Origin globs. When empty, every origin that is not blocked is allowed.
    pub allowed_origins: Vec<String>,
    pub blocked_origins: Vec<String>,
    /// Hosts that are allowed with their subdomains. When empty, this rule does not apply.
    pub domains: Vec<String>,
    pub write: bool,
    pub sensitive: bool,
    pub script: bool,
    pub expose_cookies: bool,
    pub approvals: Approvals,
    /// No flag chose `approvals`, so a browser with a window asks its person.
    #[serde(default)]
    pub asks_if_window: bool,
    /// The person is asked before every change.
    #[serde(default)]
    pub confirm: bool,
}

impl Default for Policy {
    fn default() -> Self {
        Self {
            allowed_origins: Vec::new(),
            blocked_origins: Vec::new(),
            domains: Vec::new(),
            write: true,
            sensitive: false,
            script: true,
            expose_cookies: false,
            approvals: Approvals::Token,
            asks_if_window: false,
            confirm: false,
        }
    }
}

/// Who approves a consequential step, from the laxest to the strictest.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, TS)]
#[serde(rename_all = "lowercase")]
pub enum Approvals {
    Off,
    /// The caller, by sending back a token.
    Token,
    /// Only a person.
    Ask,
}
