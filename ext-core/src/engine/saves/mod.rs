//! The saves that a session's input sets off: requests, chains of them, and the timers of autosaves.
//! Leaving a page waits for them, and replies tell how they ended.

mod events;
mod ledger;
mod outcomes;
mod purpose;
mod routine;

use std::cell::RefCell;
use std::rc::Rc;

use futures::future::join_all;
use serde::Serialize;
use serde_json::json;
use wire::Result;

use self::ledger::{Ledger, Unfinished};
use self::outcomes::{Outcome, Outcomes};
use super::widgets::focus;
use super::{Cx, Engine, Session, Tab};
use crate::browser::{Browser, Task};

/// The most that leaving a page waits.
pub const WAIT_MS: f64 = 10_000.0;
/// The hooks may not yet have told of a timer that was set so lately.
const UNTOLD_MS: f64 = 1000.0;
const ANSWER_MS: f64 = 1000.0;

/// See `Command` in `extension/src/hooks/messages.ts`.
#[derive(Serialize)]
#[serde(tag = "kind", rename_all = "camelCase")]
enum Command {
    Debounces,
    Follow { ms: f64 },
    EarlierRequests { exist: bool },
    GoOn,
}

/// What the hooks do about the page's own navigations.
#[derive(Default)]
struct Departure {
    is_held: bool,
    knows_of_requests: bool,
}

/// One tab's saves.
#[derive(Clone)]
pub struct Saves {
    tab: Rc<Tab>,
    session: Rc<Session>,
}

impl Saves {
    pub fn of(tab: &Rc<Tab>, session: &Rc<Session>) -> Self {
        Self { tab: tab.clone(), session: session.clone() }
    }

    /// Whether detaching would lose sight of one.
    pub fn are_under_way(tab: &Tab) -> bool {
        let now = tab.browser().now();
        tab.slots.get::<Ledger>().borrow().busy_until(now, f64::MAX).is_some()
    }

    fn browser(&self) -> &Browser {
        self.tab.browser()
    }

    fn ledger<T>(&self, using: impl FnOnce(&mut Ledger) -> T) -> T {
        using(&mut self.tab.slots.get::<Ledger>().borrow_mut())
    }

    fn departure(&self) -> Rc<RefCell<Departure>> {
        self.tab.slots.get()
    }

    fn keep(&self, outcomes: Vec<Outcome>) {
        for outcome in outcomes {
            self.session.slots.get::<Outcomes>().borrow_mut().add(self.tab.id, outcome);
        }
    }

    /// Goes out at once.
    fn tell(&self, frame: &str, command: &Command) -> Option<Task<'_, Result<f64>>> {
        let document = self.tab.state.borrow().frames.world_in(frame)?.document;
        Some(self.tab.peek(document, "tellHooks", json!([command])))
    }

    fn tell_all(&self, command: &Command) -> Vec<Task<'_, Result<f64>>> {
        let frames: Vec<String> = self.tab.state.borrow().frames.iter().map(|(id, _)| id.clone()).collect();
        frames.iter().filter_map(|frame| self.tell(frame, command)).collect()
    }

    pub(super) fn begin_step(&self) {
        let now = self.browser().now();
        let exist = self.ledger(|ledger| ledger.has_requests(now));
        if std::mem::replace(&mut self.departure().borrow_mut().knows_of_requests, exist) || exist {
            drop(self.tell_all(&Command::EarlierRequests { exist }));
        }
        self.ledger(|ledger| ledger.begin_step(now));
    }

    /// For a step that sent no input, such as a script, and of which the hooks therefore know nothing.
    pub(super) fn follow_since(&self, time: f64) {
        let top = self.tab.state.borrow().frames.top.clone();
        drop(self.tell(&top, &Command::Follow { ms: self.browser().now() - time }));
    }

    pub(super) fn end_step(&self) {
        let now = self.browser().now();
        self.ledger(|ledger| ledger.end_step(now));
    }

    /// A field with suggestions open has kept the focus, and its page may save it only once that is lost.
    async fn flush(&self) {
        if let Some(field) = focus::unsaved(&self.tab) {
            self.begin_step();
            let leaving = async {
                focus::leave(&self.tab, field, true).await?;
                self.tab.probe::<bool>(field.document, "settle", json!([])).await
            };
            self.browser().within(ANSWER_MS, leaving).await;
            self.end_step();
        }
        self.wait().await;
    }

    /// Waits until the page's saves are over, and has the next reply name those that are not.
    async fn wait(&self) {
        let (browser, tab) = (self.browser(), &self.tab);
        let deadline = browser.now() + WAIT_MS;
        let busy_until = || self.ledger(|ledger| ledger.busy_until(browser.now(), deadline));
        let mut is_in_doubt = self.ledger(|ledger| ledger.was_caused_since(browser.now() - UNTOLD_MS));
        while browser.now() < deadline && tab.obstruction().is_none() {
            match busy_until() {
                Some(until) => {
                    let changes =
                        tab.wait_until(until.min(deadline) - browser.now(), |_| busy_until() != Some(until));
                    is_in_doubt = changes.await.is_ok();
                }
                // The answers come after all that the frames had to tell.
                None if std::mem::take(&mut is_in_doubt) && !tab.is_navigating() => {
                    browser.within(ANSWER_MS, join_all(self.tell_all(&Command::Debounces))).await;
                }
                None => break,
            }
        }
        self.give_up();
    }

    fn give_up(&self) {
        let now = self.browser().now();
        let Unfinished { writes, read, has_timer } = self.ledger(|ledger| ledger.give_up(now));
        let what = match (writes.first(), read) {
            (Some(write), _) => format!("A save ({})", write.request),
            (None, _) if has_timer => "A timer that looks like an autosave".to_owned(),
            (None, Some(read)) => format!("A request that a save could follow ({read})"),
            (None, None) => return,
        };
        self.session.notices.add(format!(
            "{what} was still pending in tab {} when the wait for saves ended. The change may be lost: check it.",
            self.tab.id
        ));
        self.keep(writes);
    }

    /// The page wanted to leave while an earlier step's save was pending, and its hooks have put that off.
    fn let_navigation_go(&self, frame: String) {
        if std::mem::replace(&mut self.departure().borrow_mut().is_held, true) {
            return;
        }
        let saves = self.clone();
        self.browser().spawn(async move {
            saves.wait().await;
            if let Some(going) = saves.tell(&frame, &Command::GoOn) {
                saves.browser().within(ANSWER_MS, saves.tab.unless_navigating(going)).await;
            }
            saves.departure().borrow_mut().is_held = false;
            saves.tab.changed.ring();
        });
    }

    pub(super) fn holds_navigation(&self) -> bool {
        self.departure().borrow().is_held
    }
}

impl Engine {
    /// After Stop the tabs stay open, and nothing may delay it.
    pub async fn wait_for_saves(&self, session: &Session) {
        let Some(session) = self.session(&session.id) else { return };
        let tabs: Vec<Saves> = self.tabs_of(&session).iter().map(|tab| Saves::of(tab, &session)).collect();
        let stopped = self.changed.until(|| self.stopped.get().then(Vec::new));
        crate::browser::first(stopped, join_all(tabs.iter().map(Saves::flush))).await;
    }

    /// How the session's writes have ended since the last reply. A tab in which another call works keeps its own.
    pub fn take_requests(&self, session: &Session, own: Option<&Tab>) -> (Vec<String>, usize) {
        let own = own.map(|tab| tab.id);
        let is_wanted = |id| own == Some(id) || self.tab(id).is_none_or(|tab| tab.is_free());
        session.slots.get::<Outcomes>().borrow_mut().take(own, is_wanted)
    }
}

impl Cx {
    /// The wait is not taken from the operation's time.
    pub(super) async fn wait_for_saves(&self, tab: &Rc<Tab>) {
        self.off_the_clock(Saves::of(tab, &self.session).flush()).await;
    }

    /// Unlike leaving the page, a click takes the focus by itself.
    pub(super) async fn wait_for_requests(&self, tab: &Rc<Tab>) {
        self.off_the_clock(Saves::of(tab, &self.session).wait()).await;
    }
}
