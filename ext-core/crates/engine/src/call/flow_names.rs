//! Tells the agent which flows are saved for a site, as it first arrives there.

use page::recognition::Wording;
use policy::origin_of;
use rustc_hash::FxHashSet;
use wire::flows::FlowInfo;
use wire::text::clip;

use crate::call::exchange::Exchange;

const SHOWN_FLOWS: usize = 6;
const LINE_CHARS: usize = 500;

/// What a call wants of that line.
#[derive(Default)]
pub struct Recall {
    pub is_off: bool,
    pub intent: String,
}

#[derive(Default)]
struct Visited(FxHashSet<String>);

pub fn notice(exchange: &Exchange, url: &str) -> Option<String> {
    let (recall, origin) = (exchange.slots.get::<Recall>(), origin_of(url));
    let recall = recall.borrow();
    let mut flows = Vec::from_iter(exchange.stored_flows.iter().filter(|it| it.sites.contains(&origin)));
    let is_first = !flows.is_empty() && exchange.session.slots.get::<Visited>().borrow_mut().0.insert(origin);
    if recall.is_off || flows.is_empty() || (!is_first && recall.intent.is_empty()) {
        return None;
    }
    let intent = Wording::new(&recall.intent);
    let fit = |it: &FlowInfo| {
        2 * Wording::new(&it.name).shared_words(&intent)
            + Wording::new(&format!("{} {}", it.description, it.inputs.join(" "))).shared_words(&intent)
    };
    flows.sort_by_cached_key(|it| std::cmp::Reverse(fit(it)));
    let named = flows.iter().take(SHOWN_FLOWS).map(|it| format!("{}({})", it.name, it.inputs.join(", ")));
    let rest = flows
        .len()
        .checked_sub(SHOWN_FLOWS + 1)
        .map(|more| format!("{} more, which memoryIntent ranks", more + 1));
    let list = Vec::from_iter(named.chain(rest)).join(", ");
    Some(format!(
        "Saved flows for this site: {}. Run one with flow and inputs.",
        clip(&wire::text::one_line(&list), LINE_CHARS)
    ))
}
