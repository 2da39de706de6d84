//! The DOM, DOMDebugger and Accessibility domains: what only Chromium knows of a node.

use serde_json::json;
use wire::FreeForm;

use super::command::{Command, command};
use crate::answer::objects;

objects! {
    Listener { r#type: String, backend_node_id: Option<i64> }
    Accessible { role: Worded, name: Worded }
    Worded { value: String }
}

/// Answers with the backend node of its `<iframe>`.
pub fn frame_owner(frame: &str) -> Command<i64> {
    command("DOM.getFrameOwner", json!({ "frameId": frame })).giving("/backendNodeId")
}

/// Answers with the node's object in that context.
pub fn resolve_node(backend_node: i64, context: i64, group: &str) -> Command<String> {
    let wanted = json!({"backendNodeId": backend_node, "executionContextId": context, "objectGroup": group});
    command("DOM.resolveNode", wanted).giving("/object/objectId")
}

pub fn backend_node_of(object: &str) -> Command<i64> {
    command("DOM.describeNode", json!({ "objectId": object })).giving("/node/backendNodeId")
}

pub fn listeners_below(object: &str) -> Command<Vec<Listener>> {
    command("DOMDebugger.getEventListeners", json!({"objectId": object, "depth": -1, "pierce": true}))
        .giving("/listeners")
}

pub fn accessible(object: &str) -> Command<Option<Accessible>> {
    command("Accessibility.getPartialAXTree", json!({"objectId": object, "fetchRelatives": false}))
        .giving("/nodes/0")
}

/// As Chromium gives it, to be handed on.
pub fn accessibility_tree() -> Command<FreeForm> {
    command("Accessibility.getFullAXTree", json!({})).giving("")
}
