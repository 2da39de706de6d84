//! Telling the person's input from the agent's, and waiting for their answer.

/// The page and the worker read the clock in different processes.
pub const SLACK_MS: f64 = 250.0;
/// For input whose acknowledgement nobody waited for.
pub const UNACKNOWLEDGED_MS: f64 = 5000.0;
/// A busy page may be slow to tell of an event.
pub const INPUT_REMEMBERED_MS: f64 = 60_000.0;

/// How long after the person's last click or key the tab is still theirs.
pub const TURN_MS: f64 = 5000.0;

pub const PAUSE_AWAITED_MS: f64 = 10_000.0;
/// For the last listening, and the showing itself.
pub const SHOWING_MS: f64 = 4000.0;

/// As long as the hooks keep to a permission to leave.
pub const LEAVE_PERMISSION_MS: f64 = 5000.0;
/// Chromium brings a tab to the front just before it opens its dialog.
pub const RAISED_BY_DIALOG_MS: f64 = 1000.0;

pub const TOKEN_LIFE_MS: f64 = 5.0 * 60_000.0;
/// Clients give up on a call after a minute.
pub const WAIT_FOR_PERSON_MS: f64 = 40_000.0;
/// Also for a question that comes late in a call.
pub const LEAST_WAIT_MS: f64 = 2000.0;
pub const PICTURE_MS: f64 = 1500.0;

/// How long a yes covers the confirmation that its step opened. A model thinks in between.
pub const CONFIRMATION_MS: f64 = 120_000.0;
/// How soon after input on a doubtful control a write is taken for its doing.
pub const SUSPICION_MS: f64 = 2000.0;
/// Steps that follow each other are stored together.
pub const ACTIVITY_SAVE_MS: f64 = 1000.0;
