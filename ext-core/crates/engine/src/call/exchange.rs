//! One tool call in its session: its rules, the tab whose turn it holds, and the way back to its client.
//! A front end holds it. It cannot act; only a `Call` can.

use std::cell::{Cell, RefCell};
use std::rc::Rc;

use chrome::Browser;
use futures::lock::OwnedMutexGuard;
use page::view::budget::Line;
use page::view::outline::{Reader, SeenMenus};
use policy::secrets::{Secrets, Source};
use policy::sites::Visits;
use policy::{Rules, Tier};
use rustc_hash::FxHashSet;
use tab::Tab;
use tab::attachment::{attach, wakefulness};
use tab::pdfs::{self, ShownPdf};
use tab::read::capture;
use tab::slots::Slots;
use tab::state::model::Depth;
use wire::diagnostics::Environment;
use wire::flows::FlowInfo;
use wire::frames::{AuditRecord, Caller, CoreMessage, HostRequest, Image, Reply};
use wire::redact;
use wire::secrets::SecretInfo;
use wire::text::quote;
use wire::{Code, Content, Error, FreeForm, Locator, NodeId, Result, TabId};

use crate::call::clock::{Clock, HostWork};
use crate::call::memory::{Memory, SearchMethod};
use crate::call::oversight;
use crate::state::client::Responder;
use crate::state::engine::Engine;
use crate::state::question::Question;
use crate::state::session::{Hold, Session, SessionState};

const MAX_SESSIONS: usize = 100;

/// The notices that a session has had, and needs no more.
#[derive(Default)]
struct Told(FxHashSet<String>);

/// A call whose session is not yet chosen.
pub struct Request {
    pub engine: Rc<Engine>,
    pub responder: Rc<Responder>,
    pub tool: String,
    pub default_session: Option<String>,
    pub notice: Option<String>,
    pub secrets: Vec<SecretInfo>,
    pub flows: Vec<FlowInfo>,
}

/// What a reply that pauses for approval has to tell.
pub struct Paused<'q> {
    pub token: &'q str,
    pub expires_at: String,
    pub question: &'q Question,
}

pub struct Exchange {
    pub engine: Rc<Engine>,
    pub session: Rc<Session>,
    pub max_chars: usize,
    /// By the browser's clock.
    pub(crate) began_at: f64,
    pub stored_secrets: Vec<SecretInfo>,
    pub stored_flows: Vec<FlowInfo>,
    /// Go out with the reply.
    pub images: RefCell<Vec<Image>>,
    pub slots: Slots,
    /// Sends the reply of a call that waits for a token.
    pub(crate) on_pause: fn(&Exchange, &Paused),
    pub(crate) rules: RefCell<Rules>,
    /// A call that resumes this one with a token takes its place here.
    pub(crate) responder: RefCell<Rc<Responder>>,
    pub(crate) time: Clock,
    /// When an operation that runs others ends, and with it they.
    pub(crate) curfew: Cell<Option<f64>>,
    /// Counts the inputs that may have reached the page.
    pub(crate) writes: Cell<u32>,
    pub(crate) host: Rc<HostWork>,
    pub(crate) memory: RefCell<Memory>,
    tab: RefCell<Option<Rc<Tab>>>,
    turn: RefCell<Option<OwnedMutexGuard<()>>>,
}

impl Request {
    /// The session in which a call that names none runs.
    pub fn default_session(&self) -> &str {
        self.default_session.as_deref().unwrap_or(&self.responder.client.caller.own_session)
    }

    /// Starts the session if there is none of that id.
    pub fn open(
        self,
        session: Option<&str>,
        max_chars: usize,
        on_pause: fn(&Exchange, &Paused),
    ) -> Result<Rc<Exchange>> {
        self.engine.refuse_if_stopped().inspect_err(|stop| self.audit_refusal(&self.tool, session, stop))?;
        let caller = &self.responder.client.caller;
        let rules = Rules::new(&caller.policy)?;
        let session = open_session(&self.engine, session.unwrap_or(self.default_session()), caller)?;
        let rules = oversight::raised(&self.engine, &self.responder, session.rules.and(&rules));
        oversight::begin_call(&self.engine, &session, &self.responder, &rules);
        session.running_calls.update(|count| count + 1);

        let (images, slots, curfew, writes, host, memory, tab, turn) = Default::default();
        let exchange = Exchange {
            rules: RefCell::new(rules),
            began_at: self.engine.browser().now(),
            stored_secrets: self.secrets,
            stored_flows: self.flows,
            time: Clock::new(self.engine.browser().clone()),
            engine: self.engine,
            responder: RefCell::new(self.responder),
            session,
            max_chars,
            on_pause,
            images,
            slots,
            curfew,
            writes,
            host,
            memory,
            tab,
            turn,
        };
        self.notice.into_iter().for_each(|notice| exchange.note_once(notice));
        Ok(Rc::new(exchange))
    }

    /// For a call that is refused before it has a session.
    pub(crate) fn audit_refusal(&self, operation: &str, session: Option<&str>, refusal: &Error) {
        self.responder.client.send(CoreMessage::Audit(AuditRecord {
            session: session.unwrap_or(self.default_session()).to_owned(),
            operation: operation.to_owned(),
            tier: <&str>::from(Tier::Read).to_owned(),
            origin: None,
            target: None,
            outcome: refusal.status().to_owned(),
            client: self.responder.name.clone(),
            task: None,
        }));
    }
}

fn open_session(engine: &Engine, id: &str, caller: &Caller) -> Result<Rc<Session>> {
    if let Some(session) = engine.session(id) {
        return Ok(session);
    }
    if engine.sessions.borrow().len() >= MAX_SESSIONS {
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
        client: None,
        connection: String::new(),
        // A new session is no way out of a pause.
        hold: engine
            .sessions()
            .iter()
            .find_map(|it| {
                let other = it.state.borrow();
                other.hold.filter(|_| other.connection == caller.own_session)
            })
            .map(|_| Hold::Paused),
    };
    let session = engine.add_session(id, state, Visits::default())?;
    engine.sessions_changed();
    Ok(session)
}

impl Exchange {
    pub(crate) fn browser(&self) -> &Browser {
        self.engine.browser()
    }

    pub fn rules(&self) -> Rules {
        self.rules.borrow().clone()
    }

    pub fn responder(&self) -> Rc<Responder> {
        self.responder.borrow().clone()
    }

    /// Adds a line to the next reply's notices.
    pub fn note(&self, text: impl Into<String>) {
        self.session.notices.add(text.into());
    }

    /// For a notice that holds for the whole session.
    pub fn note_once(&self, text: String) {
        if self.session.slots.get::<Told>().borrow_mut().0.insert(text.clone()) {
            self.note(text);
        }
    }

    /// As this session's reader gets it, who is spared the menus that earlier replies showed.
    pub fn outline(&self, tab: &Tab, scope: NodeId) -> Vec<Line> {
        let menus = self.session.slots.get::<SeenMenus>();
        let is_whole = tab.read(|tree| tree.root().is_some_and(|root| root.id == scope));
        let line = |pdf: ShownPdf| {
            let place = if pdf.is_top {
                "This tab shows a PDF".to_owned()
            } else {
                format!("The page holds the PDF {}", quote(&redact::url(&pdf.url), 120))
            };
            Line::plain(format!("{place}. Read it with extract (pages: \"2-3\" for a part), or search."))
        };
        let pdfs = Vec::from_iter(pdfs::shown(tab).into_iter().filter(|_| is_whole).map(line));
        [
            pdfs,
            tab.model_mut()
                .outline(scope, Some(Reader { room: self.max_chars, menus: &mut menus.borrow_mut() })),
        ]
        .concat()
    }

    /// The tab that this call works in, if it has come to one.
    pub(crate) fn bound_tab(&self) -> Option<Rc<Tab>> {
        self.tab.borrow().clone()
    }

    /// Makes one of the session's tabs this call's tab, and the session's current one.
    pub fn switch_to(&self, id: TabId) -> Result<()> {
        self.enter(id).map(drop)
    }

    pub(crate) fn enter(&self, id: TabId) -> Result<Rc<Tab>> {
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

    pub(crate) fn own_tab(&self, id: TabId) -> Result<Rc<Tab>> {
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
    pub(crate) fn chosen_tab(&self) -> Result<Rc<Tab>> {
        let current = self.session.current().filter(|id| self.engine.tab(*id).is_some());
        match (self.bound_tab(), current) {
            (Some(tab), _) => Ok(tab),
            (None, Some(id)) => self.enter(id),
            (None, None) => Err(self.with_tabs(
                Code::NoTab.error("This session has no current tab. Navigate to a URL, or name a tab."),
            )),
        }
    }

    /// This call's tab, attached and awake. Other calls wait for it until this one leaves it.
    pub(crate) async fn attached_tab(&self) -> Result<Rc<Tab>> {
        let tab = self.chosen_tab()?;
        if self.turn.borrow().is_none() {
            let turn = tab.turn().await;
            self.turn.replace(Some(turn));
        }
        attach::attach(&tab, &self.rules().origins).await?;
        wakefulness::wake(&tab);
        if !tab.watch.borrow().held.is_empty() {
            tab.surroundings.held.ring();
        }
        Ok(tab)
    }

    pub fn leave_tab(&self) {
        self.yield_turn();
        self.tab.take();
    }

    pub(crate) fn yield_turn(&self) {
        if let (Some(_), Some(tab)) = (self.turn.take(), self.bound_tab()) {
            tab.note_use();
        }
    }

    pub(crate) fn has_turn(&self) -> bool {
        self.turn.borrow().is_some()
    }

    fn with_tabs(&self, error: Error) -> Error {
        let ids: Vec<TabId> = self.engine.tabs_of(&self.session).iter().map(|tab| tab.id).collect();
        if ids.is_empty() { error } else { error.with("tabs", ids) }
    }

    /// With its model up to date, provided that the policy allows what it shows.
    pub(crate) async fn read_tab(&self, depth: Depth) -> Result<Rc<Tab>> {
        let tab = self.attached_tab().await?;
        capture::refresh(&tab, depth).await.map(|()| tab)
    }

    /// The tab that this call works in, if it has come to one.
    pub fn tab_id(&self) -> Option<TabId> {
        self.bound_tab().map(|tab| tab.id)
    }

    /// Binds the session's current tab, if it has one, so that a call beside this one cannot move it elsewhere.
    pub fn stay_in_current_tab(&self) -> Result<TabId> {
        self.chosen_tab().map(|tab| tab.id)
    }

    /// Milliseconds that stand still while the call waits for approval, or for saves.
    pub fn clock(&self) -> f64 {
        self.time.now()
    }

    pub fn check_curfew(&self) -> Result<()> {
        self.curfew.get().filter(|curfew| self.clock() >= *curfew).map_or(Ok(()), |_| Err(out_of_time()))
    }

    /// Why this call must not go on.
    pub fn interruption(&self) -> Option<Error> {
        self.engine.refuse_if_stopped().err().or_else(|| {
            let cause = match (self.session.ended.get(), self.responder.borrow().is_abandoned()) {
                (true, _) => "The session ended while this call ran. A new call starts a new one.",
                (_, true) => "The call was cancelled.",
                _ => return None,
            };
            Some(Code::Cancelled.error(cause))
        })
    }

    /// Typed in the side panel.
    pub(crate) fn is_persons_call(&self) -> bool {
        oversight::is_persons(&self.engine, &self.responder())
    }

    pub fn secrets(&self) -> Rc<Secrets> {
        self.engine.surroundings.vault.ready(self.secret_values())
    }

    /// For text in tabwright's own words, which may quote a page's.
    pub fn hide_secrets(&self, text: &str) -> String {
        self.secrets().hide(text, Source::Reply).into_owned()
    }

    pub fn secret_values(&self) -> Vec<String> {
        let holds = |id| self.engine.tab(id).is_some_and(|tab| tab.holding.session == self.session.id);
        self.engine.surroundings.vault.values(&self.session.id, holds)
    }

    /// The targets of the steps from here on that have this step's action, and how often a loop has still to run.
    /// The person can allow them all at once.
    pub fn foresee(&self, targets: Vec<Locator>, rounds: usize) {
        let repeats = &mut self.memory.borrow_mut().repeats;
        (repeats.targets, repeats.rounds) = (targets, rounds);
    }

    pub fn search_method(&self) -> Option<SearchMethod> {
        self.memory.borrow().search.clone()
    }

    /// Sends text that is already within its budget, with the call's images.
    pub fn reply(&self, text: String, is_error: bool, pending_artifacts: Vec<String>) {
        self.engine.reserve_refs();
        self.session.slots.get::<SeenMenus>().borrow_mut().note_reply(&text);
        let exposure = self.session.sites.exposure();
        if self.responder().client.exposure.replace(exposure.max(self.responder().client.exposure.get()))
            < exposure
        {
            self.engine.save();
        }
        let (images, session) = (self.images.take(), Some(self.session.id.clone()));
        self.responder().reply(Reply { text, is_error, images, session, pending_artifacts });
    }

    /// For JSON that a reply has named as an artifact. If it cannot be stored, the host says so to whoever reads it.
    pub fn store_after_reply(&self, id: String, json: String) {
        let (session, mime_type) = (self.session.id.clone(), "application/json".to_owned());
        drop(self.ask_host(HostRequest::StoreArtifact {
            session,
            id,
            mime_type,
            content: Content::Text(json),
        }));
    }

    /// The request goes out at once, whether or not its answer is awaited.
    pub(crate) fn ask_host(&self, request: HostRequest) -> impl Future<Output = Result<FreeForm>> + use<> {
        self.host.clone().during(self.browser().clone(), self.responder().ask(request))
    }
}

impl Drop for Exchange {
    fn drop(&mut self) {
        self.leave_tab();
        self.engine.reserve_refs();
        self.session.running_calls.update(|count| count.saturating_sub(1));
        self.session.used_at.set(self.browser().now());
    }
}

pub(crate) fn out_of_time() -> Error {
    Code::Timeout
        .error("The step's time ran out. Give it a larger timeoutMs, or do the rest in another step.")
}
