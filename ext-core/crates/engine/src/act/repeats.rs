//! One yes for all the steps of a call that are alike.

use page::Ref;
use page::recognition::name_of;
use page::view::situation::amounts_in;
use policy::risk::Risk;
use tab::Tab;
use wire::locator::given;
use wire::{Locator, NodeId, Result};

use crate::call::approval;
use crate::call::gate::Call;
use crate::state::question::{Answer, Asking};

fn without_numbers(text: &str) -> String {
    text.to_lowercase().replace(|letter: char| !letter.is_alphabetic(), "")
}

fn label_of(tab: &Tab, node: NodeId) -> String {
    tab.read(|tree| without_numbers(&tree.get(node).map(|it| tree.label(it)).unwrap_or_default()))
}

fn label_in_row(tab: &Tab, control: Option<NodeId>) -> String {
    tab.read(|tree| {
        without_numbers(
            &control.and_then(|id| tree.get(id)).map(|it| name_of(tree, it, true)).unwrap_or_default(),
        )
    })
}

/// Payments are alike only if their sums are.
fn likeness(tab: &Tab, asking: &Asking, control: Option<NodeId>) -> String {
    let texts = asking.reasons.iter().chain(asking.details.iter().map(|it| &it.text));
    let sums =
        Vec::from_iter(texts.filter(|_| asking.risks.contains(&Risk::Pay)).flat_map(|text| amounts_in(text)));
    format!("{} {:?} {:?} {sums:?}", asking.origin, asking.risks, control.map(|node| label_of(tab, node)))
}

/// With the running one.
fn count(call: &Call, tab: &Tab, control: Option<NodeId>) -> usize {
    let repeats = &call.memory.borrow().repeats;
    let (label, own) = (control.map(|node| label_of(tab, node)), repeats.targets.first());
    let is_alike = |target: &&Locator| match given(&target.node_id).and_then(Ref::parse) {
        Some(id) => {
            let node = tab.model().refs.node_of(id);
            node.map(|node| label_of(tab, node)) == label
        }
        None => {
            let spelt = |it: &Locator| without_numbers(&wire::text::json(it));
            own.map(spelt) == Some(spelt(target))
        }
    };
    repeats.targets.iter().filter(is_alike).count().max(repeats.rounds)
}

/// Says whether the person has allowed this with an earlier step, and counts it if so.
pub fn is_allowed(call: &Call, tab: &Tab, asking: &Asking, control: Option<NodeId>) -> bool {
    if approval::is_allowed_for_rows(call, asking, &label_in_row(tab, control)) {
        return true;
    }
    let (likeness, allowed) = (likeness(tab, asking, control), &mut call.memory.borrow_mut().repeats.allowed);
    allowed
        .as_mut()
        .filter(|(other, left)| *other == likeness && *left > 0)
        .map(|(_, left)| *left -= 1)
        .is_some()
}

pub async fn obtain(call: &Call, tab: &Tab, asking: Asking, control: Option<NodeId>) -> Result<()> {
    if is_allowed(call, tab, &asking, control) {
        return Ok(());
    }
    let (likeness, count) = (likeness(tab, &asking, control), count(call, tab, control));
    if approval::obtain(call, asking, count, &label_in_row(tab, control)).await? == Answer::All {
        call.memory.borrow_mut().repeats.allowed = Some((likeness, count.saturating_sub(1)));
    }
    Ok(())
}
