//! One yes for a step in all the rows of a run.

use page::view::situation::amounts_in;
use policy::risk::Risk;
use rustc_hash::FxHashSet;
use wire::flows::Batch;
use wire::text::counted;

use crate::call::exchange::Exchange;
use crate::call::memory::RunningRow;
use crate::state::question::{Asking, Detail};

/// It lasts through the calls that go on with a run.
#[derive(Default)]
pub struct Allowed(pub FxHashSet<String>);

pub fn details(batch: &Batch) -> Vec<Detail> {
    let hidden = |(name, value): (&String, &String)| {
        format!("{name}: {}", if wire::redact::is_secret_name(name) { wire::redact::REDACTED } else { value })
    };
    let sample = batch
        .sample
        .iter()
        .map(|row| Detail { label: "Row", text: Vec::from_iter(row.iter().map(hidden)).join(", ") });
    [Detail { label: "Repeated for", text: counted(batch.pending, "row") }]
        .into_iter()
        .chain(sample)
        .collect()
}

/// What a yes for all rows is given to. A sum that is not the row's own must be the same in each.
pub fn scope(exchange: &Exchange, asking: &Asking, label: &str) -> Option<String> {
    let memory = exchange.memory.borrow();
    let RunningRow { batch, values, step } = memory.batch.as_ref()?;
    let is_own = |sum: &String| {
        values.values().any(|value| {
            let places = value.rsplit_once(['.', ',']).map_or(0, |(_, places)| places.len());
            let digits = value.replace(|it: char| !it.is_ascii_digit(), "");
            *sum == digits || *sum == digits + &"0".repeat(2_usize.saturating_sub(places))
        })
    };
    let texts = asking.reasons.iter().chain(asking.details.iter().map(|it| &it.text));
    let sums = texts.filter(|_| asking.risks.contains(&Risk::Pay)).flat_map(|text| amounts_in(text));
    let sums = Vec::from_iter(sums.filter(|it| !is_own(it)));
    Some(format!(
        "{} {} {step} {} {:?} {label} {sums:?}",
        batch.run, batch.edition, asking.origin, asking.risks
    ))
}
