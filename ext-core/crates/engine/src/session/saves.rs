//! The saves that a session's input sets off: requests, chains of them, and the timers of autosaves.
//! Leaving a page waits for them, and replies tell how they ended.

use std::collections::VecDeque;
use std::rc::Rc;

use chrome::hooks::HookCommand;
use chrome::{Browser, Task, first, probe};
use futures::future::join_all;
use policy::origin_of;
use tab::saves::ledger::{SaveLedger, Unfinished};
use tab::saves::outcomes::SaveOutcome;
use tab::{Tab, parking};
use wire::Result;
use wire::frames::AuditRecord;
use wire::times::saves::{ANSWER_MS, UNTOLD_MS, WAIT_MS};

use crate::state::engine::Engine;
use crate::state::session::Session;

const LOGGED_WRITES: usize = 200;
const BODY_LOOK_MS: f64 = 5.0;

/// A session's latest writes, each with its number. No reply takes them away.
#[derive(Default)]
pub struct WriteLog {
    writes: VecDeque<(u64, SaveOutcome)>,
    /// How many answers are still being read for errors.
    pub being_read: usize,
}

impl WriteLog {
    pub fn count(&self) -> u64 {
        self.writes.back().map_or(0, |(number, _)| *number)
    }

    pub fn add(&mut self, outcome: SaveOutcome) {
        self.writes.push_back((self.count() + 1, outcome));
        if self.writes.len() > LOGGED_WRITES {
            self.writes.remove(
                self.writes.iter().take(LOGGED_WRITES).position(|(_, it)| it.ending.is_good()).unwrap_or(0),
            );
        }
    }

    pub fn since(&self, count: u64) -> Vec<SaveOutcome> {
        self.writes.iter().filter(|(number, _)| *number > count).map(|(_, it)| it.clone()).collect()
    }
}

/// One tab's saves.
#[derive(Clone)]
pub struct Saves {
    pub tab: Rc<Tab>,
    pub session: Rc<Session>,
}

impl Saves {
    pub fn of(tab: &Rc<Tab>, session: &Rc<Session>) -> Self {
        Self { tab: tab.clone(), session: session.clone() }
    }

    pub fn browser(&self) -> &Browser {
        self.tab.browser()
    }

    pub fn ledger<T>(&self, using: impl FnOnce(&mut SaveLedger) -> T) -> T {
        using(&mut self.tab.saves.borrow_mut())
    }

    pub fn keep(&self, outcomes: Vec<SaveOutcome>) {
        for outcome in outcomes {
            // A query may hold typed text.
            let (target, tier) = (outcome.request.split('?').next().map(str::to_owned), "page".into());
            let origin = Some(origin_of(&self.tab.url()));
            self.session.record(
                None,
                AuditRecord {
                    operation: "request".into(),
                    tier,
                    origin,
                    target,
                    outcome: outcome.ending.to_string(),
                    ..AuditRecord::default()
                },
            );
            self.session.slots.get::<WriteLog>().borrow_mut().add(outcome.clone());
            self.session.saves.borrow_mut().add(self.tab.id, outcome);
        }
    }

    /// Goes out at once.
    pub fn tell(&self, frame: &str, command: &HookCommand) -> Option<Task<'_, Result<f64>>> {
        let document = self.tab.state.borrow().frames.world_in(frame)?.document;
        Some(self.tab.peek(probe::tell_hooks(document, command)))
    }

    fn tell_all(&self, command: &HookCommand) -> Vec<Task<'_, Result<f64>>> {
        let frames: Vec<String> = self.tab.state.borrow().frames.iter().map(|(id, _)| id.clone()).collect();
        frames.iter().filter_map(|frame| self.tell(frame, command)).collect()
    }

    pub fn begin_step(&self) {
        let now = self.browser().now();
        let exist = self.ledger(|ledger| ledger.has_requests(now));
        if std::mem::replace(&mut self.tab.saves.borrow_mut().hooks_know_of_requests, exist) || exist {
            drop(self.tell_all(&HookCommand::EarlierRequests { exist }));
        }
        self.ledger(|ledger| ledger.begin_step(now));
    }

    /// For a step that sent no input, such as a script, and of which the hooks therefore know nothing.
    pub fn follow_since(&self, time: f64) {
        let top = self.tab.state.borrow().frames.top.clone();
        drop(self.tell(&top, &HookCommand::Follow { ms: self.browser().now() - time }));
    }

    pub fn end_step(&self) {
        let now = self.browser().now();
        self.ledger(|ledger| ledger.end_step(now));
    }

    /// A field with suggestions open has kept the focus, and its page may save it only once that is lost.
    pub async fn flush(&self) {
        if let Some(field) = parking::unsaved(&self.tab) {
            self.begin_step();
            let leaving = async {
                parking::leave(&self.tab, field, true).await?;
                self.tab.probe(probe::settle(field.document)).await
            };
            self.browser().within(ANSWER_MS, leaving).await;
            self.end_step();
        }
        self.wait().await;
    }

    /// Waits until the page's saves are over, and has the next reply name those that are not.
    pub async fn wait(&self) {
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
                None if self.session.slots.get::<WriteLog>().borrow().being_read > 0 => {
                    browser.sleep(BODY_LOOK_MS).await
                }
                // The answers come after all that the frames had to tell.
                None if std::mem::take(&mut is_in_doubt) && !tab.is_navigating() => {
                    browser.within(ANSWER_MS, join_all(self.tell_all(&HookCommand::Debounces))).await;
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
    pub fn let_navigation_go(&self, frame: String) {
        if std::mem::replace(&mut self.tab.saves.borrow_mut().holds_navigation, true) {
            return;
        }
        let saves = self.clone();
        self.browser().spawn(async move {
            saves.wait().await;
            if let Some(going) = saves.tell(&frame, &HookCommand::GoOn) {
                saves.browser().within(ANSWER_MS, saves.tab.unless_navigating(going)).await;
            }
            saves.tab.saves.borrow_mut().holds_navigation = false;
            saves.tab.changed.ring();
        });
    }

    pub fn holds_navigation(&self) -> bool {
        self.tab.saves.borrow().holds_navigation
    }
}

/// After Stop the tabs stay open, and nothing may delay it.
pub async fn wait_for_all(engine: &Engine, session: &Session) {
    let Some(session) = engine.session(&session.id) else { return };
    let tabs: Vec<Saves> = engine.tabs_of(&session).iter().map(|tab| Saves::of(tab, &session)).collect();
    let stopped = engine.changed.until(|| engine.stopped.get().then(Vec::new));
    first(stopped, join_all(tabs.iter().map(Saves::flush))).await;
}

/// How the session's writes have ended since the last reply. A tab in which another call works keeps its own.
pub fn take_requests(engine: &Engine, session: &Session, own: Option<&Tab>) -> (Vec<String>, usize) {
    let own = own.map(|tab| tab.id);
    let is_wanted = |id| own == Some(id) || engine.tab(id).is_none_or(|tab| tab.is_free());
    session.saves.borrow_mut().take(own, is_wanted)
}
