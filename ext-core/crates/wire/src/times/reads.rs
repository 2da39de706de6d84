//! How long a read waits for a page, a model or a trace.

/// A read waits this long for a navigation, and then gives the page as it was.
pub const COMMIT_MS: f64 = 2000.0;
/// A look that has only just ended is as good as another, whose answer would be as old when it came.
pub const SAME_MOMENT_MS: f64 = 5.0;

pub const SCRIPT_LISTING_MS: f64 = 3000.0;

/// The host answers a long page at once, so only a very busy machine takes this long.
pub const MODEL_WAIT_MS: f64 = 8000.0;
/// Below the minute after which many clients give a call up.
pub const DEEP_TIMEOUT_MS: f64 = 55_000.0;
/// Left over for the rest of the operation, after a model that did not answer.
pub const AFTER_MODEL_MS: f64 = 200.0;

pub const SOURCE_MAPS_MS: f64 = 8000.0;

/// The covers of a call that is cut short go by themselves, this long after its deadline.
pub const COVER_GRACE_MS: f64 = 2000.0;

pub const TRACE_MS: f64 = 60_000.0;
pub const RECORDING_MS: f64 = 3000.0;
pub const NETWORK_QUIET_MS: f64 = 1000.0;
pub const MAX_WAIT_FOR_QUIET_MS: f64 = 10_000.0;
/// An interaction is reported only after the frame that shows it.
pub const LAST_FRAME_MS: f64 = 250.0;
