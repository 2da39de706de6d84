//! One call from a client: its session, its rules, and the tab whose turn it holds.

use std::cell::{Cell, RefCell};
use std::rc::Rc;

use futures::lock::OwnedMutexGuard;
use policy::{Rules, Tier};
use serde_json::{Map, Value};
use wire::frames::{HostRequest, Image};
use wire::requests::{DEFAULT_MAX_CHARS, TabId};
use wire::{Code, Error, Result};

use super::gate::Progress;
use super::slots::Slots;
use super::{Engine, Responder, Session, Tab};

/// A call whose session is not yet chosen.
pub struct Request {
    pub engine: Rc<Engine>,
    pub responder: Rc<Responder>,
    pub tool: String,
    pub default_session: Option<String>,
    pub notice: Option<String>,
}

pub struct Cx {
    pub engine: Rc<Engine>,
    pub session: Rc<Session>,
    pub max_chars: Cell<usize>,
    /// Go out with the reply.
    pub images: RefCell<Vec<Image>>,
    /// What a reply that pauses for approval says of the work so far.
    pub so_far: RefCell<Map<String, Value>>,
    /// How that reply says that the call can be continued.
    pub resumption: Cell<&'static str>,
    pub slots: Slots,
    pub(super) rules: RefCell<Rules>,
    /// A call that resumes this one with a token takes its place here.
    pub(super) responder: RefCell<Rc<Responder>>,
    pub(super) progress: Progress,
    tab: RefCell<Option<Rc<Tab>>>,
    turn: RefCell<Option<OwnedMutexGuard<()>>>,
}

impl Request {
    /// The session in which a call that names none runs.
    pub fn default_session(&self) -> &str {
        self.default_session.as_deref().unwrap_or(&self.responder.client.caller.own_session)
    }

    /// Starts the session if there is none of that id.
    pub fn open(self, session: Option<&str>) -> Result<Cx> {
        self.engine.refuse_if_stopped().inspect_err(|stop| self.audit_refusal(&self.tool, session, stop))?;
        let caller = &self.responder.client.caller;
        let rules = Rules::new(&caller.policy)?;
        let session = self.engine.open_session(session.unwrap_or(self.default_session()), caller)?;
        session.running_calls.update(|count| count + 1);
        if let Some(notice) = self.notice {
            session.notices.add(notice);
        }
        Ok(Cx {
            rules: RefCell::new(session.rules.and(&rules)),
            engine: self.engine,
            session,
            max_chars: Cell::new(DEFAULT_MAX_CHARS),
            images: RefCell::default(),
            so_far: RefCell::default(),
            resumption: Cell::new("call browser_run with only approvalToken"),
            slots: Slots::default(),
            responder: RefCell::new(self.responder),
            progress: Progress::default(),
            tab: RefCell::default(),
            turn: RefCell::default(),
        })
    }
}

impl Cx {
    pub fn rules(&self) -> Rules {
        self.rules.borrow().clone()
    }

    /// Refuses a caller that may not end that session. The session's own rules do not matter here.
    pub async fn permit_ending(&self, session: &Session) -> Result<()> {
        let caller = self.responder().client.caller.clone();
        let tier = session.tier_to_end(&caller);
        match Rules::new(&caller.policy)?.permit("Ending another's session", tier) {
            Ok(()) => Ok(()),
            refusal => {
                self.guarded("finalize", Tier::Read, super::DEFAULT_TIMEOUT_MS, async { refusal }).await
            }
        }
    }

    pub fn responder(&self) -> Rc<Responder> {
        self.responder.borrow().clone()
    }

    pub fn ask_host(&self, request: HostRequest) -> impl Future<Output = Result<Value>> + use<> {
        self.progress.host.clone().during(self.engine.browser.clone(), self.responder().ask(request))
    }

    /// Adds a line to the next reply's notices.
    pub fn note(&self, text: impl Into<String>) {
        self.session.notices.add(text.into());
    }

    /// The tab that this call works in, if it has come to one.
    pub fn bound_tab(&self) -> Option<Rc<Tab>> {
        self.tab.borrow().clone()
    }

    /// Makes one of the session's tabs this call's tab, and the session's current one.
    pub fn switch_to(&self, id: TabId) -> Result<Rc<Tab>> {
        let tab = self.own_tab(id)?;
        let id = tab.id;
        if self.bound_tab().is_none_or(|bound| !Rc::ptr_eq(&bound, &tab)) {
            self.leave_tab();
            self.tab.replace(Some(tab.clone()));
        }
        if self.session.state.borrow_mut().current.replace(id) != Some(id) {
            self.engine.save();
        }
        Ok(tab)
    }

    pub fn own_tab(&self, id: TabId) -> Result<Rc<Tab>> {
        match self.engine.tab(self.engine.present_id(id)) {
            Some(tab) if tab.holding.session == self.session.id => Ok(tab),
            Some(_) => Err(self.with_tabs(Code::TabNotOwned.error(format!(
                "Tab {id} belongs to another session. Use one of your own, or open a new one."
            )))),
            None => Err(self.with_tabs(Code::TabNotOwned.error(format!(
                "Tab {id} is closed, or not in this session. To take one of the person's tabs, claim it."
            )))),
        }
    }

    /// This call's tab, which is the session's current one unless another was chosen. It is not attached.
    pub fn chosen_tab(&self) -> Result<Rc<Tab>> {
        let current = self.session.current().filter(|id| self.engine.tab(*id).is_some());
        match (self.bound_tab(), current) {
            (Some(tab), _) => Ok(tab),
            (None, Some(id)) => self.switch_to(id),
            (None, None) => Err(self.with_tabs(
                Code::NoTab.error("This session has no current tab. Navigate to a URL, or name a tab."),
            )),
        }
    }

    /// This call's tab, attached and awake. Other calls wait for it until this one leaves it.
    pub async fn tab(&self) -> Result<Rc<Tab>> {
        let tab = self.chosen_tab()?;
        if self.turn.borrow().is_none() {
            let turn = tab.turn().await;
            self.turn.replace(Some(turn));
        }
        tab.attach(&self.rules().origins).await?;
        tab.wake();
        Ok(tab)
    }

    pub fn leave_tab(&self) {
        self.yield_turn();
        self.tab.take();
    }

    pub(super) fn yield_turn(&self) {
        if let (Some(_), Some(tab)) = (self.turn.take(), self.bound_tab()) {
            tab.used_at.set(self.engine.browser.now());
            tab.last_look.take();
        }
    }

    pub(super) fn has_turn(&self) -> bool {
        self.turn.borrow().is_some()
    }

    fn with_tabs(&self, error: Error) -> Error {
        let ids: Vec<TabId> = self.engine.tabs_of(&self.session).iter().map(|tab| tab.id).collect();
        if ids.is_empty() { error } else { error.with("tabs", ids) }
    }
}

impl Drop for Cx {
    fn drop(&mut self) {
        self.leave_tab();
        self.engine.reserve_refs();
        self.session.running_calls.update(|count| count.saturating_sub(1));
        self.session.used_at.set(self.engine.browser.now());
    }
}
