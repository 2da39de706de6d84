//! The person's say in a run over rows.

use std::rc::Rc;

use page::Role;
use page::view::situation::Setting;
use policy::Tier;
use policy::risk::{self, Control, Finding, Risk};
use wire::Result;
use wire::flows::{Batch, Inputs};
use wire::text::counted;

use crate::call::approval;
use crate::call::asking::{self, Decider};
use crate::call::exchange::Exchange;
use crate::call::gate::{self, Call, Ticket};
use crate::call::memory::RunningRow;
use crate::call::row_consent::{self, Allowed};
use crate::state::question::{Answer, Asking, Detail};

/// Whether a click on a button of this name will be asked about.
pub fn is_consequential(label: &str) -> bool {
    let (role, setting) = (Role::Button, &Setting::default());
    let control = Control {
        role,
        label,
        icon: "",
        href: None,
        method: "",
        submits: false,
        in_search: false,
        takes_text: false,
        is_line: false,
        setting,
    };
    matches!(risk::of_activation(&control), Some(Finding::Sure(_)))
}

/// For a run of ordinary steps, of which none will ask for itself. `steps` are in words.
pub async fn ask_to_begin(
    exchange: &Rc<Exchange>,
    batch: &Batch,
    origin: String,
    steps: String,
) -> Result<()> {
    let (allowed, scope) =
        (exchange.session.slots.get::<Allowed>(), format!("{} {}", batch.run, batch.edition));
    let asking = async |call: &Call| {
        let origin = if origin.is_empty() { approval::current_origin(call).await? } else { origin };
        let decider = approval::decider(call, &origin).filter(|it| !matches!(it, Decider::Caller));
        let is_open = batch.pending > 1
            && !allowed.borrow().0.contains(&scope)
            && !approval::asks_every_change(call, &origin);
        let Some(decider) = decider.filter(|_| is_open) else { return Ok(()) };
        let rows = counted(batch.pending, "row");
        let asking = Asking {
            origin,
            reasons: vec![format!("the same steps are to run for {rows}")],
            risks: vec![Risk::Change],
            details: [vec![Detail { label: "Steps", text: steps }], row_consent::details(batch).split_off(1)]
                .concat(),
            choices: vec![Answer::All.called(format!("For all {rows}")), Answer::No.called("Deny")],
            tab_id: call.tab_id(),
            ..Asking::default()
        };
        match asking::ask(call, asking, decider).await? {
            Answer::No => return Err(approval::denied()),
            _ => allowed.borrow_mut().0.insert(scope),
        };
        Ok(())
    };
    gate::pass(exchange, Ticket::new("approval", Tier::Read), asking).await
}

pub fn begin_row(exchange: &Exchange, batch: &Rc<Batch>, values: Inputs) {
    let memory = &mut *exchange.memory.borrow_mut();
    (memory.batch, memory.steady) = (Some(RunningRow { batch: batch.clone(), values, step: 0 }), None);
}

pub fn begin_step(exchange: &Exchange, step: usize) {
    exchange.memory.borrow_mut().batch.iter_mut().for_each(|it| it.step = step);
}

/// Since the client sent the call that is waiting now.
pub fn elapsed_ms(exchange: &Exchange) -> f64 {
    exchange.browser().now() - exchange.responder().began_at
}
