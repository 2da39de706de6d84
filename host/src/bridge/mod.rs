//! From a client's process to the extension: an owner-only socket to a relay, which holds the one
//! native-messaging port or WebSocket of a browser profile.

pub mod framing;
pub mod relay;
pub mod socket;
pub mod websocket;

use std::path::Path;
use std::time::Duration;

use serde::{Deserialize, Serialize};
use tokio::io::BufReader;
use wire::Error;
use wire::frames::Profile;

use crate::home::Home;

/// A relay that is silent for this long is passed over, so that it cannot hang every client.
const GREETING_TIMEOUT: Duration = Duration::from_secs(3);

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

pub struct Connection {
    pub greeting: Greeting,
    pub stream: BufReader<socket::ClientStream>,
}

/// Connects to every live relay.
pub async fn discover(home: &Home) -> Vec<Connection> {
    let attempts = socket::addresses(home, socket::RELAY).into_iter().map(|address| async move {
        tokio::time::timeout(GREETING_TIMEOUT, greet(&address)).await.ok().flatten()
    });
    let mut found: Vec<_> = futures::future::join_all(attempts).await.into_iter().flatten().collect();
    found.sort_by(|a, b| a.greeting.profile.profile_id.cmp(&b.greeting.profile.profile_id));
    // One profile may come both by native messaging and by WebSocket.
    found.dedup_by(|a, b| a.greeting.profile.profile_id == b.greeting.profile.profile_id);
    found
}

async fn greet(address: &Path) -> Option<Connection> {
    let mut stream = BufReader::new(socket::connect(address).await.ok()?);
    match serde_json::from_slice::<FromRelay<()>>(&framing::read(&mut stream).await.ok()?).ok()? {
        FromRelay::Greeting(greeting) => Some(Connection { greeting, stream }),
        _ => None,
    }
}
