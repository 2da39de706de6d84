//! clipboardRead and clipboardWrite, and the session's own clipboard.

use page::view::budget::Content;
use policy::Tier;
use policy::risk::Risk;
use serde::Deserialize;
use serde_json::{Value, json};
use wire::step::{Arg, Step};
use wire::{Code, Result};

use super::{Effect, Operation, value};
use crate::engine::input::Event;
use crate::engine::reply::Output;
use crate::engine::{Concern, Cx, Session, Tab};

const MAX_COPIED_BYTES: usize = 4_000_000;
const CONTROL_OR_META: u64 = 2 | 4;
const SHIFT: u64 = 8;

/// What was last copied in one of the session's tabs, in place of the person's clipboard.
#[derive(Clone, Deserialize)]
pub struct Copied {
    text: String,
    html: String,
}

pub const READ: Operation = Operation {
    name: "clipboardRead",
    takes: &[Arg::Value],
    help: "what a page copied; else, or with value system, the person's",
    tier: Tier::Write,
    effect: Effect::None,
    prepare: |step| match step.value.as_deref() {
        None | Some("system") => Ok(None),
        _ => Err(Code::InvalidRequest.error("clipboardRead takes no value, or the value system.")),
    },
    run: |cx, step| Box::pin(read(cx, step)),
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
            cx.session.slots.get::<Option<Copied>>().take();
            clipboard(cx, json!({"clipboard": "write", "text": value(step)?}))
                .await
                .map(|_| Output::default())
        })
    },
};

async fn read(cx: &Cx, step: &Step) -> Result<Output> {
    let copied = cx.session.slots.get::<Option<Copied>>().borrow().clone();
    let text = match copied.filter(|_| step.value.is_none()) {
        Some(Copied { text, html }) => {
            if text.is_empty() {
                html
            } else {
                text
            }
        }
        None => {
            if cx.chosen_tab().is_ok_and(|tab| tab.url().is_empty()) {
                cx.tab().await?;
            }
            let reason = "clipboardRead reads the person's clipboard".into();
            cx.approve(vec![Concern { risk: Risk::Clipboard, reason }]).await?;
            clipboard(cx, json!({"clipboard": "read"})).await?
        }
    };
    Ok(Output::default().with_content("text", Content::Text(text)))
}

impl Copied {
    pub(in crate::engine) fn keep(self, session: &Session, tab: &Tab) {
        let is_kept = self.text.len() + self.html.len() <= MAX_COPIED_BYTES;
        tab.notices.add(match is_kept {
            true => "Something was copied. clipboardRead gives it, and the person's clipboard is unchanged."
                .into(),
            false => format!("More than {MAX_COPIED_BYTES} bytes were copied, which is too much to keep."),
        });
        let nothing = || Self { text: String::new(), html: String::new() };
        session.slots.get::<Option<Self>>().replace(Some(if is_kept { self } else { nothing() }));
    }
}

impl Cx {
    /// If these keys paste, they paste what the session copied.
    pub(in crate::engine) async fn lend_clipboard(
        &self,
        tab: &Tab,
        document: u32,
        events: &[Event],
    ) -> Result<()> {
        let pastes = |(_, event): &Event| {
            let held = event["modifiers"].as_u64().unwrap_or(0);
            (event["code"] == "KeyV" && held & CONTROL_OR_META != 0)
                || (event["key"] == "Insert" && held == SHIFT)
        };
        if !events.iter().any(pastes) {
            return Ok(());
        }
        let Some(Copied { text, html }) = self.session.slots.get::<Option<Copied>>().borrow().clone() else {
            return Ok(());
        };
        let lending = json!([{"kind": "lendClipboard", "text": text, "html": html}]);
        tab.probe::<f64>(document, "tellHooks", lending).await.map(drop)
    }
}

async fn clipboard(cx: &Cx, request: Value) -> Result<String> {
    match cx.engine.browser.api("worker.clipboard", json!([request])).await? {
        Value::String(text) => Ok(text),
        _ => Err(Code::BrowserOperationFailed
            .error("Chromium gave no access to the clipboard. Use fill for text.")),
    }
}
