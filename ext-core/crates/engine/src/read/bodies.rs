//! The bodies of requests and responses. Chromium holds them, and they are read only when asked for.

use base64::Engine as _;
use base64::prelude::BASE64_STANDARD;
use chrome::cdp::network::Payload;
use chrome::cdp::{self, Command};
use policy::scrub;
use policy::secrets::{Secrets, Source};
use tab::Tab;
use tab::journal::request::{Lifecycle, RecordedRequest};
use wire::diagnostics::{NetworkQuery, ResourceType};
use wire::{Code, Content, Result};

use crate::call::gate::Call;

pub struct Body {
    pub mime_type: String,
    pub content: Content,
}

/// Of the request and of the response; `None` for one that is not wanted, or that there never was.
pub async fn read(
    call: &Call,
    tab: &Tab,
    request: &RecordedRequest,
    query: &NetworkQuery,
) -> [Option<Result<Body>>; 2] {
    let has_response = request.last.status.is_some()
        && !matches!(request.kind(), ResourceType::WebSocket | ResourceType::EventSource);
    let wanted =
        [query.wants_request_body() && request.has_body, query.wants_response_body() && has_response];
    if let Err(refusal) = call.rules().origins.check_frame(&request.last.url) {
        return wanted.map(|is_wanted| is_wanted.then(|| Err(refusal.clone())));
    }
    let first = request.redirects.first().unwrap_or(&request.last);
    let sent_type = first.request_headers.shown().remove("content-type").unwrap_or_default();
    let mut bodies = [None, None];
    if wanted[0] {
        let content = fetch(tab, request, cdp::network::request_body(&request.id)).await;
        bodies[0] = Some(content.map(|content| Body::new(&sent_type, content, &call.secrets())));
    }
    if wanted[1] {
        let content = fetch(tab, request, cdp::network::response_body(&request.id)).await;
        bodies[1] = Some(content.map(|content| Body::new(&request.last.mime_type, content, &call.secrets())));
    }
    bodies
}

async fn fetch(tab: &Tab, request: &RecordedRequest, command: Command<Payload>) -> Result<Content> {
    let answer = tab.send(request.session.as_deref(), command).await;
    let answer = answer.map_err(|error| match (error.code, request.lifecycle) {
        (Code::BrowserOperationFailed, Lifecycle::Pending | Lifecycle::Responded) => {
            error.code.error("The body has not arrived in full, or the page has not read it.")
        }
        (Code::BrowserOperationFailed, _) => error
            .code
            .error("Chromium no longer has the body: it drops bodies on navigation, and large ones. Repeat the request."),
        _ => error,
    })?;
    Ok(answer.into())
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
