//! The bodies of requests and responses. Chromium holds them, and they are read only when asked for.

use base64::prelude::*;
use policy::scrub;
use policy::secrets::{Secrets, Source};
use serde_json::{Value, json};
use wire::diagnostics::{NetworkQuery, ResourceType};
use wire::frames::Content;
use wire::step::Delivery;
use wire::{Code, Error, Result};

use super::request::{Lifecycle, Request, SocketFrame};
use super::{iso, lean, text};
use crate::engine::{Cx, Tab};

const DEFAULT_INLINE_CHARS: usize = 4000;

pub struct Body {
    pub mime_type: String,
    pub content: Content,
}

/// Of the request and of the response; `None` for one that is not wanted, or that there never was.
pub async fn read(cx: &Cx, tab: &Tab, request: &Request, query: &NetworkQuery) -> [Option<Result<Body>>; 2] {
    let has_response = request.last.status.is_some()
        && !matches!(request.kind(), ResourceType::WebSocket | ResourceType::EventSource);
    let wanted =
        [query.wants_request_body() && request.has_body, query.wants_response_body() && has_response];
    if let Err(refusal) = cx.rules().origins.check_frame(&request.last.url) {
        return wanted.map(|is_wanted| is_wanted.then(|| Err(refusal.clone())));
    }
    let first = request.redirects.first().unwrap_or(&request.last);
    let sent_type = first.request_headers.shown().remove("content-type").unwrap_or_default();
    let mut bodies = [None, None];
    if wanted[0] {
        let content = fetch(tab, request, "Network.getRequestPostData", "postData").await;
        bodies[0] = Some(content.map(|content| Body::new(&sent_type, content, &cx.secrets())));
    }
    if wanted[1] {
        let content = fetch(tab, request, "Network.getResponseBody", "body").await;
        bodies[1] = Some(content.map(|content| Body::new(&request.last.mime_type, content, &cx.secrets())));
    }
    bodies
}

async fn fetch(tab: &Tab, request: &Request, method: &str, key: &str) -> Result<Content> {
    let answer = tab.send(request.session.as_deref(), method, json!({"requestId": request.id})).await;
    let answer = answer.map_err(|error| match (error.code, request.lifecycle) {
        (Code::BrowserOperationFailed, Lifecycle::Pending | Lifecycle::Responded) => {
            error.code.error("The body has not arrived in full, or the page has not read it.")
        }
        (Code::BrowserOperationFailed, _) => error
            .code
            .error("Chromium no longer has the body: it drops bodies on navigation, and large ones. Repeat the request."),
        _ => error,
    })?;
    let body = text(&answer[key]).to_owned();
    Ok(if answer["base64Encoded"] == true { Content::Base64(body) } else { Content::Text(body) })
}

impl Body {
    fn new(content_type: &str, content: Content, secrets: &Secrets) -> Self {
        let mime_type = content_type.split(';').next().unwrap_or_default().trim().to_lowercase();
        let is_media = ["image/", "font/", "audio/", "video/"].iter().any(|kind| mime_type.starts_with(kind));
        let content = match content {
            // Code is no place for the person's secrets, and would be garbled by the search for them.
            Content::Text(code) if mime_type.ends_with("javascript") || mime_type == "text/css" => {
                Content::Text(code)
            }
            Content::Text(text) => Content::Text(scrub::text(&text)),
            Content::Base64(encoded) if is_media => Content::Base64(encoded),
            Content::Base64(encoded) => {
                match String::from_utf8(BASE64_STANDARD.decode(&encoded).unwrap_or_default()) {
                    Ok(text) if !text.contains('\0') => Content::Text(scrub::text(&text)),
                    // A form with a file in it: each byte stands for itself while its fields are cleaned.
                    Err(mixed) if mime_type.starts_with("multipart/") => {
                        let letters: String = mixed.into_bytes().into_iter().map(char::from).collect();
                        let bytes: Vec<u8> =
                            scrub::text(&letters).chars().map(|letter| letter as u8).collect();
                        Content::Base64(BASE64_STANDARD.encode(bytes))
                    }
                    Ok(text) if mime_type.starts_with("multipart/") => Content::Text(scrub::text(&text)),
                    _ => Content::Base64(encoded),
                }
            }
        };
        let content = match content {
            Content::Text(text) => Content::Text(secrets.hide(&text, Source::Log).into_owned()),
            Content::Base64(encoded) if is_media || secrets.is_empty() => Content::Base64(encoded),
            Content::Base64(encoded) => {
                let bytes = BASE64_STANDARD.decode(encoded).unwrap_or_default();
                Content::Base64(BASE64_STANDARD.encode(secrets.hide_in_bytes(&bytes)))
            }
        };
        let mime_type = if mime_type.is_empty() { "application/octet-stream".into() } else { mime_type };
        Self { mime_type, content }
    }
}

/// What the frames of a WebSocket or an EventSource carry is a body too. Inline, the newest that fit are given.
pub async fn add_frames(cx: &Cx, shown: &mut Value, request: &Request, query: &NetworkQuery) {
    let is_wanted = |frame: &&SocketFrame| {
        if frame.is_sent { query.wants_request_body() } else { query.wants_response_body() }
    };
    let describe = |frame: &SocketFrame| {
        let direction = if frame.is_sent { "sent" } else { "received" };
        let (key, payload) = if frame.is_binary {
            ("base64", frame.payload.clone())
        } else {
            ("text", scrub::text(&frame.payload))
        };
        lean(json!({"direction": direction, "at": iso(frame.at), key: payload, "truncated": frame.is_cut}))
    };
    let frames: Vec<Value> = request.frames.iter().filter(is_wanted).map(describe).collect();
    let mut room = if query.body_delivery == Some(Delivery::Artifact) { 0 } else { inline_room(cx, query) };
    let fits = |frame: &&Value| room.checked_sub(frame.to_string().len()).map(|left| room = left).is_some();
    let (older, newest) = frames.split_at(frames.len() - frames.iter().rev().take_while(fits).count());
    if !newest.is_empty() {
        shown["frames"] = newest.into();
    }
    if !older.is_empty() {
        let stored = cx.store_artifact("application/json", Content::Text(json!(frames).to_string())).await;
        shown["allFrames"] = stored.map_or_else(unavailable, |it| json!({ "artifact": it }));
    }
}

fn inline_room(cx: &Cx, query: &NetworkQuery) -> usize {
    query.body_max_chars.unwrap_or(DEFAULT_INLINE_CHARS.min(cx.max_chars.get() / 2))
}

fn unavailable(error: Error) -> Value {
    json!({"unavailable": error.message})
}

/// Binary data is never cut: what does not fit inline becomes an artifact.
pub async fn deliver(cx: &Cx, body: Result<Body>, query: &NetworkQuery) -> Value {
    let room = inline_room(cx, query);
    let is_inline = query.body_delivery != Some(Delivery::Artifact);
    let delivered = match body {
        Ok(Body { content: Content::Text(text), .. }) if is_inline => {
            Ok(match text.char_indices().nth(room) {
                Some((end, _)) => {
                    json!({"text": text.get(..end), "truncated": true, "chars": text.chars().count()})
                }
                None => json!({ "text": text }),
            })
        }
        Ok(Body { content: Content::Base64(data), .. })
            if is_inline && data.len() <= room.min(cx.max_chars.get() / 4) =>
        {
            Ok(json!({ "base64": data }))
        }
        Ok(body) => {
            cx.store_artifact(&body.mime_type, body.content).await.map(|it| json!({ "artifact": it }))
        }
        Err(error) => Err(error),
    };
    delivered.unwrap_or_else(unavailable)
}
