//! A session: one agent's tabs, under one policy.

use std::cell::{Cell, RefCell};
use std::rc::{Rc, Weak};

use chrome::hooks::Copied;
use policy::sites::Sites;
use policy::{Rules, Tier};
use serde::{Deserialize, Serialize};
use tab::notices::Notices;
use tab::saves::outcomes::SaveOutcomes;
use tab::slots::Slots;
use ts_rs::TS;
use wire::diagnostics::Environment;
use wire::frames::{AuditRecord, Caller, CoreMessage, Idle};
use wire::policy::Policy;
use wire::{Result, TabId};

use crate::state::activity::Activity;
use crate::state::client::Client;
use crate::state::log::Log;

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
    /// The name of the program that last called, and the id of its connection's own session.
    #[serde(default)]
    pub client: Option<String>,
    #[serde(default)]
    pub connection: String,
    #[serde(default)]
    pub hold: Option<Hold>,
}

/// Why the person keeps a session's operations waiting.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, TS)]
#[serde(rename_all = "camelCase")]
pub enum Hold {
    Paused,
    TakenOver,
}

pub struct Session {
    pub id: String,
    pub state: RefCell<SessionState>,
    pub slots: Slots,
    pub log: Log,
    pub(crate) sites: Rc<Sites>,
    /// How many of its steps wait for the person to do something in a tab.
    pub(crate) errands: Cell<usize>,
    /// How often the person has handed its tabs back.
    pub(crate) hand_backs: Cell<u32>,
    /// What stands before its name on its group.
    pub(crate) sign: Cell<&'static str>,
    /// Its audit log takes what happens between calls.
    pub(crate) last_client: RefCell<Weak<Client>>,
    activity: Rc<Activity>,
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
    pub(crate) fn new(
        id: String,
        state: SessionState,
        sites: Rc<Sites>,
        activity: Rc<Activity>,
        now: f64,
    ) -> Result<Rc<Self>> {
        Ok(Rc::new(Self {
            id,
            rules: Rules::new(&state.policy)?,
            state: RefCell::new(state),
            slots: Slots::default(),
            log: Log::default(),
            sites,
            activity,
            errands: Cell::default(),
            hand_backs: Cell::default(),
            sign: Cell::default(),
            last_client: RefCell::default(),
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

    /// For the audit log and the activity view.
    pub(crate) fn record(&self, client: Option<&Client>, record: AuditRecord) {
        let state = self.state.borrow();
        let record = AuditRecord {
            session: self.id.clone(),
            client: record.client.or(state.client.clone()),
            task: state.name.clone(),
            ..record
        };
        client
            .or(self.last_client.borrow().upgrade().as_deref())
            .inspect(|it| it.send(CoreMessage::Audit(record.clone())));
        self.activity.add(record);
    }

    pub(crate) fn group_title(&self) -> String {
        format!("{}{}", self.sign.get(), self.title())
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
