//! A session: one agent's tabs, under one policy.

use std::cell::{Cell, RefCell};
use std::rc::Rc;

use chrome::hooks::Copied;
use policy::{Rules, Tier};
use serde::{Deserialize, Serialize};
use tab::notices::Notices;
use tab::saves::outcomes::SaveOutcomes;
use tab::slots::Slots;
use wire::diagnostics::Environment;
use wire::frames::{Caller, Idle};
use wire::policy::Policy;
use wire::{Result, TabId};

use crate::state::log::Log;
use crate::state::question::Grant;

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
    pub log: Log,
    pub(crate) grants: RefCell<Vec<Grant>>,
    pub(crate) downloads: RefCell<Vec<Begun>>,
    pub(crate) saves: RefCell<SaveOutcomes>,
    /// What was last copied in one of its tabs, in place of the person's clipboard.
    pub(crate) copied: RefCell<Option<Copied>>,
    /// Until when something newer may be on its way.
    pub(crate) copying_until: Cell<f64>,
    pub(crate) rules: Rules,
    pub(crate) notices: Notices,
    pub(crate) used_at: Cell<f64>,
    pub(crate) running_calls: Cell<usize>,
    pub(crate) ended: Cell<bool>,
    /// Held while a tab joins or leaves the group, so that two new tabs make one group.
    pub(crate) grouping: futures::lock::Mutex<()>,
}

impl Session {
    pub(crate) fn new(id: String, state: SessionState, now: f64) -> Result<Rc<Self>> {
        Ok(Rc::new(Self {
            id,
            rules: Rules::new(&state.policy)?,
            state: RefCell::new(state),
            slots: Slots::default(),
            log: Log::default(),
            grants: RefCell::default(),
            downloads: RefCell::default(),
            saves: RefCell::default(),
            copied: RefCell::default(),
            copying_until: Cell::default(),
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

/// A download that one of the session's tabs began.
#[derive(Clone)]
pub(crate) struct Begun {
    pub url: String,
    pub name: String,
    pub began_at: f64,
    pub item: Option<i64>,
    pub told: Told,
}

/// How much of a download the replies have been given.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Told {
    Nothing,
    Beginning,
    End,
}
