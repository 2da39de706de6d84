//! Sessions, tabs and the operations on them. Every front end works through a [`Cx`].

pub mod announcements;
mod approval;
mod attempt;
mod browser_events;
mod call;
mod client;
mod control;
mod covers;
pub mod diagnostics;
mod discards;
mod downloads;
mod emulation;
mod fence;
mod files;
pub mod finding;
mod front;
mod gate;
mod grants;
mod housekeeping;
mod input;
mod listing;
mod matches;
pub mod observe;
mod ownership;
mod partial;
mod person;
mod popups;
mod presence;
mod profile;
mod prompts;
pub mod reply;
pub mod report;
mod saved;
mod saves;
mod scripts;
mod selection;
mod session;
mod settle;
mod sight;
mod signal;
mod slots;
pub mod steps;
mod stored;
pub mod tab;
pub mod target;
mod typed;
pub mod widgets;

use std::cell::{Cell, RefCell};
use std::collections::BTreeMap;
use std::rc::Rc;

use page::NodeId;
use page::refs::RefCounter;
use signal::Signal;
use wire::Result;
use wire::frames::{ClientId, FromExtension};
use wire::requests::TabId;

use crate::browser::{Browser, LinkId, Task};

pub use approval::Concern;
pub use call::{Cx, Request};
pub use client::{Client, Responder};
pub use gate::DEFAULT_TIMEOUT_MS;
pub use session::Session;
pub use tab::Tab;

/// Finds what a shell path names in the call's tab. The shell lies above the engine, so it is handed in.
pub type PathResolver = for<'c> fn(&'c Cx, &'c str) -> Task<'c, Result<NodeId>>;

pub struct Engine {
    pub browser: Browser,
    resolve_path: PathResolver,
    installation: RefCell<Rc<profile::Installation>>,
    label: RefCell<Option<String>>,
    links: RefCell<Vec<LinkId>>,
    /// The links of side panels.
    panels: RefCell<Vec<LinkId>>,
    clients: RefCell<BTreeMap<(LinkId, ClientId), Rc<Client>>>,
    sessions: RefCell<BTreeMap<String, Rc<Session>>>,
    tabs: RefCell<BTreeMap<TabId, Rc<Tab>>>,
    fence: Rc<fence::Fence>,
    typed: Rc<typed::Typed>,
    refs: RefCounter,
    /// No ref past this one has been shown, by this worker or an earlier one.
    refs_reserved: Cell<u64>,
    questions: RefCell<Vec<Rc<approval::Question>>>,
    front: RefCell<front::Front>,
    replaced: RefCell<discards::Replaced>,
    /// The person pressed Stop, and has not pressed Resume.
    stopped: Cell<bool>,
    is_keeping_house: Cell<bool>,
    /// Rung when a call is cancelled, a session ends, a question is answered or a download moves on.
    changed: Rc<Signal>,
}

impl Engine {
    pub fn new(browser: Browser, resolve_path: PathResolver) -> Rc<Self> {
        Rc::new(Self {
            fence: Rc::new(fence::Fence::new(browser.clone())),
            browser,
            resolve_path,
            installation: RefCell::default(),
            label: RefCell::default(),
            links: RefCell::default(),
            panels: RefCell::default(),
            clients: RefCell::default(),
            sessions: RefCell::default(),
            tabs: RefCell::default(),
            typed: Rc::default(),
            refs: RefCounter::default(),
            refs_reserved: Cell::default(),
            questions: RefCell::default(),
            front: RefCell::default(),
            replaced: RefCell::default(),
            stopped: Cell::default(),
            is_keeping_house: Cell::default(),
            changed: Rc::default(),
        })
    }

    pub async fn start(self: &Rc<Self>) -> Result<()> {
        // Grants and tokens are for the worker and the extension's pages, not for the probe.
        self.browser
            .fire("storage.local.setAccessLevel", serde_json::json!([{"accessLevel": "TRUSTED_CONTEXTS"}]));
        futures::try_join!(self.load_profile(), self.learn_front(), self.load_stop(), self.restore_typed())?;
        self.restore().await?;
        self.restore_seals().await?;
        self.take_over_restored_tabs().await;
        self.show_badge();
        Ok(())
    }

    /// A tab that some session holds.
    pub fn tab(&self, id: TabId) -> Option<Rc<Tab>> {
        self.tabs.borrow().get(&id).cloned()
    }

    pub fn session(&self, id: &str) -> Option<Rc<Session>> {
        self.sessions.borrow().get(id).cloned()
    }

    pub fn sessions(&self) -> Vec<Rc<Session>> {
        self.sessions.borrow().values().cloned().collect()
    }

    fn all_tabs(&self) -> Vec<Rc<Tab>> {
        self.tabs.borrow().values().cloned().collect()
    }

    pub fn add_link(&self, link: LinkId) {
        self.links.borrow_mut().push(link);
        self.browser.send(link, &FromExtension::Hello(self.profile()));
        self.browser.send(link, &FromExtension::Sessions { count: self.sessions.borrow().len() });
    }

    fn broadcast(&self, frame: &FromExtension) {
        self.links.borrow().iter().for_each(|link| self.browser.send(*link, frame));
    }
}
