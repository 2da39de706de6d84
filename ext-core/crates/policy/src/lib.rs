//! What a caller may reach and do, and what needs approval. The engine's gate applies it.

mod origins;
pub mod risk;
pub mod scrub;
pub mod secrets;
pub mod sites;

use wire::policy::{Approvals, Policy};
use wire::{Code, Result};

pub use origins::{OriginRules, expressions_of, origin_of};

/// What an operation needs of its caller's policy.
#[derive(Debug, Clone, Copy, PartialEq, Eq, strum::IntoStaticStr)]
#[strum(serialize_all = "kebab-case")]
pub enum Tier {
    Read,
    /// Runs the caller's code with side effects refused.
    ReadScript,
    Write,
    /// Runs the caller's code, or raw CDP.
    Script,
    /// Reads cookies.
    Sensitive,
}

/// A policy that is ready to be applied, or the stricter of several.
#[derive(Debug, Clone, PartialEq)]
pub struct Rules {
    pub origins: OriginRules,
    pub approvals: Approvals,
    pub expose_cookies: bool,
    /// The person is asked before every change.
    pub confirm: bool,
    pub asks_if_window: bool,
    write: bool,
    script: bool,
    sensitive: bool,
}

impl Rules {
    pub fn new(policy: &Policy) -> Result<Self> {
        let Policy { approvals, confirm, asks_if_window, expose_cookies, write, script, sensitive, .. } =
            *policy;
        Ok(Self {
            origins: OriginRules::new(policy)?,
            approvals,
            confirm,
            asks_if_window,
            expose_cookies,
            write,
            script,
            sensitive,
        })
    }

    pub fn and(&self, other: &Self) -> Self {
        Self {
            origins: self.origins.and(&other.origins),
            approvals: self.approvals.max(other.approvals),
            expose_cookies: self.expose_cookies && other.expose_cookies,
            confirm: self.confirm || other.confirm,
            asks_if_window: self.asks_if_window || other.asks_if_window,
            write: self.write && other.write,
            script: self.script && other.script,
            sensitive: self.sensitive && other.sensitive,
        }
    }

    pub fn permit(&self, operation: &str, tier: Tier) -> Result<()> {
        let obstacle = match tier {
            Tier::Script | Tier::ReadScript if !self.script => "runs a script, which --no-script forbids",
            Tier::Write | Tier::Script if !self.write => {
                "can change things, and this server is read-only. It needs --allow-write, and no --read-only"
            }
            Tier::Sensitive if !self.sensitive => "reads cookies, which needs --allow-sensitive",
            _ => return Ok(()),
        };
        Err(Code::PermissionDenied.error(format!("{operation} {obstacle}. Only the person can change that.")))
    }
}
