//! The one gate. Each operation passes it for its tier, its deadline and its record, and gets a [`Call`].
//! Ownership is checked where a call takes a tab, the origin where it reads the page, and approval at the element.

use std::cell::{Cell, RefCell};
use std::ops::Deref;
use std::rc::Rc;

use chrome::{Task, first};
use policy::{Tier, origin_of};
use tab::Tab;
use tab::state::model::Depth;
use wire::frames::AuditRecord;
use wire::times::steps::{DEFAULT_TIMEOUT_MS, GRACE_MS};
use wire::{Code, Error, Result};

use crate::call::exchange::{Exchange, out_of_time};
use crate::call::spec::Sequel;
use crate::state::log::{Event, Logged};

/// What an operation shows at the gate.
pub(crate) struct Ticket {
    pub name: &'static str,
    pub tier: Tier,
    pub timeout_ms: f64,
    /// It waits for an element as long as it has time.
    pub is_patient: bool,
    pub sequel: Sequel,
}

impl Ticket {
    pub fn new(name: &'static str, tier: Tier) -> Self {
        Self { name, tier, timeout_ms: DEFAULT_TIMEOUT_MS, is_patient: false, sequel: Sequel::Other }
    }
}

/// What a running operation may touch. Only the gate makes one, and dropping it records the operation's end.
pub struct Call {
    exchange: Rc<Exchange>,
    ticket: Ticket,
    number: u64,
    deadline: f64,
    element: RefCell<Option<String>>,

    /// What a timeout is due to, while the operation waits for something other than the page.
    delay: Cell<Option<&'static str>>,
    outcome: Cell<Option<&'static str>>,
}

/// Operations may nest. Each is checked and recorded for itself.
pub(crate) async fn pass<T>(
    exchange: &Rc<Exchange>,
    ticket: Ticket,
    work: impl AsyncFnOnce(&Call) -> Result<T>,
) -> Result<T> {
    exchange.engine.operations_begun.update(|count| count + 1);
    let (number, deadline) = (exchange.engine.operations_begun.get(), exchange.clock() + ticket.timeout_ms);
    let (element, delay, outcome) = Default::default();
    let call = Call { exchange: exchange.clone(), ticket, number, deadline, element, delay, outcome };
    call.tell(Event::Started);
    call.host.answered_at.take();
    let (writes, curfew) = (call.writes.get(), call.curfew.get());
    let outcome = match call.rules().permit(call.ticket.name, call.ticket.tier) {
        Ok(()) => {
            let interrupted = call.engine.changed.until(|| call.interruption().map(Err));
            first(interrupted, first(work(&call), async { Err(call.expiry(curfew).await) })).await
        }
        Err(refusal) => Err(refusal),
    };
    let outcome = outcome.map_err(|error| if call.writes.get() > writes { doubt(error) } else { error });
    call.outcome.set(Some(outcome.as_ref().map_or_else(Error::status, |_| "ok")));
    outcome
}

impl Drop for Call {
    fn drop(&mut self) {
        // The operation around this one has dropped it.
        let cut_short = || self.interruption().map_or(Code::Timeout.into(), |cause| cause.status());
        self.tell(Event::Finished(self.outcome.get().unwrap_or_else(cut_short)));
    }
}

impl Deref for Call {
    type Target = Exchange;

    fn deref(&self) -> &Exchange {
        &self.exchange
    }
}

/// Input on its way. Once this is dropped it counts as sent, unless the page has withheld it.
pub(crate) struct Write<'c>(Option<&'c Call>);

impl Write<'_> {
    pub fn withheld(mut self) {
        self.0 = None;
    }
}

impl Drop for Write<'_> {
    fn drop(&mut self) {
        self.0.inspect(|call| call.will_write());
    }
}

impl Call {
    /// This call's tab, which is the session's current one unless another was chosen. It is not attached.
    pub fn chosen_tab(&self) -> Result<Rc<Tab>> {
        self.exchange.chosen_tab()
    }

    /// This call's tab, attached and awake. Other calls wait for it until this one leaves it.
    pub async fn tab(&self) -> Result<Rc<Tab>> {
        self.attached_tab().await
    }

    /// This call's tab with its model up to date, provided that the policy allows what it shows.
    pub async fn page(&self, depth: Depth) -> Result<Rc<Tab>> {
        self.read_tab(depth).await
    }

    pub fn time_left(&self) -> f64 {
        self.deadline - self.clock()
    }

    /// What the caller knows the operation as.
    pub fn name(&self) -> &'static str {
        self.ticket.name
    }

    pub fn is_patient(&self) -> bool {
        self.ticket.is_patient
    }

    pub fn sequel(&self) -> Sequel {
        self.ticket.sequel
    }

    pub fn sleep(&self, ms: f64) -> Task<'static, ()> {
        self.browser().sleep(ms)
    }

    /// `None` if the time ran out first.
    pub fn within<T>(&self, ms: f64, work: impl Future<Output = T>) -> impl Future<Output = Option<T>> {
        self.browser().within(ms, work)
    }

    /// For a wait that has a bound of its own.
    pub(crate) async fn off_the_clock<T>(&self, wait: impl Future<Output = T>) -> T {
        let _still = self.time.stand_still();
        wait.await
    }

    /// For an operation that runs others. They end at its deadline, which leaves it time to give their output.
    pub async fn with_curfew<T>(&self, work: impl AsyncFnOnce(&Rc<Exchange>) -> T) -> T {
        struct Lifted<'e>(&'e Exchange, Option<f64>);
        impl Drop for Lifted<'_> {
            fn drop(&mut self) {
                self.0.curfew.set(self.1);
            }
        }
        let _lifted = Lifted(self, self.curfew.replace(Some(self.deadline)));
        work(&self.exchange).await
    }

    /// Later steps of the chain may run in another document.
    pub fn allow_navigation(&self) {
        self.memory.borrow_mut().steady = None;
    }

    pub fn blame_delay_on(&self, cause: Option<&'static str>) {
        self.delay.set(cause);
    }

    /// From here on, an operation that is cut short may have changed something. It uses up an approval.
    pub(crate) fn will_write(&self) {
        self.writes.update(|count| count + 1);
        {
            let step = &mut self.memory.borrow_mut().step;
            (step.approved, step.askings) = (None, 0);
        }
        self.tell(Event::Sent);
    }

    pub(crate) fn begin_write(&self) -> Write<'_> {
        Write(Some(self))
    }

    /// In words, once it is found.
    pub(crate) fn element(&self) -> Option<String> {
        self.element.borrow().as_deref().map(|words| self.hide_secrets(words))
    }

    pub(crate) fn resolved(&self, element: Option<String>) {
        self.element.replace(element);
        self.tell(Event::Resolved);
    }

    pub(crate) fn tell(&self, event: Event) {
        let logged = Logged {
            number: self.number,
            operation: self.ticket.name,
            tier: self.ticket.tier,
            origin: self.bound_tab().map(|tab| origin_of(&tab.url())),
            element: self.element(),
            event,
        };
        if let Some(record) = logged.for_audit() {
            let responder = self.responder();
            self.session
                .record(Some(&responder.client), AuditRecord { client: responder.name.clone(), ..record });
        }
        self.session.log.add(logged);
    }

    async fn expiry(&self, curfew: Option<f64>) -> Error {
        let (curfew, end) = (curfew.unwrap_or(f64::INFINITY), self.deadline + GRACE_MS);
        self.time.sleep_until(curfew.min(end)).await;
        if curfew < end { out_of_time() } else { self.timed_out() }
    }

    fn timed_out(&self) -> Error {
        let Ticket { name: operation, timeout_ms, .. } = self.ticket;
        let cause = self.delay.get().unwrap_or_else(|| match self.bound_tab() {
            _ if self.host.is_going_on(self.browser().now()) => {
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
