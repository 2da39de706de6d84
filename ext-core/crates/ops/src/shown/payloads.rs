//! Bodies and the frames of sockets, inline or as artifacts.

use engine::call::host;
use engine::read::bodies::Body;
use policy::scrub;
use tab::journal::request::{RecordedRequest, SocketFrame};
use tab::journal::time;
use wire::Content;
use wire::choices::Delivery;
use wire::diagnostics::NetworkQuery;

use crate::prelude::*;

const DEFAULT_INLINE_CHARS: usize = 4000;

#[derive(PartialEq, Serialize)]
#[serde(untagged)]
pub enum ShownBody {
    Whole { text: String },
    Cut { text: String, truncated: bool, chars: usize },
    Binary { base64: String },
    Stored { artifact: FreeForm },
    Unavailable { unavailable: String },
}

#[skip_serializing_none]
#[derive(PartialEq, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Frames {
    frames_sent: u64,
    frames_received: u64,
    frames: Option<Vec<ShownFrame>>,
    all_frames: Option<ShownBody>,
}

#[serde_with::apply(_ => #[serde(skip_serializing_if = "says_nothing")])]
#[derive(PartialEq, Serialize)]
pub struct ShownFrame {
    direction: &'static str,
    at: String,
    text: String,
    base64: String,
    truncated: bool,
}

impl Frames {
    pub fn counted(request: &RecordedRequest) -> Self {
        Self {
            frames_sent: request.frames_sent,
            frames_received: request.frames_received,
            frames: None,
            all_frames: None,
        }
    }

    /// What the frames of a WebSocket or an EventSource carry is a body too. Inline, the newest that fit are given.
    pub async fn add_payloads(&mut self, call: &Call, request: &RecordedRequest, query: &NetworkQuery) {
        let is_wanted = |frame: &&SocketFrame| {
            if frame.is_sent { query.wants_request_body() } else { query.wants_response_body() }
        };
        let describe = |frame: &SocketFrame| {
            let (text, base64) = if frame.is_binary {
                (String::new(), frame.payload.clone())
            } else {
                (scrub::text(&frame.payload), String::new())
            };
            ShownFrame {
                direction: if frame.is_sent { "sent" } else { "received" },
                at: time::iso(frame.at),
                text,
                base64,
                truncated: frame.is_cut,
            }
        };
        let mut frames: Vec<ShownFrame> = request.frames.iter().filter(is_wanted).map(describe).collect();
        let mut room =
            if query.body_delivery == Some(Delivery::Artifact) { 0 } else { inline_room(call, query) };
        let fits = |frame: &&ShownFrame| {
            room.checked_sub(wire::text::json(frame).len()).map(|left| room = left).is_some()
        };
        let older = frames.len() - frames.iter().rev().take_while(fits).count();
        if older > 0 {
            self.all_frames =
                Some(store(call, "application/json", Content::Text(wire::text::json(&frames))).await);
        }
        self.frames = Some(frames.split_off(older)).filter(|newest| !newest.is_empty());
    }
}

fn inline_room(call: &Call, query: &NetworkQuery) -> usize {
    query.body_max_chars.unwrap_or(DEFAULT_INLINE_CHARS.min(call.max_chars / 2))
}

async fn store(call: &Call, mime_type: &str, content: Content) -> ShownBody {
    host::store_artifact(call, mime_type, content).await.map_or_else(
        |error| ShownBody::Unavailable { unavailable: error.message },
        |artifact| ShownBody::Stored { artifact },
    )
}

/// Binary data is never cut: what does not fit inline becomes an artifact.
pub async fn deliver(call: &Call, body: Result<Body>, query: &NetworkQuery) -> ShownBody {
    let (room, is_inline) = (inline_room(call, query), query.body_delivery != Some(Delivery::Artifact));
    match body {
        Ok(Body { content: Content::Text(text), .. }) if is_inline => match text.chars().count() {
            chars if chars > room => {
                ShownBody::Cut { text: text.chars().take(room).collect(), truncated: true, chars }
            }
            _ => ShownBody::Whole { text },
        },
        Ok(Body { content: Content::Base64(base64), .. })
            if is_inline && base64.len() <= room.min(call.max_chars / 4) =>
        {
            ShownBody::Binary { base64 }
        }
        Ok(body) => store(call, &body.mime_type, body.content).await,
        Err(error) => ShownBody::Unavailable { unavailable: error.message },
    }
}
