//! Asks an MCP client in which folders it works.

// The protocol has deprecated roots, and has nothing else that says this.
#![allow(deprecated)]

use std::path::PathBuf;
use std::time::Duration;

use rmcp::model::*;
use rmcp::service::ServiceError;
use tokio::sync::oneshot;

use super::elicitation::Context;

const PATIENCE: Duration = Duration::from_secs(5);

/// Dropping it says that the client names no roots.
pub type Answer = oneshot::Sender<Vec<PathBuf>>;

/// Asks while the call goes on. From protocol 2026-07-28 a server can ask only in a call's result, so then
/// the answer comes back, still to be given.
pub fn ask_beside_call(answer: Answer, context: &Context) -> Option<Answer> {
    context.client_capabilities()?.roots.as_ref()?;
    if context.protocol_version().is_some_and(|version| !version.has_initialize()) {
        return Some(answer);
    }
    let peer = context.peer.clone();
    tokio::spawn(async move {
        match tokio::time::timeout(PATIENCE, peer.list_roots()).await {
            Ok(Ok(listed)) => give(answer, listed),
            Ok(Err(ServiceError::McpError(error))) if error.code == ErrorCode::METHOD_NOT_FOUND => {}
            // It has roots, and they are not known.
            _ => drop(answer.send(Vec::new())),
        }
    });
    None
}

pub fn request() -> InputRequest {
    InputRequest::ListRoots(ListRootsRequest::default())
}

pub fn give_response(answer: Answer, response: Option<serde_json::Value>) {
    match response.and_then(|response| serde_json::from_value(response).ok()) {
        Some(listed) => give(answer, listed),
        None => drop(answer.send(Vec::new())),
    }
}

fn give(answer: Answer, listed: ListRootsResult) {
    let folder =
        |root: &Root| url::Url::parse(&root.uri).ok().filter(|it| it.scheme() == "file")?.to_file_path().ok();
    if !listed.roots.is_empty() {
        let _ = answer.send(listed.roots.iter().filter_map(folder).collect());
    }
}
