//! A tab that a session holds.

use std::cell::{Cell, Ref, RefCell, RefMut};
use std::rc::Rc;
use std::sync::Arc;

use chrome::presence::Place;
use chrome::probe::Announcement;
use chrome::{Browser, Signal};
use futures::lock::{Mutex, OwnedMutexGuard};
use page::Refs;
use policy::OriginRules;
use policy::secrets::Secrets;
use policy::sites::Sites;
use wire::diagnostics::Environment;
use wire::times::tabs::{CLOSING_NOTICE_MS, DRIVEN_MS};
use wire::{Code, Error, NodeId, Result, TabId};

use crate::journal::records::Journal;
use crate::network::fence::Fence;
use crate::notices::Notices;
use crate::saves::ledger::SaveLedger;
use crate::slots::Slots;
use crate::state::dialog::Dialog;
use crate::state::holding::Holding;
use crate::state::input_ledger::InputLedger;
use crate::state::live::{Link, State};
use crate::state::model::{Depth, Model};
use crate::state::seal::Egress;
use crate::state::share::Share;
use crate::state::watch::Watch;
use crate::surroundings::Surroundings;

pub struct Tab {
    pub id: TabId,
    pub holding: Holding,
    pub surroundings: Rc<Surroundings>,
    pub state: RefCell<State>,
    /// Rung when the state changes.
    pub changed: Signal,
    pub notices: Notices,
    pub share: RefCell<Share>,
    /// Its session's.
    pub sites: Rc<Sites>,
    pub watch: RefCell<Watch>,
    pub sent_input: RefCell<InputLedger>,
    pub saves: RefCell<SaveLedger>,
    pub journal: RefCell<Journal>,
    pub used_at: Cell<f64>,
    /// The field that has had input, and has not been left since.
    pub unsaved_field: Cell<Option<NodeId>>,
    /// The field that was left, so that keys without a target go back there.
    pub parked_field: Cell<Option<NodeId>>,
    /// A step that waits for the file picker holds a copy.
    pub picker_awaited: Rc<()>,
    pub slots: Slots,
    /// When and how the running call last looked at the page, if it has done nothing to it since.
    pub(crate) last_look: Cell<Option<(f64, Depth)>>,
    /// The document that was captured as it settled, and when.
    pub(crate) settled_capture: Cell<Option<(u32, f64)>>,
    /// Each with its document.
    pub announcements: RefCell<Vec<(u32, Announcement)>>,
    pub(crate) egress: Rc<RefCell<Egress>>,
    pub(crate) emulated: Rc<RefCell<Emulated>>,
    model: RefCell<Model>,
    turn: Arc<Mutex<()>>,
}

#[derive(Default)]
pub(crate) struct Emulated {
    pub environment: Environment,
    /// The CDP session and the identifier of each script that was added.
    pub scripts: Vec<(Option<String>, String)>,
}

impl Tab {
    pub fn new(
        surroundings: &Rc<Surroundings>,
        id: TabId,
        holding: Holding,
        share: Share,
        sites: Rc<Sites>,
    ) -> Rc<Self> {
        let (state, changed, notices, sent_input, saves, journal, unsaved_field, parked_field) =
            Default::default();
        let (picker_awaited, slots, last_look, settled_capture, announcements, egress, emulated, turn) =
            Default::default();
        Rc::new(Self {
            id,
            holding,
            surroundings: surroundings.clone(),
            share: RefCell::new(share),
            sites,
            watch: RefCell::default(),
            used_at: Cell::new(surroundings.browser.now()),
            model: RefCell::new(Model::new(Refs::new(surroundings.refs.clone()))),
            state,
            changed,
            notices,
            sent_input,
            saves,
            journal,
            unsaved_field,
            parked_field,
            picker_awaited,
            slots,
            last_look,
            settled_capture,
            announcements,
            egress,
            emulated,
            turn,
        })
    }

    pub fn browser(&self) -> &Browser {
        &self.surroundings.browser
    }

    pub(crate) fn fence(&self) -> &Rc<Fence> {
        &self.surroundings.fence
    }

    pub fn is_mac(&self) -> bool {
        self.surroundings.installation.borrow().is_mac
    }

    /// What was typed into secret fields, as far as this tab's session must not see it.
    pub fn secrets(&self) -> Rc<Secrets> {
        self.surroundings.vault.in_tab(&self.holding.session, self.id)
    }

    /// As last captured. Never hold it across an await.
    pub fn model(&self) -> Ref<'_, Model> {
        self.model.borrow()
    }

    pub fn model_mut(&self) -> RefMut<'_, Model> {
        self.model.borrow_mut()
    }

    /// Empty until the tab has been attached.
    pub fn url(&self) -> String {
        self.state.borrow().loading.url.clone()
    }

    pub fn origins(&self) -> OriginRules {
        self.state.borrow().origins.clone()
    }

    pub fn check_origin(&self) -> Result<()> {
        let url = self.source_url();
        self.origins().check(&url)?;
        self.sites.admit_reading(&url, false)
    }

    /// What a page made in its memory is its own site's.
    pub fn source_url(&self) -> String {
        let url = self.url();
        url.strip_prefix("blob:").filter(|it| it.starts_with("http")).unwrap_or(&url).to_owned()
    }

    /// Whether what a frame or an earlier page at this address holds may go to the agent.
    pub fn may_read(&self, url: &str) -> bool {
        self.state.borrow().origins.check_frame(url).is_ok() && self.sites.admit_reading(url, true).is_ok()
    }

    pub fn is_navigating(&self) -> bool {
        let frames = &self.state.borrow().frames;
        frames.is_navigating(&frames.top, self.browser().now())
    }

    pub fn commits(&self) -> u32 {
        self.state.borrow().loading.commits
    }

    pub fn dialog(&self) -> Option<Dialog> {
        self.state.borrow().dialog.clone()
    }

    pub fn hold_dialog(&self, dialog: Dialog) {
        self.update(|state| {
            state.frames.cancel_navigations();
            state.dialog.get_or_insert(dialog);
        });
    }

    /// The top frame's CDP session, and those of frames in other processes.
    pub fn sessions(&self) -> Vec<Option<String>> {
        let state = self.state.borrow();
        std::iter::once(None).chain(state.children.iter().map(|(id, _)| Some(id.clone()))).collect()
    }

    /// In the form of `sessions`.
    pub fn workers(&self) -> Vec<Option<String>> {
        self.state.borrow().workers.iter().cloned().map(Some).collect()
    }

    pub async fn turn(&self) -> OwnedMutexGuard<()> {
        self.turn.clone().lock_owned().await
    }

    pub fn is_free(&self) -> bool {
        self.turn.try_lock().is_some()
    }

    /// A call has ended its turn.
    pub fn note_use(&self) {
        self.used_at.set(self.browser().now());
        self.last_look.take();
    }

    pub fn is_gone(&self) -> bool {
        self.state.borrow().is_gone
    }

    /// A tab that is closing loses its debugger first.
    pub async fn closes_soon(&self) -> bool {
        self.browser()
            .within(CLOSING_NOTICE_MS, self.changed.until(|| self.is_gone().then_some(())))
            .await
            .is_some()
    }

    pub fn mark_gone(&self) {
        self.update(|state| state.is_gone = true);
    }

    pub fn note_unresponsive(&self) {
        self.state.borrow_mut().is_unresponsive = true;
    }

    pub fn update<T>(&self, change: impl FnOnce(&mut State) -> T) -> T {
        let result = change(&mut self.state.borrow_mut());
        self.changed.ring();
        result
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
        let is_barred = (state.origins.restricts() && self.check_origin().is_err())
            || self.sites.admit_reading(&state.loading.url, false).is_err();
        Some(match is_barred {
            true => Code::DialogOpen.error("A blocked page has a dialog open. Dismiss it with handleDialog."),
            false => dialog.obstruction(),
        })
    }

    /// Whether what the page does is the agent's doing, and not the person's.
    pub fn is_being_driven(&self) -> bool {
        self.is_agents_alone() || self.had_input_lately()
    }

    /// Whether a prompt would come unasked for. See `isUnattended` in `extension/src/hooks/messages.ts`.
    pub fn is_unattended(&self) -> bool {
        self.share.borrow().place != Place::Watched || self.had_input_lately()
    }

    fn had_input_lately(&self) -> bool {
        self.browser().now() - self.state.borrow().opened.input_at < DRIVEN_MS
    }

    pub fn is_agents_alone(&self) -> bool {
        let share = self.share.borrow();
        self.holding.created && !share.was_shown && !share.was_touched
    }

    pub fn is_emulated(&self) -> bool {
        self.emulated.borrow().environment != Environment::default()
    }

    pub(crate) fn has_init_scripts(&self) -> bool {
        self.emulated.borrow().environment.init_scripts.is_some()
    }
}
