//! What the person does through the extension's own pages. No client can reach it.

use std::rc::Rc;

use chrome::storage::{Record, Stored};
use futures::future::join_all;
use serde::{Deserialize, Serialize};
use ts_rs::TS;
use wire::frames::Profile;
use wire::{FreeForm, Result};

use crate::person::grants;
use crate::session::listing::{self, ListedTab};
use crate::session::{emulated, ownership, profile};
use crate::state::engine::Engine;
use crate::state::question::{Concern, Grant, GrantSpan, Question};

const STOP: Record = Record::lasting("stop", 1);

#[derive(Deserialize, TS)]
#[serde(tag = "kind", rename_all = "camelCase")]
pub enum ControlRequest {
    State,
    Stop,
    Resume,
    Label {
        label: String,
    },
    /// With no span, a refusal.
    Answer {
        question: String,
        span: Option<GrantSpan>,
    },
    Revoke {
        grant: Grant,
    },
}

#[derive(Serialize, TS)]
pub struct ControlState {
    profile: Profile,
    stopped: bool,
    clients: usize,
    sessions: Vec<ShownSession>,
    questions: Vec<ShownQuestion>,
    grants: Vec<Grant>,
}

#[derive(Serialize, TS)]
struct ShownSession {
    title: String,
    tabs: Vec<ListedTab>,
    grants: Vec<Grant>,
}

#[derive(Serialize, TS)]
struct ShownQuestion {
    id: String,
    /// Its title, as its id is the key to it.
    session: String,
    origin: String,
    concerns: Vec<Concern>,
}

/// Returns the state after the request.
pub async fn control(engine: &Rc<Engine>, request: ControlRequest) -> Result<ControlState> {
    match request {
        ControlRequest::State => {}
        ControlRequest::Stop => stop(engine).await?,
        ControlRequest::Resume => {
            engine.browser().call(STOP.remove()).await?;
            set_stopped(engine, false);
        }
        ControlRequest::Label { label } => profile::set_label(engine, &label).await?,
        ControlRequest::Answer { question, span } => {
            engine
                .questions
                .borrow()
                .iter()
                .filter(|it| it.id == question && it.answer.get().is_none())
                .for_each(|it| it.answer.set(Some(span)));
            engine.changed.ring();
            engine.show_badge();
        }
        ControlRequest::Revoke { grant } => grants::revoke(engine, &grant).await?,
    }
    state(engine).await
}

/// The tabs stay open, so that the person can see what was done.
pub async fn stop(engine: &Rc<Engine>) -> Result<()> {
    set_stopped(engine, true);
    let stored = engine.browser().call(STOP.overwrite(&()));
    join_all(
        engine
            .sessions()
            .iter()
            .map(|session| ownership::end_session(engine, session, |_| Some(Default::default()))),
    )
    .await;
    emulated::end_left_emulation(engine).await;
    stored.await
}

/// Whatever its version, the record says that the person has not pressed Resume.
pub async fn load_stop(engine: &Engine) -> Result<()> {
    engine.stopped.set(!matches!(STOP.read::<FreeForm>(engine.browser()).await?, Stored::Absent));
    Ok(())
}

fn set_stopped(engine: &Engine, stopped: bool) {
    engine.stopped.set(stopped);
    engine.changed.ring();
    engine.show_badge();
}

async fn state(engine: &Engine) -> Result<ControlState> {
    let mut sessions = Vec::new();
    for session in engine.sessions() {
        let tabs = listing::list(engine, &session, false).await?;
        sessions.push(ShownSession { title: session.title(), tabs, grants: session.grants.borrow().clone() });
    }
    let shown = |it: Rc<Question>| ShownQuestion {
        id: it.id.clone(),
        session: engine.session(&it.session).map(|session| session.title()).unwrap_or_default(),
        origin: it.origin.clone(),
        concerns: it.concerns.clone(),
    };
    let grants = grants::lasting_grants(engine).await?;
    Ok(ControlState {
        profile: engine.profile(),
        stopped: engine.stopped.get(),
        clients: engine.clients.borrow().len(),
        sessions,
        questions: engine.open_questions().into_iter().map(shown).collect(),
        grants,
    })
}
