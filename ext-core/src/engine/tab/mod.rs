//! A tab that a session holds: its debugger attachment, its frames and its page model.

mod attachment;
mod cdp;
mod dialog;
mod download_queue;
mod egress;
mod events;
mod frames;
mod geometry;
mod hidden_facts;
mod injection;
mod interception;
mod loading;
mod model;
mod opened;
mod stuck;

use std::cell::{Cell, RefCell, RefMut};
use std::rc::Rc;
use std::sync::Arc;

use futures::lock::{Mutex, OwnedMutexGuard};
use page::{Refs, Tree};
use policy::OriginRules;
use serde::{Deserialize, Serialize};
use serde_json::Value;
use wire::requests::TabId;
use wire::{Code, Error, Result};

use super::person::Share;
use super::profile::Installation;
use super::report::Notices;
use super::signal::Signal;
use super::slots::Slots;
use super::{Engine, Session};
use crate::browser::Browser;

pub use dialog::{Dialog, Leaving, Unsaved};
pub use egress::Gift;
pub use frames::World;
pub use geometry::{Described, Rect};
pub use loading::{Readiness, may_stay_unread};
pub use model::{Look, Model};

const CLOSING_MS: f64 = 300.0;

/// How a session came by a tab.
#[derive(Debug, Clone, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Holding {
    pub session: String,
    /// Opened for the session, and not claimed from the person.
    pub created: bool,
    pub opener: Option<TabId>,
    pub stand_in: Option<StandIn>,
}

/// What a frame of the opener got in place of this tab's window.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct StandIn {
    pub frame: String,
    pub handle: i64,
}

impl Holding {
    pub(super) fn created_in(session: &Session) -> Self {
        Self { session: session.id.clone(), created: true, opener: None, stand_in: None }
    }
}

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
enum Link {
    #[default]
    Detached,
    Attaching,
    Attached,
    ThrownOff,
}

/// What Chromium's events have told.
#[derive(Default)]
pub(super) struct State {
    pub frames: frames::Frames,
    pub loading: loading::Loading,
    pub dialog: Option<Dialog>,
    /// The frame and the backend node of an input whose file chooser was held back.
    pub chooser: Option<(String, Value)>,
    /// The data of a drag that the page began.
    pub drag: Option<Value>,
    opened: opened::Opened,
    downloads: download_queue::DownloadQueue,
    origins: OriginRules,
    link: Link,
    /// The CDP sessions of frames in other processes, each with whether it is set up.
    children: Vec<(String, bool)>,
    /// The CDP sessions of dedicated workers.
    workers: Vec<String>,
    is_awake: bool,
    holds_choosers: bool,
    is_focus_put_off: bool,
    is_gone: bool,
    has_crashed: bool,
    is_unresponsive: bool,
    evicts_extension_frames: bool,
    early_injection: Option<crate::browser::Task<'static, Result<Value>>>,
}

pub struct Tab {
    pub id: TabId,
    pub holding: Holding,
    pub slots: Slots,
    pub(super) state: RefCell<State>,
    pub(super) changed: Signal,
    pub(super) notices: Notices,
    pub(super) used_at: Cell<f64>,
    pub(super) share: RefCell<Share>,
    /// When and how the running call last looked at the page, if it has done nothing to it since.
    pub(super) last_look: Cell<Option<(f64, Look)>>,
    pub(super) browser: Browser,
    pub(super) fence: Rc<super::fence::Fence>,
    typed: Rc<super::typed::Typed>,
    installation: Rc<Installation>,
    model: RefCell<Model>,
    turn: Arc<Mutex<()>>,
}

impl Tab {
    pub(super) fn new(engine: &Engine, id: TabId, holding: Holding, share: Share) -> Rc<Self> {
        let tab = Rc::new(Self {
            id,
            holding,
            slots: Slots::default(),
            state: RefCell::default(),
            changed: Signal::default(),
            notices: Notices::default(),
            used_at: Cell::new(engine.browser.now()),
            share: RefCell::new(share),
            last_look: Cell::default(),
            browser: engine.browser.clone(),
            fence: engine.fence.clone(),
            typed: engine.typed.clone(),
            installation: engine.installation.borrow().clone(),
            model: RefCell::new(Model::new(Refs::new(engine.refs.clone()))),
            turn: Arc::default(),
        });
        engine.pass_on_environment(&tab);
        tab
    }

    /// As last captured. Never hold it across an await.
    pub fn model(&self) -> RefMut<'_, Model> {
        self.model.borrow_mut()
    }

    pub fn read<T>(&self, reading: impl FnOnce(&Tree, &mut Refs) -> T) -> T {
        let Model { page, refs, .. } = &mut *self.model();
        reading(page.tree(), refs)
    }

    /// Empty until the tab has been attached.
    pub fn url(&self) -> String {
        self.state.borrow().loading.url.clone()
    }

    pub fn title(&self) -> String {
        self.read(|tree, _| tree.root().map(|root| root.name.clone()).unwrap_or_default())
    }

    pub(super) fn origins(&self) -> OriginRules {
        self.state.borrow().origins.clone()
    }

    /// What was typed into secret fields, as far as this tab's session must not see it.
    pub fn secrets(&self) -> Rc<policy::secrets::Secrets> {
        self.typed.in_tab(&self.holding.session, self.id)
    }

    pub(super) fn browser(&self) -> &Browser {
        &self.browser
    }

    pub(super) fn is_mac(&self) -> bool {
        self.installation.is_mac
    }

    pub(super) async fn turn(&self) -> OwnedMutexGuard<()> {
        self.turn.clone().lock_owned().await
    }

    pub(super) fn is_free(&self) -> bool {
        self.turn.try_lock().is_some()
    }

    pub fn is_gone(&self) -> bool {
        self.state.borrow().is_gone
    }

    /// A tab that is closing loses its debugger first.
    pub(super) async fn closes_soon(&self) -> bool {
        self.within(CLOSING_MS, self.changed.until(|| self.is_gone().then_some(()))).await.is_some()
    }

    pub(super) async fn within<T>(&self, ms: f64, work: impl Future<Output = T>) -> Option<T> {
        self.browser.within(ms, work).await
    }

    pub(super) fn mark_gone(&self) {
        self.update(|state| state.is_gone = true);
    }

    pub(super) fn note_unresponsive(&self) {
        self.state.borrow_mut().is_unresponsive = true;
    }

    pub(super) fn update<T>(&self, change: impl FnOnce(&mut State) -> T) -> T {
        let result = change(&mut self.state.borrow_mut());
        self.changed.ring();
        result
    }

    /// Waits for at most `ms`, and says whether the condition came true.
    pub(super) async fn wait_until(&self, ms: f64, holds: impl Fn(&State) -> bool) -> Result<bool> {
        let seen = self.changed.until(|| holds(&self.state.borrow()).then_some(Ok(())));
        Ok(self.browser.within(ms, self.unless_obstructed(seen)).await.transpose()?.is_some())
    }

    /// Why the page cannot answer.
    pub fn obstruction(&self) -> Option<Error> {
        let (state, id) = (self.state.borrow(), self.id);
        if state.is_gone {
            return Some(Code::TabClosed.error(format!("Tab {id} was closed or released. Use another tab.")));
        }
        if state.has_crashed {
            return Some(Code::TabCrashed.error(format!("Tab {id} crashed. Reload it, or navigate.")));
        }
        if state.link == Link::ThrownOff {
            return Some(Code::DebuggerDetached.error(
                "Chromium detached the debugger, as it does when the tab closes or another extension, such as \
                 a password manager, puts a frame in the page. The next call attaches again.",
            ));
        }
        let dialog = state.dialog.as_ref()?;
        Some(match state.origins.restricts() && state.origins.check(&state.loading.url).is_err() {
            true => Code::DialogOpen.error("A blocked page has a dialog open. Dismiss it with handleDialog."),
            false => dialog.obstruction(),
        })
    }
}
