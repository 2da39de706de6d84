//! A session: one agent's tabs, under one policy.

use std::cell::{Cell, RefCell};
use std::rc::Rc;

use policy::{Rules, Tier};
use serde::{Deserialize, Serialize};
use wire::diagnostics::Environment;
use wire::frames::{Caller, FromExtension, Idle};
use wire::policy::Policy;
use wire::requests::TabId;
use wire::{Code, Result};

use super::Engine;
use super::report::Notices;
use super::slots::Slots;

const MAX_SESSIONS: usize = 100;

/// What outlives the worker.
#[derive(Debug, Clone, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct SessionState {
    pub policy: Policy,
    pub idle: Idle,
    /// It ends with the connection that has its id as its own.
    pub is_own: bool,
    pub name: Option<String>,
    pub group: Option<i64>,
    /// Where its new tabs go, while that window is open.
    pub window: Option<i64>,
    pub current: Option<TabId>,
    #[serde(default)]
    pub environment: Environment,
    /// The origins that the agent itself went to, the latest last.
    #[serde(default)]
    pub opened: Vec<String>,
}

pub struct Session {
    pub id: String,
    pub state: RefCell<SessionState>,
    pub slots: Slots,
    pub(super) rules: Rules,
    pub(super) notices: Notices,
    pub(super) used_at: Cell<f64>,
    pub(super) running_calls: Cell<usize>,
    pub(super) ended: Cell<bool>,
    /// Held while a tab joins or leaves the group, so that two new tabs make one group.
    pub(super) grouping: futures::lock::Mutex<()>,
}

impl Session {
    pub(super) fn new(id: String, state: SessionState, now: f64) -> Result<Rc<Self>> {
        Ok(Rc::new(Self {
            id,
            rules: Rules::new(&state.policy)?,
            state: RefCell::new(state),
            slots: Slots::default(),
            notices: Notices::default(),
            used_at: Cell::new(now),
            running_calls: Cell::default(),
            ended: Cell::default(),
            grouping: futures::lock::Mutex::default(),
        }))
    }

    pub fn current(&self) -> Option<TabId> {
        self.state.borrow().current
    }

    /// What it takes to end it. A read-only caller may end only what is its own, or as read-only as itself.
    pub fn tier_to_end(&self, caller: &Caller) -> Tier {
        let state = self.state.borrow();
        let is_harmless = self.id == caller.own_session || !(state.is_own || state.policy.write);
        if is_harmless { Tier::Read } else { Tier::Write }
    }

    pub fn title(&self) -> String {
        self.state.borrow().name.clone().unwrap_or_else(|| "tabwright".to_owned())
    }
}

impl Engine {
    pub(super) fn open_session(self: &Rc<Self>, id: &str, caller: &Caller) -> Result<Rc<Session>> {
        if let Some(session) = self.session(id) {
            return Ok(session);
        }
        if self.sessions.borrow().len() >= MAX_SESSIONS {
            return Err(Code::LimitExceeded
                .error(format!("This profile already has {MAX_SESSIONS} sessions. Finalize one of them.")));
        }
        let state = SessionState {
            policy: caller.policy.clone(),
            idle: caller.idle,
            is_own: id == caller.own_session,
            name: None,
            group: None,
            window: None,
            current: None,
            environment: Environment::default(),
            opened: Vec::new(),
        };
        let session = Session::new(id.to_owned(), state, self.browser.now())?;
        self.sessions.borrow_mut().insert(id.to_owned(), session.clone());
        self.sessions_changed();
        Ok(session)
    }

    pub(super) fn sessions_changed(self: &Rc<Self>) {
        self.save();
        self.broadcast(&FromExtension::Sessions { count: self.sessions.borrow().len() });
        self.keep_house();
    }
}
