//! Knows the requests that a page makes on its own: polls, long polls and heartbeats.

use std::hash::{Hash, Hasher};

use rustc_hash::{FxHashMap, FxHasher};
use wire::times::saves::{HABIT_MS, LONG_POLL_MS, RENEWAL_MS, TIMER_RUN_MS};

const MAX_REMEMBERED: usize = 500;
const HABIT_SIGHTINGS: u32 = 3;

/// Stands for a request's method, address and body.
#[derive(Debug, Clone, Copy)]
pub struct Likeness {
    pub exact: u64,
    /// Without the digits, as times and cursors differ from one poll to the next.
    pub rough: u64,
}

impl Likeness {
    pub fn of(parts: [&str; 3]) -> Self {
        let (mut exact, mut rough) = (FxHasher::default(), FxHasher::default());
        parts.hash(&mut exact);
        let bytes = parts.iter().flat_map(|part| part.bytes());
        bytes.filter(|byte| !byte.is_ascii_digit()).for_each(|byte| rough.write_u8(byte));
        Self { exact: exact.finish(), rough: rough.finish() }
    }
}

#[derive(Default)]
struct Habit {
    sightings: u32,
    seen_at: f64,
    long_poll_ended_at: f64,
}

#[derive(Default)]
pub struct Routine {
    /// By frame: since when a timer that no input set off is running.
    timers: FxHashMap<String, f64>,
    habits: FxHashMap<u64, Habit>,
    /// By request id: its rough likeness, and when it began.
    in_flight: FxHashMap<String, (u64, f64)>,
}

impl Routine {
    pub fn timer_runs(&mut self, frame: &str, now: f64) {
        self.timers.insert(frame.to_owned(), now);
    }

    pub fn timer_ran(&mut self, frame: &str) {
        self.timers.remove(frame);
    }

    pub fn explains(&self, frame: &str, likeness: Likeness, now: f64) -> bool {
        self.timers.get(frame).is_some_and(|since| now - since < TIMER_RUN_MS)
            || self.habits.get(&likeness.rough).is_some_and(|habit| {
                (habit.sightings >= HABIT_SIGHTINGS && now - habit.seen_at < HABIT_MS)
                    || now - habit.long_poll_ended_at < RENEWAL_MS
            })
    }

    pub fn began(&mut self, id: &str, likeness: Likeness, now: f64) {
        if self.habits.len().max(self.in_flight.len()) >= MAX_REMEMBERED {
            (self.habits, self.in_flight) = Default::default();
        }
        let habit = self.habits.entry(likeness.rough).or_default();
        (habit.sightings, habit.seen_at) = (habit.sightings.saturating_add(1), now);
        self.in_flight.insert(id.to_owned(), (likeness.rough, now));
    }

    pub fn answered(&mut self, id: &str, now: f64) {
        if let Some((rough, began_at)) = self.in_flight.remove(id)
            && now - began_at > LONG_POLL_MS
        {
            self.habits.entry(rough).or_default().long_poll_ended_at = now;
        }
    }
}
