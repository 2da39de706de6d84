//! Tells the agent's input from the person's. In a page both are trusted, so what was not sent is theirs.

use std::collections::VecDeque;
use std::{cell::Cell, rc::Rc};

use serde::Deserialize;
use serde_json::Value;

/// The page and the worker read the clock in different processes.
const SLACK_MS: f64 = 250.0;
/// For input whose acknowledgement nobody waited for.
const UNACKNOWLEDGED_MS: f64 = 5000.0;
/// A busy page may be slow to tell of an event.
const REMEMBERED_MS: f64 = 60_000.0;

#[derive(Debug, Clone, Copy, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Kind {
    Press,
    Key,
    Edit,
}

struct Sent {
    /// The one event that it is still to cause, beside any edits.
    awaited: Option<Kind>,
    from: f64,
    until: Rc<Cell<f64>>,
}

#[derive(Default)]
pub struct Ledger(VecDeque<Sent>);

impl Ledger {
    /// Takes a command of CDP's `Input` domain. The caller sets the time at which it was acknowledged.
    pub fn note(&mut self, command: &Value, now: f64) -> Rc<Cell<f64>> {
        while self.0.front().is_some_and(|sent| now - sent.from > REMEMBERED_MS) {
            self.0.pop_front();
        }
        let until = Rc::new(Cell::new(now + UNACKNOWLEDGED_MS));
        self.0.push_back(Sent { awaited: Kind::caused_by(command), from: now, until: until.clone() });
        until
    }

    /// Whether the agent caused an event at that time. Each key or press accounts for only one.
    pub fn accounts_for(&mut self, kind: Kind, at: f64) -> bool {
        let mut under_way = self
            .0
            .iter_mut()
            .filter(|sent| (sent.from - SLACK_MS..=sent.until.get() + SLACK_MS).contains(&at));
        match kind {
            Kind::Edit => under_way.next().is_some(),
            _ => under_way.any(|sent| sent.awaited.take_if(|awaited| *awaited == kind).is_some()),
        }
    }
}

impl Kind {
    pub(super) fn caused_by(command: &Value) -> Option<Self> {
        match command["type"].as_str()? {
            "keyDown" | "rawKeyDown" => Some(Self::Key),
            "mousePressed" | "touchStart" => Some(Self::Press),
            _ => None,
        }
    }
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::{Kind, Ledger};

    #[test]
    fn a_key_accounts_for_one_event_of_its_kind_while_it_is_under_way() {
        let mut ledger = Ledger::default();
        ledger.note(&json!({"type": "keyDown"}), 1000.0).set(1020.0);
        assert!(!ledger.accounts_for(Kind::Press, 1010.0));
        assert!(!ledger.accounts_for(Kind::Key, 2000.0));
        assert!(ledger.accounts_for(Kind::Key, 1010.0));
        assert!(!ledger.accounts_for(Kind::Key, 1011.0));
        assert!(ledger.accounts_for(Kind::Edit, 1012.0) && !ledger.accounts_for(Kind::Edit, 2000.0));
    }
}
