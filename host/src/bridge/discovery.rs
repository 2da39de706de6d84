//! Finds the relays that are alive.

use std::path::Path;
use std::time::Duration;

use tokio::io::BufReader;

use super::{FromRelay, Greeting, framing, socket};
use crate::home::Home;

/// A relay that is silent for this long is passed over, so that it cannot hang every client.
pub const GREETING_TIMEOUT: Duration = Duration::from_secs(3);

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

pub async fn greet(address: &Path) -> Option<Connection> {
    let mut stream = BufReader::new(socket::connect(address).await.ok()?);
    match serde_json::from_slice::<FromRelay<()>>(&framing::read(&mut stream).await.ok()?).ok()? {
        FromRelay::Greeting(greeting) => Some(Connection { greeting, stream }),
        _ => None,
    }
}
