//! The one way to run an operation: through the gate, with its approval and its retries.

use std::any::Any;
use std::rc::Rc;

use policy::{Tier, origin_of};
use tab::parking;
use wire::times::steps::LEAVING_FIELD_MS;
use wire::{Code, FreeForm, Result};

use crate::act::{settle, viewer};
use crate::call::exchange::Exchange;
use crate::call::gate::{self, Call, Ticket};
use crate::call::memory::Pending;
use crate::call::op::{AnyOp, AnyOutput, Needs, Op};
use crate::call::spec::{Effect, Sequel};
use crate::call::{approval, report};
use crate::flows::recording::Recording;
use crate::person::{given, hand_over, held, sites, stepping_in};
use crate::session::saves;

/// What a front end may say of any operation.
#[derive(Clone, Default)]
pub struct Manner {
    /// By which later locators can name what it found.
    pub id: Option<String>,
    /// It then waits for an element for as long.
    pub timeout_ms: Option<u32>,
    /// Only an operation that changes nothing is repeated.
    pub retries: u8,
    pub sequel: Sequel,
    /// What the caller knows it as, for errors and the audit log.
    pub called: Option<&'static str>,
    /// The step as it was written, for a flow.
    pub written: Option<FreeForm>,
}

pub async fn perform<O: Op>(exchange: &Rc<Exchange>, op: &O, manner: &Manner) -> Result<O::Output> {
    let output: Box<dyn Any> = perform_any(exchange, op, manner).await?;
    output
        .downcast()
        .map(|output| *output)
        .map_err(|_| Code::BrowserOperationFailed.error("The operation gave another's output."))
}

/// Afterwards `report` says what changed.
pub async fn perform_any(
    exchange: &Rc<Exchange>,
    op: &dyn AnyOp,
    manner: &Manner,
) -> Result<Box<dyn AnyOutput>> {
    let (spec, Needs { tier, timeout_ms, .. }) = (op.spec(), op.needs());
    {
        let memory = &mut *exchange.memory.borrow_mut();
        (memory.latest, memory.step, memory.cause) = Default::default();
    }
    let recording = Recording::begin(exchange, spec);
    let mut retries = if spec.effect == Effect::None { manner.retries } else { 0 };
    let outcome = loop {
        let ticket = Ticket {
            name: manner.called.unwrap_or(spec.name),
            tier,
            timeout_ms: manner.timeout_ms.map_or(timeout_ms, f64::from),
            is_patient: manner.timeout_ms.is_some(),
            sequel: manner.sequel,
        };
        let work = async |call: &Call| {
            hand_over::wait_if_held(call, spec.effect != Effect::None).await?;
            given::take_waiting(call, op.needs().destination.is_none()).await;
            let work = held::deciding_beside(call, run_admitted(call, op));
            if spec.gives_way { stepping_in::giving_way(call, work).await } else { work.await }
        };
        match gate::pass(exchange, ticket, work).await {
            Err(error) if retries > 0 && error.may_pass() => retries -= 1,
            outcome => break outcome,
        }
    };
    if let Some(recording) = recording {
        recording.end(exchange, op, manner.written.as_ref(), outcome.is_ok());
    }
    let memory = &mut *exchange.memory.borrow_mut();
    if outcome.is_err() || spec.effect == Effect::MayNavigate {
        memory.steady = None;
    }
    let found = memory.latest.take().filter(|_| outcome.is_ok());
    memory.by_id.extend(manner.id.clone().zip(found));
    outcome.map_err(|error| op.explain(error))
}

/// An operation that has changed nothing begins again, once the person allows the site that stopped it.
async fn run_admitted(call: &Call, op: &dyn AnyOp) -> Result<Box<dyn AnyOutput>> {
    let writes = call.writes.get();
    loop {
        match run_approved(call, op).await {
            Err(error) if call.writes.get() == writes && viewer::rejoin(call, &error).await => {}
            Err(error) if call.writes.get() == writes && sites::clear_obstacle(call, &error).await? => {}
            outcome => return outcome,
        }
    }
}

async fn run_approved(call: &Call, op: &dyn AnyOp) -> Result<Box<dyn AnyOutput>> {
    op.check()?;
    if let Some(concern) = op.needs().concern {
        let given = (approval::current_origin(call).await?, concern.reason.clone());
        let position = call.memory.borrow().preapproved.iter().position(|other| *other == given);
        match position {
            Some(position) => drop(call.memory.borrow_mut().preapproved.remove(position)),
            None => approval::approve(call, vec![concern]).await?,
        }
    }
    op.run(call).await
}

/// Asks at once for what a chain's steps are known to need.
pub async fn preapprove(exchange: &Rc<Exchange>, chain: &[&dyn AnyOp]) -> Result<()> {
    let (mut destination, mut concerns) = (None, Vec::new());
    for op in chain {
        let concern = op.needs().concern;
        destination = op.needs().destination.or(destination);
        concerns
            .extend(concern.map(|concern| (destination.as_deref().map(origin_of), op.needs().tier, concern)));
    }
    // The gate refuses a step in its turn.
    let first = concerns.first().filter(|(_, tier, _)| exchange.rules().permit("", *tier).is_ok());
    let Some((origin, ..)) = first.cloned() else { return Ok(()) };
    concerns.retain(|(other, ..)| *other == origin);
    let asking = async |call: &Call| {
        let origin = match origin {
            Some(origin) => origin,
            None => approval::current_origin(call).await?,
        };
        let asked =
            approval::approve_on(call, origin.clone(), concerns.into_iter().map(|(.., it)| it).collect())
                .await?;
        call.memory.borrow_mut().preapproved.extend(asked.into_iter().map(|it| (origin.clone(), it.reason)));
        Ok(())
    };
    gate::pass(exchange, Ticket::new("approval", Tier::Read), asking).await
}

/// Refuses, on the record, what would be refused once part of it had run.
pub async fn admit(exchange: &Rc<Exchange>, name: &'static str, tier: Tier) -> Result<()> {
    if exchange.rules().permit(name, tier).is_ok() {
        return Ok(());
    }
    gate::pass(exchange, Ticket::new(name, tier), async |_| Ok(())).await
}

/// At the end of a tool call: has the page save the field that had input last, as it does when a person moves on.
/// A page that cannot answer has said so to the steps before.
pub async fn leave_last_field(exchange: &Rc<Exchange>) {
    let (pending, has_edited) = {
        let memory = &mut *exchange.memory.borrow_mut();
        (memory.pending.take(), std::mem::take(&mut memory.has_edited))
    };
    if let Some(Pending { words, .. }) = pending {
        exchange.note(format!(
            "{words} has suggestions open. The page may take its text only once one is chosen."
        ));
    }
    let Some(tab) = exchange.bound_tab().filter(|_| exchange.has_turn() && has_edited) else { return };
    let Some(node) = parking::unsaved(&tab) else { return };
    let leaving = async |call: &Call| {
        let was_fresh = tab.model().is_fresh;
        let mark = settle::mark(call, &tab, Some(node.document));
        if parking::leave(&tab, node, false).await? {
            return settle::settle(call, &mark).await;
        }
        tab.model_mut().is_fresh = was_fresh;
        Ok(())
    };
    let ticket = Ticket { timeout_ms: LEAVING_FIELD_MS, ..Ticket::new("leave-field", Tier::Write) };
    if let Err(error) = gate::pass(exchange, ticket, leaving).await {
        exchange.note(format!(
            "The field could not be left, so the page may not have saved it. {}",
            error.message
        ));
    }
}

/// Brings the model up to date, for a look at what has come since the last step.
pub async fn look_again(exchange: &Exchange, after_ms: f64) {
    exchange.browser().sleep(after_ms).await;
    report::catch_up(exchange).await;
}

/// For a client that will have no next reply.
pub async fn await_saves(exchange: &Exchange) {
    saves::wait_for_all(&exchange.engine, &exchange.session).await;
}
