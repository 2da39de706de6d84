//! What each operation did, in the order in which it did it.

use std::cell::RefCell;
use std::collections::VecDeque;

use policy::Tier;
use wire::Code;
use wire::frames::AuditRecord;

const KEPT: usize = 200;

#[derive(Debug, Clone, PartialEq)]
pub enum Event {
    Started,
    /// It has found its element.
    Resolved,
    /// `by_token`: the call has replied, and waits for its caller to send the token back.
    Asked {
        by_token: bool,
    },
    /// Something that may change the page or the browser has gone out.
    Sent,
    /// With `ok`, or the status of the error.
    Finished(&'static str),
}

/// It never holds typed text.
#[derive(Debug, Clone, PartialEq)]
pub struct Logged {
    /// The same for all events of one operation.
    pub number: u64,
    pub operation: &'static str,
    pub tier: Tier,
    pub origin: Option<String>,
    pub element: Option<String>,
    pub event: Event,
}

impl Logged {
    /// The audit log has how each operation ended, and each pause for a token.
    pub(crate) fn for_audit(&self) -> Option<AuditRecord> {
        let (operation, tier, outcome) = match self.event {
            Event::Finished(outcome) => (self.operation, self.tier, outcome),
            Event::Asked { by_token: true } => ("approval", Tier::Write, Code::ApprovalRequired.into()),
            _ => return None,
        };
        Some(AuditRecord {
            operation: operation.to_owned(),
            tier: <&str>::from(tier).to_owned(),
            origin: self.origin.clone(),
            target: self.element.clone(),
            outcome: outcome.to_owned(),
            ..AuditRecord::default()
        })
    }
}

/// A session's latest events.
#[derive(Default)]
pub struct Log(RefCell<VecDeque<Logged>>);

impl Log {
    pub(crate) fn add(&self, logged: Logged) {
        let events = &mut *self.0.borrow_mut();
        // Each key of a text is sent for itself.
        if events.back() != Some(&logged) {
            events.push_back(logged);
        }
        events.drain(..events.len().saturating_sub(KEPT));
    }

    /// The innermost operation that has not finished.
    pub(crate) fn running(&self) -> Option<Logged> {
        let events = self.0.borrow();
        let has_ended = |number| {
            events.iter().rev().any(|it| it.number == number && matches!(it.event, Event::Finished(_)))
        };
        events.iter().rev().find(|it| !has_ended(it.number)).cloned()
    }

    /// The oldest first.
    pub fn events(&self) -> Vec<Logged> {
        self.0.borrow().iter().cloned().collect()
    }
}
