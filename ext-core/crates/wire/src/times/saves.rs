//! What counts as a save that a step caused, and how long it is waited for.

/// The most that leaving a page waits.
pub const WAIT_MS: f64 = 10_000.0;
/// The hooks may not yet have told of a timer that was set so lately.
pub const UNTOLD_MS: f64 = 1000.0;
pub const ANSWER_MS: f64 = 1000.0;

pub const MAX_TIMER_DELAY_MS: f64 = 60_000.0;
/// A timer that an answer leads to is set soon after it.
pub const LOOK_BACK_MS: f64 = 1000.0;

/// How long after a cause a read is put down to it, and how long a write.
pub const READ_WAKE_MS: f64 = 300.0;
pub const WRITE_WAKE_MS: f64 = 10_000.0;
/// A step that fails does not say that it has ended.
pub const STEP_MS: f64 = 5000.0;
/// A read or a stream that lasts longer is taken for a long poll.
pub const READ_PATIENCE_MS: f64 = 5000.0;
pub const WRITE_PATIENCE_MS: f64 = 60_000.0;
/// For a timer on a busy page.
pub const LATENESS_MS: f64 = 2000.0;
/// For the next link of a chain to begin.
pub const QUIET_MS: f64 = 100.0;

/// The end of a timer's run may go untold.
pub const TIMER_RUN_MS: f64 = 1000.0;
pub const HABIT_MS: f64 = 35_000.0;
pub const LONG_POLL_MS: f64 = 1000.0;
pub const RENEWAL_MS: f64 = 300.0;
