//! How long a step waits for its element and for its effects.

pub const DEFAULT_TIMEOUT_MS: f64 = 15_000.0;

/// Lets an operation that waits out its own time name what it waited for.
pub const GRACE_MS: f64 = 750.0;

/// Work such as an upload goes to and fro between the host and the page.
pub const HOST_RECENCY_MS: f64 = 1000.0;

/// An obstacle that lasts longer is there to stay, unless the step says how long to wait.
pub const PATIENCE_MS: f64 = 800.0;
pub const PATIENCE_WHILE_LOADING_MS: f64 = 5000.0;
pub const BACKOFF_MS: [f64; 4] = [0.0, 20.0, 50.0, 100.0];
/// A look at a page that has not changed costs one round trip.
pub const LOOK_EVERY_MS: f64 = 100.0;

pub const CATCH_UP_MS: f64 = 1000.0;

pub const LEAVING_FIELD_MS: f64 = 4000.0;

/// What moves for longer does so for ever, and a person would click it on the move.
pub const STILLNESS_MS: f64 = 500.0;

/// Well within the time after which a guard expires.
pub const HEAD_START_MS: f64 = 250.0;

pub const VERDICT_MS: f64 = 250.0;

/// A request that takes longer is left running, and the reply says that the page is busy.
pub const REQUESTS_MS: f64 = 1500.0;
pub const COMMIT_MS: f64 = 10_000.0;
pub const PARSING_MS: f64 = 5000.0;
pub const DOWNLOAD_MS: f64 = 1500.0;
pub const DOWNLOAD_LOOK_MS: f64 = 100.0;
pub const FIRST_PAINT_MS: f64 = 5000.0;

pub const ERROR_PAGE_MS: f64 = 300.0;
pub const STUCK_PAGE_MS: f64 = 2000.0;
pub const CRASH_MS: f64 = 10_000.0;

/// A dialog that a timer opens may come a moment after the step that caused it.
pub const DIALOG_MS: f64 = 500.0;

pub const CHOOSER_MS: f64 = 100.0;
/// For a page that takes no drop, and may open its chooser after a request.
pub const LATE_CHOOSER_MS: f64 = 1500.0;

/// Suggestions come after a debounce and a request.
pub const SUGGESTIONS_MS: f64 = 2500.0;

pub const SCRIPT_MS: f64 = 30_000.0;

pub const SETTLE_MS: f64 = 2500.0;
pub const DOM_QUIET_MS: f64 = 120.0;

pub const LAST_LOOK_MS: f64 = 5000.0;

/// A page may copy the promise of a text.
pub const COPYING_MS: f64 = 3000.0;
