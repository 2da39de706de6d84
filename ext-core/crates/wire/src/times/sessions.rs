//! Keeping sessions, their downloads and their shells.

pub const STOP_LOADING_MS: f64 = 500.0;

pub const TICK_MS: f64 = 500.0;
/// No tick is this late while the worker runs.
pub const MACHINE_ASLEEP_MS: f64 = 5000.0;
/// A screencast costs half a core on an animated page.
pub const REST_AFTER_MS: f64 = 2000.0;
/// Time for a client to come back after the relay or the worker restarted.
pub const REJOIN_MS: f64 = 20_000.0;

/// Chromium dates a download from its request, and tells of it at its response.
pub const SLOWEST_RESPONSE_MS: f64 = 120_000.0;
pub const CLOCK_SKEW_MS: f64 = 500.0;

/// For one line with all that it runs.
pub const LINE_LIMIT_SECONDS: f64 = 120.0;

pub const MAX_WAIT_SECONDS: f64 = 30.0;

pub const LEAST_INTERVAL_SECONDS: f64 = 0.5;
