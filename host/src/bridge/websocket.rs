//! The relay behind a WebSocket, for a server that the browser cannot start: in a container or WSL.
//!
//! Before any frame, each end proves that it holds the token without sending it:
//!
//! ```text
//! server     {"nonce": S}
//! extension  {"nonce": E, "proof": hex(HMAC-SHA256(token, "extension:S:E"))}
//! server     {"proof": hex(HMAC-SHA256(token, "server:S:E"))}
//! ```
//!
//! Then each text message is one chunk, but for an empty one, which keeps the worker alive.

use std::net::SocketAddr;
use std::sync::Arc;
use std::time::Duration;

use axum::Router;
use axum::extract::ws::{CloseFrame, Message, WebSocket};
use axum::extract::{State, WebSocketUpgrade};
use axum::http::{HeaderMap, StatusCode, header};
use axum::response::{IntoResponse, Response};
use axum::routing::get;
use futures::{SinkExt, StreamExt};
use hmac::{Hmac, Mac};
use serde::Deserialize;
use serde_json::json;
use sha2::Sha256;
use subtle::ConstantTimeEq;
use tokio::net::TcpListener;
use wire::chunks::Chunk;

use super::relay::{self, Route};
use crate::audit::AuditLog;
use crate::home::Home;
use crate::install::extension;
use crate::util;

const WRONG_TOKEN: u16 = 4001;
const HANDSHAKE_TIMEOUT: Duration = Duration::from_secs(10);
/// The extension speaks every 20 seconds. After a longer silence it is gone, whatever TCP says.
const SILENCE_LIMIT: Duration = Duration::from_secs(70);
const MAX_MESSAGE_BYTES: usize = 1 << 20;

struct Bridge {
    home: Home,
    audit: AuditLog,
    token: String,
    origins: Vec<String>,
    address: SocketAddr,
}

pub async fn serve(
    listener: TcpListener,
    home: Home,
    audit: AuditLog,
    token: String,
    extension_ids: Vec<String>,
) -> anyhow::Result<()> {
    let origins = extension::origins(&extension_ids)?;
    let bridge = Arc::new(Bridge { home, audit, token, origins, address: listener.local_addr()? });
    let listener = axum::serve::ListenerExt::tap_io(listener, |stream| drop(stream.set_nodelay(true)));
    Ok(axum::serve(listener, Router::new().route("/", get(upgrade)).with_state(bridge)).await?)
}

async fn upgrade(
    State(bridge): State<Arc<Bridge>>,
    headers: HeaderMap,
    upgrade: WebSocketUpgrade,
) -> Response {
    let origin = headers.get(header::ORIGIN).and_then(|origin| origin.to_str().ok());
    if !bridge.origins.iter().any(|allowed| Some(allowed.as_str()) == origin) {
        bridge.audit.refusal("", "bridge", "wrong_origin");
        return (StatusCode::FORBIDDEN, "Only the tabwright extension may connect here.\n").into_response();
    }
    upgrade.max_message_size(MAX_MESSAGE_BYTES).on_upgrade(|socket| async move { bridge.run(socket).await })
}

impl Bridge {
    async fn run(&self, mut socket: WebSocket) {
        let exchange = tokio::time::timeout(HANDSHAKE_TIMEOUT, self.exchange_proofs(&mut socket));
        let Ok(proven) = exchange.await else { return };
        if proven.is_none() {
            self.audit.refusal("", "bridge", "wrong_token");
            let close = CloseFrame { code: WRONG_TOKEN, reason: "The token is wrong.".into() };
            let _ = socket.send(Message::Close(Some(close))).await;
            return;
        }
        let (outgoing, incoming) = socket.split();
        let outgoing = outgoing.with(|chunk: Chunk| {
            std::future::ready(serde_json::to_string(&chunk).map(Message::text).map_err(axum::Error::new))
        });
        let incoming = futures::stream::unfold(incoming, |mut incoming| async {
            loop {
                match tokio::time::timeout(SILENCE_LIMIT, incoming.next()).await.ok()??.ok()? {
                    Message::Text(text) if !text.is_empty() => {
                        return Some((text.as_bytes().to_vec(), incoming));
                    }
                    _ => {}
                }
            }
        });
        if let Err(error) = relay::serve(&self.home, Route::WebSocket(self.address), incoming, outgoing).await
        {
            util::warn(format_args!("{error:#}"));
        }
    }

    async fn exchange_proofs(&self, socket: &mut WebSocket) -> Option<()> {
        #[derive(Deserialize)]
        struct Answer {
            nonce: String,
            proof: String,
        }
        let nonce = util::random_id(32);
        socket.send(Message::text(json!({ "nonce": nonce }).to_string())).await.ok()?;
        let answer: Answer = serde_json::from_slice(&socket.recv().await?.ok()?.into_data()).ok()?;
        let proof = |role: &str| {
            let mac = Hmac::<Sha256>::new_from_slice(self.token.as_bytes()).ok()?;
            Some(hex::encode(
                mac.chain_update(format!("{role}:{nonce}:{}", answer.nonce)).finalize().into_bytes(),
            ))
        };
        bool::from(proof("extension")?.as_bytes().ct_eq(answer.proof.as_bytes())).then_some(())?;
        socket.send(Message::text(json!({ "proof": proof("server")? }).to_string())).await.ok()
    }
}
