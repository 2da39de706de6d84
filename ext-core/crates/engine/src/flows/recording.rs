//! The steps that a session has done, from which a flow can be made. They stay in memory.

use std::rc::Rc;

use page::{Node, States};
use policy::Tier;
use tab::Tab;
use wire::flows::MAX_FLOW_STEPS;
use wire::{FreeForm, Locator, TabId};

use super::aftermath::{Aftermath, Moment};
use crate::call::exchange::Exchange;
use crate::call::gate::Call;
use crate::call::op::AnyOp;
use crate::call::sightings::Sightings;
use crate::call::spec::{Effect, Sequel, Spec};

const MAX_KEPT_BYTES: usize = 4 << 20;

#[derive(Clone)]
pub struct Trace {
    pub spec: &'static Spec,
    pub arguments: FreeForm,
    /// The step as its caller wrote it, with its parameters.
    pub written: Option<FreeForm>,
    pub tab: Option<TabId>,
    pub sightings: Sightings,
    pub before: Moment,
    pub aftermath: Aftermath,
    /// The keys went to a secret field that had the focus.
    pub types_secret: bool,
}

#[derive(Default)]
struct Recorded {
    traces: Vec<Rc<Trace>>,
    bytes: usize,
    has_overflowed: bool,
    /// The next step begins another flow.
    is_saved: bool,
}

/// What one call has recorded.
#[derive(Default)]
pub struct OwnTraces {
    pub traces: Vec<Rc<Trace>>,
    pub is_off: bool,
}

pub(crate) struct Recording {
    before: Moment,
    types_secret: bool,
}

/// Only input that may submit something has messages worth the look.
fn may_submit(spec: &Spec) -> bool {
    spec.effect == Effect::MayNavigate
}

impl Recording {
    pub fn begin(exchange: &Exchange, spec: &Spec) -> Option<Self> {
        if !spec.is_replayable() || exchange.slots.get::<OwnTraces>().borrow().is_off {
            return None;
        }
        exchange.memory.borrow_mut().sightings = Some(Sightings::default());
        let has_secret_focus = |tab: Rc<Tab>| {
            let is_at =
                |it: &Node| it.states.contains(States::FOCUSED) || tab.parked_field.get() == Some(it.id);
            tab.read(|tree| tree.unordered().any(|it| it.states.contains(States::SECRET) && is_at(it)))
        };
        let types_secret = spec.sequel == Sequel::Keys && exchange.bound_tab().is_some_and(has_secret_focus);
        Some(Self { before: Moment::now(exchange, may_submit(spec)), types_secret })
    }

    /// An operation that failed leaves nothing.
    pub fn end(self, exchange: &Exchange, op: &dyn AnyOp, written: Option<&FreeForm>, is_done: bool) {
        let Some(sightings) = exchange.memory.borrow_mut().sightings.take().filter(|_| is_done) else {
            return;
        };
        let (spec, arguments) = (op.spec(), op.arguments());
        let aftermath = self.before.aftermath(exchange, may_submit(spec));
        let bytes = wire::text::json(&arguments).len();
        let Self { before, types_secret } = self;
        let trace = Rc::new(Trace {
            spec,
            arguments,
            written: written.cloned(),
            tab: exchange.tab_id(),
            sightings,
            before,
            aftermath,
            types_secret,
        });
        let (own, recorded) = (exchange.slots.get::<OwnTraces>(), exchange.session.slots.get::<Recorded>());
        let (own, recorded) = (&mut own.borrow_mut().traces, &mut *recorded.borrow_mut());
        own.extend((own.len() <= MAX_FLOW_STEPS).then(|| trace.clone()));
        if spec.effect == Effect::None && spec.tier == Tier::Read {
            return;
        }
        if recorded.is_saved {
            *recorded = Recorded::default();
        }
        recorded.bytes += bytes;
        recorded.has_overflowed |= recorded.traces.len() >= MAX_FLOW_STEPS || recorded.bytes > MAX_KEPT_BYTES;
        if recorded.has_overflowed { recorded.traces.clear() } else { recorded.traces.push(trace) }
    }
}

/// Since the session began, or since its last flow. `None` if it has done more than a flow holds.
pub fn of_session(exchange: &Exchange) -> Option<Vec<Rc<Trace>>> {
    let recorded = exchange.session.slots.get::<Recorded>();
    let recorded = recorded.borrow();
    (!recorded.has_overflowed).then(|| recorded.traces.clone())
}

pub fn begin_anew(exchange: &Exchange) {
    exchange.session.slots.get::<Recorded>().borrow_mut().is_saved = true;
}

/// Says which locator a key of a form has come to mean.
pub fn note_field(call: &Call, key: &str, target: &Locator) {
    call.memory
        .borrow_mut()
        .sightings
        .iter_mut()
        .for_each(|it| it.fields.push((key.to_owned(), target.clone())));
}
