//! From a client's process to the extension: an owner-only socket to a relay, which holds the one
//! native-messaging port or WebSocket of a browser profile.

mod discovery;
pub mod framing;
pub mod relay;
pub mod socket;
pub mod websocket;

use serde::{Deserialize, Serialize};
use wire::Error;
use wire::frames::Profile;

pub use self::discovery::{Connection, discover};

/// What a relay sends to a client. The client sends bare `ClientMessage`s.
#[derive(Debug, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub enum FromRelay<M> {
    /// The first frame.
    Greeting(Greeting),
    Message(M),
    /// A frame was lost, to or from this client.
    Refused(Error),
}

#[derive(Debug, Clone, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Greeting {
    pub profile: Profile,
    pub managed: bool,
    /// The relay's own version: it runs on after an upgrade has replaced its file.
    pub host_version: Option<String>,
    pub sessions: usize,
    /// When the extension connected, and at which address if by WebSocket.
    pub connected_at: String,
    pub websocket: Option<std::net::SocketAddr>,
}
