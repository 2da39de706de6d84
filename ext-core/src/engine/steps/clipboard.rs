//! clipboardRead and clipboardWrite.

use serde_json::{Value, json};

use super::{Effect, Operation, value};
use crate::engine::reply::Output;
use crate::engine::{Concern, Cx};
use crate::policy::{Tier, risk::Risk};
use crate::protocol::step::Arg;
use crate::protocol::{Code, Result};
use crate::view::budget::Content;

pub const READ: Operation = Operation {
    name: "clipboardRead",
    takes: &[],
    help: "",
    tier: Tier::Write,
    effect: Effect::None,
    prepare: |_| {
        Ok(Some(Concern {
            risk: Risk::Clipboard,
            reason: "clipboardRead reads the person's clipboard".into(),
        }))
    },
    run: |cx, _| {
        Box::pin(async {
            let text = clipboard(cx, json!({"clipboard": "read"})).await?;
            Ok(Output::default().with_content("text", Content::Text(text)))
        })
    },
};

pub const WRITE: Operation = Operation {
    name: "clipboardWrite",
    takes: &[Arg::Value],
    help: "value",
    tier: Tier::Write,
    effect: Effect::Stays,
    prepare: |step| {
        let reason = "clipboardWrite replaces the person's clipboard".into();
        value(step).map(|_| Some(Concern { risk: Risk::Clipboard, reason }))
    },
    run: |cx, step| {
        Box::pin(async {
            clipboard(cx, json!({"clipboard": "write", "text": value(step)?}))
                .await
                .map(|_| Output::default())
        })
    },
};

async fn clipboard(cx: &Cx, request: Value) -> Result<String> {
    match cx.engine.browser.api("worker.clipboard", json!([request])).await? {
        Value::String(text) => Ok(text),
        _ => Err(Code::BrowserOperationFailed
            .error("Chromium gave no access to the clipboard. Use fill for text.")),
    }
}
