//! What the person does through the extension's own pages. No client can reach it.

use std::collections::BTreeSet;
use std::rc::Rc;

use chrome::storage::{Record, Stored};
use futures::future::join_all;
use policy::sites::{Access, Grant, Grants, Lasting, SecretGrant, site_named};
use serde::{Deserialize, Serialize};
use ts_rs::TS;
use wire::frames::Profile;
use wire::{Code, FreeForm, Result, TabId};

use crate::person::{attention, given, hand_over, permissions};
use crate::session::listing::{self, ListedTab};
use crate::session::{emulated, ownership, profile};
use crate::state::activity::Deed;
use crate::state::engine::Engine;
use crate::state::question::{Answer, Asking, Question};
use crate::state::session::Hold;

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
    Answer {
        question: String,
        answer: Answer,
    },
    Revoke {
        grant: Grant,
    },
    RevokeSecret {
        grant: SecretGrant,
    },
    /// Answers a question that asks for a secret.
    Enter {
        question: String,
        value: String,
    },
    /// With no access, the site is asked for again.
    Site {
        site: String,
        access: Option<Access>,
    },
    Block {
        site: String,
        on: bool,
    },
    EveryChange {
        site: String,
        on: bool,
    },
    AlwaysAsk {
        on: bool,
    },
    /// With no hold, the session goes on.
    Hold {
        session: String,
        hold: Option<Hold>,
    },
    Show {
        tab: TabId,
    },
    Give {
        tab: TabId,
        session: Option<String>,
    },
    /// The state with what the agents have done.
    Activity,
}

#[derive(Serialize, TS)]
pub struct ControlState {
    profile: Profile,
    stopped: bool,
    clients: usize,
    sessions: Vec<ShownSession>,
    questions: Vec<ShownQuestion>,
    lasting: Lasting,
    /// A tab that waits for the next agent.
    given: Option<TabId>,
    deeds: Vec<Deed>,
}

#[derive(Serialize, TS)]
struct ShownSession {
    id: String,
    client: Option<String>,
    task: Option<String>,
    hold: Option<Hold>,
    /// The operation that is running, and its element.
    doing: Option<(&'static str, Option<String>)>,
    tabs: Vec<ListedTab>,
    granted: Grants,
}

#[derive(Serialize, TS)]
struct ShownQuestion {
    id: String,
    client: String,
    task: Option<String>,
    asking: Asking,
}

/// Returns the state after the request.
pub async fn control(engine: &Rc<Engine>, request: ControlRequest) -> Result<ControlState> {
    let wants_deeds = matches!(request, ControlRequest::Activity);
    let switch = |sites: &mut BTreeSet<String>, site: String, on| {
        _ = if on { sites.insert(site) } else { sites.remove(&site) }
    };
    let session_of =
        |id: &str| engine.session(id).ok_or_else(|| Code::InvalidRequest.error("That session has ended."));
    match request {
        ControlRequest::State | ControlRequest::Activity => {}
        ControlRequest::Stop => stop(engine).await?,
        ControlRequest::Resume => {
            engine.browser().call(STOP.remove()).await?;
            set_stopped(engine, false);
        }
        ControlRequest::Label { label } => profile::set_label(engine, &label).await?,
        ControlRequest::Answer { question, answer } => {
            engine.open_questions().iter().filter(|it| it.id == question).for_each(|it| it.give(answer));
            engine.changed.ring();
            attention::show(engine);
        }
        ControlRequest::Enter { question, value } => {
            engine.open_questions().iter().filter(|it| it.id == question).for_each(|it| it.enter(&value));
            engine.changed.ring();
            attention::show(engine);
        }
        ControlRequest::RevokeSecret { grant } => {
            permissions::revoke(engine, |it| it.secrets.retain(|other| *other != grant)).await?
        }
        ControlRequest::Revoke { grant } => {
            permissions::revoke(engine, |it| it.grants.retain(|other| *other != grant)).await?
        }
        ControlRequest::Site { site, access } => {
            let site = site_named(&site)?;
            permissions::revoke(engine, |it| _ = it.sites.remove(&site)).await?;
            if let Some(access) = access {
                permissions::change_grants(engine, |it| _ = it.sites.insert(site, access)).await?;
            }
        }
        ControlRequest::Block { site, on } => {
            let site = site_named(&site)?;
            permissions::change_settings(engine, |it| switch(&mut it.blocked, site, on)).await?
        }
        ControlRequest::EveryChange { site, on } => {
            let site = site_named(&site)?;
            permissions::change_settings(engine, |it| switch(&mut it.every_change, site, on)).await?
        }
        ControlRequest::AlwaysAsk { on } => {
            permissions::change_settings(engine, |it| it.always_ask = on).await?
        }
        ControlRequest::Hold { session, hold } => {
            hand_over::set_hold(engine, &*session_of(&session)?, hold).await?
        }
        ControlRequest::Show { tab } => {
            hand_over::come_to(
                engine,
                &*engine.tab(tab).ok_or_else(|| Code::TabClosed.error("That tab has closed."))?,
            )
            .await?
        }
        ControlRequest::Give { tab, session } => {
            given::give(engine, tab, session.as_deref().map(session_of).transpose()?).await?
        }
    }
    state(engine, wants_deeds).await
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
    attention::show(engine);
}

async fn state(engine: &Engine, wants_deeds: bool) -> Result<ControlState> {
    let mut sessions = Vec::new();
    for session in engine.sessions() {
        let tabs = listing::list(engine, &session, false).await?;
        let (state, granted) = (session.state.borrow(), session.sites.visits.borrow().granted.clone());
        let doing = session.log.running().map(|it| (it.operation, it.element));
        sessions.push(ShownSession {
            id: session.id.clone(),
            client: state.client.clone(),
            task: state.name.clone(),
            hold: state.hold,
            doing,
            tabs,
            granted,
        });
    }
    let shown = |it: Rc<Question>| ShownQuestion {
        id: it.id.clone(),
        client: it.client.clone(),
        task: it.task.clone(),
        asking: it.asking.clone(),
    };

    Ok(ControlState {
        profile: engine.profile(),
        stopped: engine.stopped.get(),
        clients: engine.clients.borrow().len(),
        sessions,
        questions: engine.open_questions().into_iter().map(shown).collect(),
        lasting: engine.lasting.borrow().clone(),
        given: engine.given.get(),
        deeds: if wants_deeds { engine.activity.deeds() } else { Vec::new() },
    })
}
