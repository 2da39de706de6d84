//! Tells the agent's input from the person's. In a page both are trusted, so what was not sent is theirs.

use std::cell::Cell;
use std::collections::VecDeque;
use std::rc::Rc;

use chrome::presence::InputKind;
use wire::times::person::{INPUT_REMEMBERED_MS, SLACK_MS, UNACKNOWLEDGED_MS};

struct Sent {
    /// The one event that it is still to cause, beside any edits.
    awaited: Option<InputKind>,
    from: f64,
    until: Rc<Cell<f64>>,
}

#[derive(Default)]
pub struct InputLedger(VecDeque<Sent>);

impl InputLedger {
    /// `awaited` is the event that the input causes. The caller sets the time at which it was acknowledged.
    pub fn note(&mut self, awaited: Option<InputKind>, now: f64) -> Rc<Cell<f64>> {
        while self.0.front().is_some_and(|sent| now - sent.from > INPUT_REMEMBERED_MS) {
            self.0.pop_front();
        }
        let until = Rc::new(Cell::new(now + UNACKNOWLEDGED_MS));
        self.0.push_back(Sent { awaited, from: now, until: until.clone() });
        until
    }

    /// Whether the agent caused an event at that time. Each key or press accounts for only one.
    pub fn accounts_for(&mut self, kind: InputKind, at: f64) -> bool {
        let mut under_way = self
            .0
            .iter_mut()
            .filter(|sent| (sent.from - SLACK_MS..=sent.until.get() + SLACK_MS).contains(&at));
        match kind {
            InputKind::Edit => under_way.next().is_some(),
            _ => under_way.any(|sent| sent.awaited.take_if(|awaited| *awaited == kind).is_some()),
        }
    }
}

#[cfg(test)]
mod tests {

    use super::{InputKind, InputLedger};

    #[test]
    fn a_key_accounts_for_one_event_of_its_kind_while_it_is_under_way() {
        let mut ledger = InputLedger::default();
        ledger.note(Some(InputKind::Key), 1000.0).set(1020.0);
        assert!(!ledger.accounts_for(InputKind::Press, 1010.0));
        assert!(!ledger.accounts_for(InputKind::Key, 2000.0));
        assert!(ledger.accounts_for(InputKind::Key, 1010.0));
        assert!(!ledger.accounts_for(InputKind::Key, 1011.0));
        assert!(
            ledger.accounts_for(InputKind::Edit, 1012.0) && !ledger.accounts_for(InputKind::Edit, 2000.0)
        );
    }
}
