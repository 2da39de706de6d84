//! What the person does through the extension's own pages. No client can reach it.

use std::rc::Rc;

use futures::future::join_all;
use serde::Deserialize;
use serde_json::{Value, json};
use wire::{Code, Result};

use super::Engine;
use super::grants::{Grant, SessionGrants, Span};
use super::stored::{Record, Stored};

const STOP: Record = Record { key: "stop", version: 1 };
const BADGE_COLOUR: &str = "#bb2a2a";

#[derive(Deserialize)]
#[serde(tag = "kind", rename_all = "camelCase")]
enum Control {
    State,
    Stop,
    Resume,
    Label {
        label: String,
    },
    /// With no span, a refusal.
    Answer {
        question: String,
        span: Option<Span>,
    },
    Revoke {
        grant: Grant,
    },
}

impl Engine {
    /// Returns the state after the request.
    pub async fn control(self: &Rc<Self>, request: Value) -> Result<Value> {
        match serde_json::from_value(request)
            .map_err(|error| Code::InvalidRequest.error(error.to_string()))?
        {
            Control::State => {}
            Control::Stop => self.stop().await?,
            Control::Resume => {
                self.browser.api("storage.local.remove", json!([STOP.key])).await?;
                self.set_stopped(false);
            }
            Control::Label { label } => self.set_label(&label).await?,
            Control::Answer { question, span } => {
                self.questions
                    .borrow()
                    .iter()
                    .filter(|it| it.id == question && it.answer.get().is_none())
                    .for_each(|it| it.answer.set(Some(span)));
                self.changed.ring();
                self.show_badge();
            }
            Control::Revoke { grant } => self.revoke(&grant).await?,
        }
        self.state().await
    }

    /// The tabs stay open, so that the person can see what was done.
    pub(super) async fn stop(self: &Rc<Self>) -> Result<()> {
        self.set_stopped(true);
        let stored = self.browser.api("storage.local.set", json!([{ STOP.key: {"version": STOP.version} }]));
        join_all(
            self.sessions().iter().map(|session| self.end_session(session, |_| Some(Default::default()))),
        )
        .await;
        self.end_left_emulation().await;
        stored.await.map(drop)
    }

    /// Whatever its version, the record says that the person has not pressed Resume.
    pub(super) async fn load_stop(&self) -> Result<()> {
        self.stopped.set(!matches!(STOP.read::<Value>(&self.browser).await?, Stored::Absent));
        Ok(())
    }

    fn set_stopped(&self, stopped: bool) {
        self.stopped.set(stopped);
        self.changed.ring();
        self.show_badge();
    }

    fn open_questions(&self) -> Vec<Value> {
        let questions = self.questions.borrow();
        let open = questions.iter().filter(|it| it.is_for_person && it.answer.get().is_none());
        open.map(|it| {
            let session = self.session(&it.session).map(|session| session.title()).unwrap_or_default();
            json!({"id": it.id, "session": session, "origin": it.origin, "concerns": it.concerns})
        })
        .collect()
    }

    pub(super) fn show_badge(&self) {
        let text = match self.open_questions().len() {
            _ if self.stopped.get() => "off".to_owned(),
            0 => String::new(),
            count => count.to_string(),
        };
        self.browser.fire("action.setBadgeBackgroundColor", json!([{"color": BADGE_COLOUR}]));
        self.browser.fire("action.setBadgeText", json!([{ "text": text }]));
    }

    async fn state(&self) -> Result<Value> {
        let mut sessions = Vec::new();
        for session in self.sessions() {
            let tabs = self.list_tabs(&session, false).await?;
            let grants = session.slots.get::<SessionGrants>().borrow().0.clone();
            sessions.push(json!({"title": session.title(), "tabs": tabs, "grants": grants}));
        }
        let grants = self.lasting_grants().await?;
        Ok(json!({
            "profile": self.profile(),
            "stopped": self.stopped.get(),
            "clients": self.clients.borrow().len(),
            "sessions": sessions,
            "questions": self.open_questions(),
            "grants": grants,
        }))
    }
}
