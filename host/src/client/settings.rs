//! What a client is started with.

use wire::frames::Idle;
use wire::policy::Policy;

use crate::artifacts::Artifacts;
use crate::audit::AuditLog;
use crate::flows::Flows;
use crate::home::Home;
use crate::managed;
use crate::uploads::FilePolicy;

/// How a process was configured. All of its clients share this.
pub struct Settings {
    pub home: Home,
    pub policy: Policy,
    pub idle: Idle,
    pub managed: managed::Options,
    pub profile: Option<String>,
    /// Stands in for a client's own session.
    pub session: Option<String>,
    pub artifacts: Artifacts,
    pub files: FilePolicy,
    pub flows: Flows,
    pub audit: AuditLog,
    pub ports: Ports,
}

/// Where this process listens, if it does.
#[derive(Debug, Default)]
pub struct Ports {
    pub mcp: Option<std::net::SocketAddr>,
    pub bridge: Option<std::net::SocketAddr>,
}

/// What a call with no session of its choosing runs in.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Unnamed {
    /// The session that ends with this client.
    Own,
    /// A new named session, where the client stands for many callers that cannot be told apart.
    Fresh,
}
