//! All that the core holds: clients, sessions and tabs.

use std::cell::{Cell, RefCell};
use std::collections::{BTreeMap, VecDeque};
use std::rc::Rc;

use chrome::storage::Record;
use chrome::{Browser, LinkId, Signal};
use policy::sites::{Lasting, Settings, Sites, Visits};
use serde::{Deserialize, Serialize};
use tab::Tab;
use tab::network::fence::Fence;
use tab::state::holding::Holding;
use tab::state::share::Share;
use tab::surroundings::Surroundings;
use wire::frames::{ClientId, FromExtension, Profile};
use wire::{Code, Result, TabId};

use crate::state::activity::Activity;
use crate::state::client::Client;
use crate::state::foreground::Foreground;
use crate::state::question::{Question, Topic};
use crate::state::session::{Hold, Session, SessionState};

/// What a new worker needs to take over.
pub(crate) const SAVED: Record = Record::passing("engine", 1);
const REFS_PER_RESERVATION: u64 = 500;

pub struct Engine {
    pub(crate) surroundings: Rc<Surroundings>,
    pub(crate) profile: RefCell<Profile>,
    pub(crate) links: RefCell<Vec<LinkId>>,
    /// The links of side panels.
    pub(crate) panels: RefCell<Vec<LinkId>>,
    pub(crate) clients: RefCell<BTreeMap<(LinkId, ClientId), Rc<Client>>>,
    pub(crate) sessions: RefCell<BTreeMap<String, Rc<Session>>>,
    pub(crate) tabs: RefCell<BTreeMap<TabId, Rc<Tab>>>,
    /// No ref past this one has been shown, by this worker or an earlier one.
    pub(crate) refs_reserved: Cell<u64>,
    pub(crate) operations_begun: Cell<u64>,
    pub(crate) questions: RefCell<Vec<Rc<Question>>>,
    /// The stored settings and grants.
    pub(crate) lasting: Rc<RefCell<Lasting>>,
    /// Held while they are read or changed, so that no change is lost.
    pub(crate) storing: futures::lock::Mutex<()>,
    pub(crate) activity: Rc<Activity>,
    /// A tab that the person gave while no agent had a session.
    pub(crate) given: Cell<Option<TabId>>,
    pub(crate) foreground: RefCell<Foreground>,
    /// The old ids of discarded tabs, each with the present one.
    pub(crate) replaced: RefCell<VecDeque<(TabId, TabId)>>,
    /// The person pressed Stop, and has not pressed Resume.
    pub(crate) stopped: Cell<bool>,
    /// Rung when a call is cancelled, a session begins or ends, a question is answered or a download moves on.
    pub(crate) changed: Rc<Signal>,
}

#[derive(Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub(crate) struct Saved {
    pub refs_reserved: u64,
    pub sessions: BTreeMap<String, SessionState>,
    pub tabs: Vec<(TabId, Holding)>,
    #[serde(default)]
    pub shares: BTreeMap<TabId, Share>,
    #[serde(default)]
    pub visits: BTreeMap<String, Visits>,
}

impl Engine {
    pub fn new(browser: Browser) -> Rc<Self> {
        let (profile, links, panels, clients, sessions, tabs, refs_reserved) = Default::default();
        let (operations_begun, questions, foreground, replaced, stopped, changed) = Default::default();
        Rc::new(Self {
            activity: Activity::new(browser.clone()),
            surroundings: Surroundings::new(browser),
            lasting: Rc::default(),
            storing: Default::default(),
            given: Cell::default(),
            profile,
            links,
            panels,
            clients,
            sessions,
            tabs,
            refs_reserved,
            operations_begun,
            questions,
            foreground,
            replaced,
            stopped,
            changed,
        })
    }

    pub(crate) fn browser(&self) -> &Browser {
        &self.surroundings.browser
    }

    pub(crate) fn fence(&self) -> &Rc<Fence> {
        &self.surroundings.fence
    }

    pub fn profile(&self) -> Profile {
        Profile { company: None, ..self.greeting() }
    }

    pub async fn granted_sites(&self) -> Result<Vec<String>> {
        self.browser().call(chrome::api::granted_sites()).await
    }

    pub(crate) fn greeting(&self) -> Profile {
        self.profile.borrow().clone()
    }

    pub fn random_id(&self, length: usize) -> String {
        self.browser().random_id(length)
    }

    /// A tab that some session holds.
    pub(crate) fn tab(&self, id: TabId) -> Option<Rc<Tab>> {
        self.tabs.borrow().get(&id).cloned()
    }

    pub fn session(&self, id: &str) -> Option<Rc<Session>> {
        self.sessions.borrow().get(id).cloned()
    }

    pub fn sessions(&self) -> Vec<Rc<Session>> {
        self.sessions.borrow().values().cloned().collect()
    }

    pub(crate) fn all_tabs(&self) -> Vec<Rc<Tab>> {
        self.tabs.borrow().values().cloned().collect()
    }

    pub(crate) fn tabs_of(&self, session: &Session) -> Vec<Rc<Tab>> {
        self.tabs.borrow().values().filter(|tab| tab.holding.session == session.id).cloned().collect()
    }

    /// A caller may have listed a tab before it was discarded.
    pub(crate) fn present_id(&self, id: TabId) -> TabId {
        self.replaced.borrow().iter().find(|(old, _)| *old == id).map_or(id, |(_, present)| *present)
    }

    pub(crate) fn is_connected(&self, session: &Session) -> bool {
        self.clients.borrow().values().any(|client| client.caller.own_session == session.id)
    }

    pub(crate) fn broadcast(&self, frame: &FromExtension) {
        self.links.borrow().iter().for_each(|link| self.browser().send(*link, frame));
    }

    pub(crate) fn save(&self) {
        let saved = Saved {
            visits: self
                .sessions()
                .iter()
                .map(|it| (it.id.clone(), it.sites.visits.borrow().clone()))
                .collect(),
            refs_reserved: self.refs_reserved.get(),
            sessions: self.sessions().iter().map(|it| (it.id.clone(), it.state.borrow().clone())).collect(),
            tabs: self.all_tabs().iter().map(|tab| (tab.id, tab.holding.clone())).collect(),
            shares: self.all_tabs().iter().map(|tab| (tab.id, tab.share.borrow().clone())).collect(),
        };
        self.browser().fire(SAVED.overwrite(&saved));
    }

    /// To be called before a reply shows new refs.
    pub(crate) fn reserve_refs(&self) {
        if self.surroundings.refs.get() > self.refs_reserved.get() {
            self.refs_reserved.set(self.surroundings.refs.get() + REFS_PER_RESERVATION);
            self.save();
        }
    }

    pub(crate) fn refuse_if_stopped(&self) -> Result<()> {
        match self.stopped.get() {
        true => Err(Code::StoppedByUser.error(
            "The person stopped all agent control. Do not retry: they can press Resume in tabwright's popup.",
        )),
        false => Ok(()),
    }
    }

    pub(crate) fn sessions_changed(&self) {
        self.save();
        self.broadcast(&FromExtension::Sessions { count: self.sessions.borrow().len() });
        self.changed.ring();
    }

    /// Those that wait for the person.
    pub(crate) fn open_questions(&self) -> Vec<Rc<Question>> {
        self.questions
            .borrow()
            .iter()
            .filter(|it| it.is_for_person && it.asking.topic != Topic::Pause && it.answer.get().is_none())
            .cloned()
            .collect()
    }

    pub(crate) fn add_session(&self, id: &str, state: SessionState, visits: Visits) -> Result<Rc<Session>> {
        let sites = Sites::new(self.lasting.clone(), visits);
        sites.is_handed_over.set(state.hold == Some(Hold::TakenOver));
        let session = Session::new(id.to_owned(), state, sites, self.activity.clone(), self.browser().now())?;
        self.sessions.borrow_mut().insert(id.to_owned(), session.clone());
        Ok(session)
    }

    pub(crate) fn has_window(&self) -> bool {
        self.surroundings.installation.borrow().has_window
    }

    pub fn settings(&self) -> Settings {
        self.lasting.borrow().settings.clone()
    }
}
