//! The Tracing and IO domains.

use serde_json::json;

use super::command::{Command, command};
use super::network::Payload;
use crate::answer::objects;

const CATEGORIES: [&str; 7] = [
    "blink.user_timing",
    "devtools.timeline",
    "disabled-by-default-devtools.timeline",
    "disabled-by-default-devtools.timeline.frame",
    "disabled-by-default-layout_shift.debug",
    "loading",
    "v8.execute",
];
const BUFFER_KB: u32 = 100_000;
const PIECE_BYTES: u32 = 1 << 20;

objects! {
    EndedTrace { stream: String, data_loss_occurred: bool }
}

pub fn start() -> Command {
    let config = json!({
        "includedCategories": CATEGORIES, "excludedCategories": ["*"],
        "recordMode": "recordUntilFull", "traceBufferSizeInKb": BUFFER_KB,
    });
    command("Tracing.start", json!({"transferMode": "ReturnAsStream", "traceConfig": config}))
}

pub fn end() -> Command {
    command("Tracing.end", json!({}))
}

pub fn read(stream: &str) -> Command<Payload> {
    command("IO.read", json!({"handle": stream, "size": PIECE_BYTES})).giving("")
}

pub fn close(stream: &str) -> Command {
    command("IO.close", json!({ "handle": stream }))
}
