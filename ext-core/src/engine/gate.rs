//! The one gate. Each operation passes it for its tier, its deadline and its audit record. Ownership is
//! checked where a call takes a tab, the origin where it reads the page, and approval at the element.

use std::cell::{Cell, RefCell};
use std::rc::Rc;

use page::NodeId;
use policy::{Tier, origin_of};
use wire::frames::{AuditRecord, CoreMessage};
use wire::requests::TabId;
use wire::{Code, Error, Result};

use super::{Cx, Engine, Request};
use crate::browser::{Browser, first};

pub const DEFAULT_TIMEOUT_MS: f64 = 15_000.0;
/// Lets an operation that waits out its own time name what it waited for.
const GRACE_MS: f64 = 750.0;
/// Work such as an upload goes to and fro between the host and the page.
const HOST_RECENCY_MS: f64 = 1000.0;

/// How far the running operation has come.
#[derive(Default)]
pub struct Progress {
    /// On the call's clock.
    pub deadline: Cell<f64>,
    /// Counts the inputs that may have reached the page.
    pub writes: Cell<u32>,
    /// The tab and its count of documents, since a step that should not navigate.
    pub steady: Cell<Option<(TabId, u32)>>,
    /// The element, for the audit record.
    pub subject: RefCell<Option<String>>,
    /// The element that was approved, with the words that described it.
    pub approved: RefCell<Option<(NodeId, String)>>,
    /// What a timeout is due to, while the operation waits for something other than the page.
    pub delay: Cell<Option<&'static str>>,
    pub paused_since: Cell<Option<f64>>,
    pub paused_ms: Cell<f64>,
    /// When an operation that runs others ends, and with it they.
    curfew: Cell<Option<f64>>,
    pub host: Rc<HostWork>,
}

/// The answers that the call awaits from the host.
#[derive(Default)]
pub struct HostWork {
    awaited: Rc<()>,
    answered_at: Cell<f64>,
}

impl HostWork {
    pub async fn during<T>(self: Rc<Self>, browser: Browser, answer: impl Future<Output = T>) -> T {
        let _awaited = self.awaited.clone();
        let answer = answer.await;
        self.answered_at.set(browser.now());
        answer
    }

    fn is_going_on(&self, now: f64) -> bool {
        Rc::strong_count(&self.awaited) > 1 || now - self.answered_at.get() < HOST_RECENCY_MS
    }
}

/// One operation's way through the gate. It is recorded even if the operation around it drops it.
struct Passage<'c> {
    cx: &'c Cx,
    operation: &'c str,
    tier: Tier,
    outcome: Option<Result<()>>,
    outer_deadline: f64,
    outer_subject: Option<String>,
    outer_approved: Option<(NodeId, String)>,
}

impl Drop for Passage<'_> {
    fn drop(&mut self) {
        let (cx, progress) = (self.cx, &self.cx.progress);
        let cut_short = || Err(cx.interruption().unwrap_or_else(|| Code::Timeout.error("")));
        cx.audit(self.operation, self.tier, self.outcome.take().unwrap_or_else(cut_short).err().as_ref());
        progress.deadline.set(self.outer_deadline);
        progress.subject.replace(self.outer_subject.take());
        progress.approved.replace(self.outer_approved.take());
        progress.delay.set(None);
    }
}

/// Runs a closure when it is dropped.
struct Finally<F: FnMut()>(F);

impl<F: FnMut()> Drop for Finally<F> {
    fn drop(&mut self) {
        self.0();
    }
}

impl Cx {
    /// Operations may nest. Each is checked and recorded for itself.
    pub async fn guarded<T>(
        &self,
        operation: &str,
        tier: Tier,
        timeout_ms: f64,
        work: impl Future<Output = Result<T>>,
    ) -> Result<T> {
        let progress = &self.progress;
        let deadline = self.clock() + timeout_ms;
        let mut passage = Passage {
            cx: self,
            operation,
            tier,
            outcome: None,
            outer_deadline: progress.deadline.replace(deadline),
            outer_subject: progress.subject.take(),
            // Finding a target by its path is an operation too, and must not use up the outer one's approval.
            outer_approved: progress.approved.take(),
        };
        let (writes, curfew) = (progress.writes.get(), progress.curfew.get().unwrap_or(f64::INFINITY));
        progress.host.answered_at.take();
        let permitted = self.rules.borrow().permit(operation, tier);
        let outcome = match permitted {
            Ok(()) => {
                let expiry = async {
                    self.sleep_until(curfew.min(deadline + GRACE_MS)).await;
                    Err(if curfew < deadline + GRACE_MS {
                        out_of_time()
                    } else {
                        self.timed_out(operation, timeout_ms)
                    })
                };
                first(async { Err(self.interrupted().await) }, first(work, expiry)).await
            }
            Err(refusal) => Err(refusal),
        };
        let outcome =
            outcome.map_err(|error| if progress.writes.get() > writes { doubt(error) } else { error });
        passage.outcome = Some(outcome.as_ref().map(drop).map_err(Error::clone));
        outcome
    }

    /// For an operation that runs others. They end at its deadline, which leaves it time to give their output.
    pub async fn with_curfew<T>(&self, work: impl Future<Output = T>) -> T {
        let outer = self.progress.curfew.replace(Some(self.progress.deadline.get()));
        let _lifted = Finally(|| self.progress.curfew.set(outer));
        work.await
    }

    pub fn check_curfew(&self) -> Result<()> {
        self.progress
            .curfew
            .get()
            .filter(|curfew| self.clock() >= *curfew)
            .map_or(Ok(()), |_| Err(out_of_time()))
    }

    /// For a wait that has a bound of its own.
    pub(super) async fn off_the_clock<T>(&self, wait: impl Future<Output = T>) -> T {
        let (progress, browser) = (&self.progress, &self.engine.browser);
        progress.paused_since.set(Some(browser.now()));
        let _resumed = Finally(|| {
            let waited = progress.paused_since.take().map_or(0.0, |since| browser.now() - since);
            progress.paused_ms.update(|total| total + waited);
        });
        wait.await
    }

    /// From here on, an operation that is cut short may have changed something.
    pub fn will_write(&self) {
        self.progress.writes.update(|count| count + 1);
    }

    /// Milliseconds that stand still while the call waits for approval, or for saves.
    pub fn clock(&self) -> f64 {
        let now = self.progress.paused_since.get().unwrap_or_else(|| self.engine.browser.now());
        now - self.progress.paused_ms.get()
    }

    /// Of the running operation.
    pub fn time_left(&self) -> f64 {
        self.progress.deadline.get() - self.clock()
    }

    async fn sleep_until(&self, time: f64) {
        while self.clock() < time {
            self.engine.browser.sleep((time - self.clock()).max(50.0)).await;
        }
    }

    async fn interrupted(&self) -> Error {
        self.engine.changed.until(|| self.interruption()).await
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

    fn timed_out(&self, operation: &str, timeout_ms: f64) -> Error {
        let cause = self.progress.delay.get().unwrap_or_else(|| match self.bound_tab() {
            _ if self.progress.host.is_going_on(self.engine.browser.now()) => {
                "tabwright's own program was still at work, and not the page. Try a larger timeoutMs"
            }
            Some(_) if !self.has_turn() => {
                "another call is working in this tab. Wait for it, or use a new tab"
            }
            Some(tab) if tab.is_navigating() => "the next page has not answered. Wait, or navigate elsewhere",
            Some(tab) => {
                tab.note_unresponsive();
                "the page did not respond; a script may be keeping it busy. Reload or close the tab"
            }
            None => "the browser did not respond. Call again",
        });
        Code::Timeout.error(format!("{operation} gave up after {timeout_ms} ms: {cause}."))
    }

    pub(super) fn audit(&self, operation: &str, tier: Tier, error: Option<&Error>) {
        self.responder.borrow().client.send(CoreMessage::Audit(AuditRecord {
            session: self.session.id.clone(),
            operation: operation.to_owned(),
            tier: <&str>::from(tier).to_owned(),
            origin: self.bound_tab().map(|tab| origin_of(&tab.url())),
            target: self.progress.subject.borrow().as_deref().map(|it| self.hide_secrets(it)),
            outcome: error.map_or("ok", Error::status).to_owned(),
        }));
    }
}

impl Request {
    /// For a call that is refused before it has a session.
    pub(super) fn audit_refusal(&self, operation: &str, session: Option<&str>, refusal: &Error) {
        self.responder.client.send(CoreMessage::Audit(AuditRecord {
            session: session.unwrap_or(self.default_session()).to_owned(),
            operation: operation.to_owned(),
            tier: <&str>::from(Tier::Read).to_owned(),
            origin: None,
            target: None,
            outcome: refusal.status().to_owned(),
        }));
    }
}

impl Engine {
    pub(super) fn refuse_if_stopped(&self) -> Result<()> {
        match self.stopped.get() {
            true => Err(Code::StoppedByUser.error(
                "The person stopped all agent control. Do not retry: they can press Resume in tabwright's popup.",
            )),
            false => Ok(()),
        }
    }
}

fn out_of_time() -> Error {
    Code::Timeout
        .error("The step's time ran out. Give it a larger timeoutMs, or do the rest in another step.")
}

/// For an operation that had sent input.
fn doubt(error: Error) -> Error {
    use Code::*;
    let was_cut_short = matches!(
        error.code,
        Timeout
            | Cancelled
            | StoppedByUser
            | TabClosed
            | TabCrashed
            | DebuggerDetached
            | DialogOpen
            | UnexpectedNavigation
            | BrowserOperationFailed
    );
    if !was_cut_short || error.uncertain {
        return error;
    }
    let message = format!("{} It may have taken effect: look before you repeat it.", error.message);
    Error { message, ..error }.uncertain()
}
