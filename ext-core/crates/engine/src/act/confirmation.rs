//! A yes covers the one confirmation that its step opens, if that names no new sum and no other kind of act.

use page::Node;
use page::view::situation;
use policy::risk::{self, Finding, Risk};
use rustc_hash::FxHashSet;
use tab::Tab;
use wire::NodeId;
use wire::times::person::CONFIRMATION_MS;

use crate::act::circumstances;
use crate::locate::judging::{Act, Judged};

struct Expected {
    risk: Risk,
    origin: String,
    until: f64,
    control: NodeId,
    label: String,
    sums: Vec<String>,
    is_wide: bool,
    /// The dialogs and controls that were there before.
    known: FxHashSet<NodeId>,
    writes: u32,
}

#[derive(Default)]
struct Expectation(Option<Expected>);

fn take(tab: &Tab) -> Option<Expected> {
    tab.slots.get::<Expectation>().borrow_mut().0.take().filter(|it| tab.browser().now() < it.until)
}

pub fn expect(tab: &Tab, origin: &str, judged: &Judged, risk: Risk) {
    let is_known = |node: &&Node| node.is_interactive() || situation::is_dialog(node);
    let expected = Expected {
        risk,
        origin: origin.to_owned(),
        until: tab.browser().now() + CONFIRMATION_MS,
        control: judged.node,
        label: judged.label.clone(),
        sums: circumstances::of(tab, judged.node).sums,
        is_wide: risk::is_wide(&judged.label),
        known: tab.read(|tree| tree.iter().filter(is_known).map(|node| node.id).collect()),
        writes: tab.watch.borrow().writes,
    };
    tab.slots.get::<Expectation>().borrow_mut().0 = Some(expected);
}

pub fn forget(tab: &Tab) {
    take(tab);
}

impl Expected {
    /// Once the approved request has left, nothing is left to confirm.
    fn suits(&self, tab: &Tab, origin: &str, risk: Option<Risk>, sums: &[String]) -> bool {
        self.origin == origin
            && tab.watch.borrow().writes == self.writes
            && risk.is_none_or(|risk| [self.risk, Risk::Unknown].contains(&risk))
            && sums.iter().all(|sum| self.sums.contains(sum))
    }
}

/// The kind of act that was approved, if this is its confirmation. Any other input ends the expectation.
pub fn covers(tab: &Tab, origin: &str, judged: &Judged, act: Act) -> Option<Risk> {
    let expected = take(tab)?;
    let in_new_dialog = judged.dialog.is_some_and(|dialog| !expected.known.contains(&dialog));
    let risk = judged.finding.map(|(Finding::Sure(risk) | Finding::IfItWrites(risk))| risk);
    if risk.is_none() && !(act == Act::Click && risk::is_assent(&judged.label)) {
        // A dialog may have a name typed, or a box ticked, before it deletes.
        let prepares = in_new_dialog
            && expected.risk == Risk::Delete
            && (act != Act::Click || !risk::is_dismissal(&judged.label));
        tab.slots.get::<Expectation>().borrow_mut().0 = prepares.then_some(expected);
        return None;
    }
    // Outside a dialog, a control like the first is the next record's.
    let has_first = || tab.read(|tree| tree.get(expected.control).is_some());
    let is_new = !expected.known.contains(&judged.node)
        && (risk::is_assent(&judged.label)
            || (expected.risk == Risk::Send && judged.label == expected.label && has_first()));
    let carries_out_choice = judged.lists.contains(&expected.control) && judged.node != expected.control;
    let widens = risk::is_wide(&judged.label) && !expected.is_wide;
    let follows = in_new_dialog || (risk.is_some() && (is_new || carries_out_choice));
    // The sums of a whole page were there before.
    let sums = if carries_out_choice { Vec::new() } else { circumstances::of(tab, judged.node).sums };
    (follows && !widens && expected.suits(tab, origin, risk, &sums)).then_some(expected.risk)
}

/// As `covers`, for the browser's own dialog.
pub fn covers_dialog(tab: &Tab, origin: &str, risk: Option<Risk>, message: &str) -> Option<Risk> {
    take(tab).filter(|it| it.suits(tab, origin, risk, &situation::amounts_in(message))).map(|it| it.risk)
}
