//! The Target domain: a tab's frames in other processes, its workers, and its own end.

use serde_json::json;

use super::command::{Command, command};
use crate::answer::objects;

objects! {
    Attached { session_id: String, target_info: TargetInfo }
    TargetInfo { r#type: String, url: String }
}

/// Each waits until it is resumed.
pub fn attach_to_children() -> Command {
    let skipped = ["service_worker", "shared_worker", "tab", "browser"]
        .map(|kind| json!({"type": kind, "exclude": true}));
    let filter: Vec<_> = skipped.into_iter().chain([json!({})]).collect();
    let wanted =
        json!({"autoAttach": true, "waitForDebuggerOnStart": true, "flatten": true, "filter": filter});
    command("Target.setAutoAttach", wanted)
}

pub fn own_id() -> Command<String> {
    command("Target.getTargetInfo", json!({})).giving("/targetInfo/targetId")
}

pub fn close(id: &str) -> Command {
    command("Target.closeTarget", json!({ "targetId": id }))
}
