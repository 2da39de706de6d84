//! Cuts a reply to its budget, sends it, and keeps the rest for its cursor.

use std::collections::VecDeque;
use std::rc::Rc;

use engine::call::report;
use engine::{Exchange, Paused, Request, Topic};
use page::view::budget::{Links, Rest, fit};
use serde_json::{Map, Value};
use wire::frames::{Reply, artifact_uri};
use wire::{Code, Error, Result};

use crate::reply::draft::Draft;

pub const DEFAULT_MAX_CHARS: usize = 4096;
const CURSORS_KEPT: usize = 8;

#[derive(Default)]
struct Cursors(VecDeque<(String, String, Rest)>);

pub fn send(exchange: &Exchange, draft: Draft, is_error: bool) {
    send_page(exchange, draft, is_error, None);
}

/// `artifact` is that of the reply which this one continues.
fn send_page(exchange: &Exchange, mut draft: Draft, is_error: bool, artifact: Option<String>) {
    draft.hide(&exchange.secrets());

    let (cursor, id) = (exchange.engine.random_id(8), exchange.engine.random_id(16));
    let is_first_page = artifact.is_none();
    let artifact = artifact.unwrap_or_else(|| artifact_uri(&exchange.session.id, &id));
    let links = Links { cursor: &cursor, artifact: &artifact };
    let fitted = fit(draft.fields, draft.sections, exchange.max_chars, &links);
    if let Some(rest) = fitted.rest {
        let cursors = exchange.session.slots.get::<Cursors>();
        let kept = &mut cursors.borrow_mut().0;
        kept.push_front((cursor, artifact, rest));
        kept.truncate(CURSORS_KEPT);
    }
    let whole = fitted.whole.filter(|_| is_first_page);
    exchange.reply(fitted.text, is_error, Vec::from_iter(whole.is_some().then(|| id.clone())));
    if let Some(whole) = whole {
        exchange.store_after_reply(id, whole.text());
    }
}

/// Sends the page that a cursor names. A cursor can be read again.
pub fn send_next_page(exchange: &Exchange, cursor: &str) -> Result<()> {
    let cursors = exchange.session.slots.get::<Cursors>();
    let found = cursors.borrow().0.iter().find(|(id, ..)| id == cursor.trim()).cloned();
    let (_, artifact, rest) = found.ok_or_else(|| {
        Code::CursorExpired.error("The cursor is old, or from another session. Observe again without it.")
    })?;
    let draft = Draft { sections: rest.into_sections(), ..Draft::new(exchange, true, "observed") };
    send_page(exchange, draft, false, Some(artifact));
    Ok(())
}

/// The reply for a call that `error` ended before it had a session.
pub fn refusal(error: &Error, max_chars: usize) -> Reply {
    let fields = [("ok", false.into()), ("status", error.status().into()), ("error", error.to_json())];
    let envelope = fields.into_iter().map(|(key, value)| (key.to_owned(), value)).collect();
    let text = fit(envelope, Vec::new(), max_chars, &Links { cursor: "", artifact: "" }).text;
    Reply { text: text.replace(r#","artifact":"""#, ""), is_error: true, ..Reply::default() }
}

/// What a reply that pauses for approval says beside the question.
pub struct Pausing {
    /// Of the work so far.
    pub so_far: Map<String, Value>,
    /// How the call can be continued.
    pub resumption: &'static str,
}

impl Default for Pausing {
    fn default() -> Self {
        Self { so_far: Map::new(), resumption: "call browser_run with only approvalToken" }
    }
}

pub fn open(request: Request, session: Option<&str>, max_chars: Option<usize>) -> Result<Rc<Exchange>> {
    request.open(session, max_chars.unwrap_or(DEFAULT_MAX_CHARS), send_pause)
}

fn send_pause(exchange: &Exchange, Paused { token, expires_at, question }: &Paused) {
    let pausing = exchange.slots.get::<Pausing>();
    let Pausing { so_far, resumption } = &*pausing.borrow();
    let instruction = match question.asking.topic {
        _ if !question.is_for_person => "If the person wants this,",
        Topic::Pause => "To go on waiting,",
        _ => "The person has not answered in the browser yet. Tell them. To go on waiting,",
    };
    let mut draft = Draft::new(exchange, false, "approval_required");
    draft.fields.extend(so_far.clone());
    draft.set("approvalToken", *token);
    draft.set("expiresAt", expires_at.as_str());
    draft.set("reasons", question.asking.reasons.clone());
    // Only whoever decides needs the details.
    if !question.is_for_person && !question.asking.details.is_empty() {
        draft.set(
            "about",
            Value::from_iter(
                question.asking.details.iter().filter(|it| it.label != "Page").map(|it| it.line()),
            ),
        );
    }
    draft.set("instruction", format!("{instruction} {resumption}."));
    if !so_far.is_empty() {
        draft.add_report(report::report(exchange));
    }
    send(exchange, draft, false);
}
