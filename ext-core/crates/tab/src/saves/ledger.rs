//! What the agent's input has set off in one page, and is not over yet.

use std::collections::BTreeMap;

use rustc_hash::FxHashMap;
use wire::times::saves::{
    LATENESS_MS, QUIET_MS, READ_PATIENCE_MS, READ_WAKE_MS, STEP_MS, WRITE_PATIENCE_MS, WRITE_WAKE_MS,
};

use crate::saves::outcomes::{Ending, SaveOutcome};
use crate::saves::purpose::Purpose;
use crate::saves::routine::{Likeness, Routine};

const MAX_FLIGHTS: usize = 500;

pub struct Save {
    /// Such as `POST /api/notes`.
    pub label: String,
    pub frame: String,
    pub purpose: Purpose,
    pub likeness: Likeness,
    /// It outlives its page.
    pub is_beacon: bool,
    pub is_graphql: bool,
}

pub struct Flight {
    pub request: Save,
    pub began_at: f64,
    is_answered: bool,
    awaited_until: f64,
    /// A reply has said that the wait for it ran out.
    is_given_up: bool,
}

impl Flight {
    fn is_open_write(&self) -> bool {
        self.request.purpose == Purpose::Write && !self.is_answered
    }

    fn outcome(&self, ending: Ending) -> SaveOutcome {
        SaveOutcome { request: self.request.label.clone(), ending }
    }
}

/// What was not over when a wait ended.
#[derive(Debug, Default)]
pub struct Unfinished {
    pub writes: Vec<SaveOutcome>,
    pub read: Option<String>,
    pub has_timer: bool,
}

#[derive(Default)]
pub struct SaveLedger {
    pub routine: Routine,
    /// The hooks have put off the page's own navigation, until its saves are over.
    pub holds_navigation: bool,
    /// The hooks were told that an earlier step's requests are in flight.
    pub hooks_know_of_requests: bool,
    /// The last input, or the last timer or answer that came of one.
    caused_at: Option<f64>,
    step_until: f64,
    quiet_at: f64,
    flights: BTreeMap<String, Flight>,
    /// By frame: when its timers are due.
    timers: FxHashMap<String, Vec<f64>>,
    /// How often a request has ended since the last input.
    rounds: FxHashMap<u64, u32>,
    ended: Vec<SaveOutcome>,
    /// By request id: the GraphQL writes whose bodies may yet say that they failed.
    unconfirmed: FxHashMap<String, SaveOutcome>,
}

impl SaveLedger {
    pub fn begin_step(&mut self, now: f64) {
        (self.caused_at, self.step_until) = (Some(now), now + STEP_MS);
        self.rounds.clear();
    }

    pub fn end_step(&mut self, now: f64) {
        (self.caused_at, self.step_until) = (self.caused_at.map(|_| now), 0.0);
    }

    /// A timer or a request that the input set off has come to its end.
    pub fn note_cause(&mut self, now: f64) {
        (self.caused_at, self.quiet_at) = (Some(now), now + QUIET_MS);
    }

    pub fn set_timers(&mut self, frame: &str, due: Vec<f64>) {
        match due.is_empty() {
            true => self.timers.remove(frame),
            false => self.timers.insert(frame.to_owned(), due),
        };
    }

    pub fn began(&mut self, id: &str, request: Save, now: f64) {
        let is_write = request.purpose == Purpose::Write;
        let (wake_ms, rounds_allowed) = if is_write { (WRITE_WAKE_MS, 3) } else { (READ_WAKE_MS, 1) };
        let is_caused = self.caused_at.is_some_and(|at| now - at < wake_ms || now < self.step_until)
            && self.rounds.get(&round_key(&request)).is_none_or(|rounds| *rounds < rounds_allowed)
            && !self.routine.explains(&request.frame, request.likeness, now);
        if !is_caused {
            return self.routine.began(id, request.likeness, now);
        }
        if self.flights.len() >= MAX_FLIGHTS {
            self.flights.retain(|_, flight| flight.is_open_write());
        }
        let patience = match request.is_beacon {
            true => 0.0,
            false if is_write => WRITE_PATIENCE_MS,
            false => READ_PATIENCE_MS,
        };
        let flight = Flight {
            request,
            began_at: now,
            is_answered: false,
            awaited_until: now + patience,
            is_given_up: false,
        };
        if self.flights.len() < MAX_FLIGHTS {
            self.flights.insert(id.to_owned(), flight);
        }
    }

    /// Only the first answer counts. Its body may still be on its way.
    pub fn answered(&mut self, id: &str, ending: Ending, now: f64) {
        self.routine.answered(id, now);
        let Some(flight) = self.flights.get_mut(id) else { return };
        if flight.is_open_write() {
            if flight.request.is_graphql
                && ending == Ending::Status(200)
                && self.unconfirmed.len() < MAX_FLIGHTS
            {
                self.unconfirmed.insert(id.to_owned(), flight.outcome(ending.clone()));
            }
            self.ended.push(flight.outcome(ending));
            flight.awaited_until = flight.awaited_until.min(now + READ_PATIENCE_MS);
        }
        flight.is_answered = true;
    }

    /// Returns the request, if the input had set it off.
    pub fn finished(&mut self, id: &str, now: f64) -> Option<Flight> {
        let flight = self.flights.remove(id)?;
        if self.rounds.len() < MAX_FLIGHTS {
            *self.rounds.entry(round_key(&flight.request)).or_default() += 1;
        }
        self.note_cause(now);
        Some(flight)
    }

    pub fn take_unconfirmed(&mut self, id: &str) -> Option<SaveOutcome> {
        self.unconfirmed.remove(id)
    }

    pub fn leave_page(&mut self) {
        let Self { flights, ended, holds_navigation, hooks_know_of_requests, .. } = std::mem::take(self);
        (self.holds_navigation, self.hooks_know_of_requests) = (holds_navigation, hooks_know_of_requests);
        let cut_off =
            flights.values().filter(|it| it.is_open_write() && !it.request.is_beacon && !it.is_given_up);
        self.ended = ended.into_iter().chain(cut_off.map(|it| it.outcome(Ending::Unanswered))).collect();
    }

    pub fn take_ended(&mut self) -> Vec<SaveOutcome> {
        std::mem::take(&mut self.ended)
    }

    pub fn is_in_step(&self, now: f64) -> bool {
        now < self.step_until
    }

    pub fn was_caused_since(&self, time: f64) -> bool {
        self.caused_at.is_some_and(|at| at >= time)
    }

    pub fn has_requests(&self, now: f64) -> bool {
        self.flights.values().any(|flight| flight.awaited_until > now)
    }

    /// Whether detaching would lose sight of a save.
    pub fn is_busy(&self, now: f64) -> bool {
        self.busy_until(now, f64::MAX).is_some()
    }

    /// Until when there may be something to wait for. A timer that is due after `deadline` does not count.
    pub fn busy_until(&self, now: f64, deadline: f64) -> Option<f64> {
        let timers =
            self.timers.values().flatten().filter(|due| **due < deadline).map(|due| due + LATENESS_MS);
        let flights = self.flights.values().map(|flight| flight.awaited_until);
        timers.chain(flights).chain([self.quiet_at]).filter(|until| *until > now).reduce(f64::max)
    }

    /// Nothing that it returns is waited for again.
    pub fn give_up(&mut self, now: f64) -> Unfinished {
        let has_timer = self.timers.drain().flat_map(|(_, due)| due).any(|due| due + LATENESS_MS > now);
        let mut unfinished = Unfinished { has_timer, ..Unfinished::default() };
        for flight in self.flights.values_mut() {
            flight.awaited_until = 0.0;
            if flight.is_answered
                || flight.request.is_beacon
                || std::mem::replace(&mut flight.is_given_up, true)
            {
                continue;
            }
            match flight.request.purpose {
                Purpose::Write => unfinished.writes.push(flight.outcome(Ending::Pending)),
                _ => unfinished.read = Some(flight.request.label.clone()),
            }
        }
        unfinished
    }
}

/// Writes that differ only in a number are each a save. Such reads are one poll.
fn round_key(request: &Save) -> u64 {
    if request.purpose == Purpose::Write { request.likeness.exact } else { request.likeness.rough }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn request(purpose: Purpose, body: &str) -> Save {
        let (label, frame) = ("POST /a".to_owned(), "top".to_owned());
        Save {
            label,
            frame,
            purpose,
            likeness: Likeness::of(["POST", "/a", body]),
            is_beacon: false,
            is_graphql: false,
        }
    }

    #[test]
    fn the_renewal_of_a_long_poll_is_no_save() {
        let mut ledger = SaveLedger::default();
        ledger.began("1", request(Purpose::Write, "cursor=1"), 1000.0);
        ledger.begin_step(9000.0);
        ledger.answered("1", Ending::Status(200), 9010.0);
        ledger.began("2", request(Purpose::Write, "cursor=2"), 9020.0);
        assert_eq!(ledger.busy_until(9030.0, f64::MAX), None);
        ledger.began("3", request(Purpose::Write, "note=2"), 9040.0);
        assert!(ledger.busy_until(9050.0, f64::MAX).is_some());
    }

    #[test]
    fn a_write_that_its_page_cuts_off_is_told() {
        let mut ledger = SaveLedger::default();
        ledger.begin_step(1000.0);
        ledger.began("1", request(Purpose::Write, ""), 1010.0);
        ledger.began("2", request(Purpose::Read, ""), 1010.0);
        ledger.leave_page();
        assert_eq!(
            ledger.take_ended(),
            [SaveOutcome { request: "POST /a".into(), ending: Ending::Unanswered }]
        );
    }
}
