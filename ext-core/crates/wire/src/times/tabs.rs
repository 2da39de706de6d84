//! Attaching to a tab, its frames, its new tabs and its network.

pub const CLOSING_NOTICE_MS: f64 = 300.0;
/// As long as the hooks take a step to be the cause of what the page does.
pub const DRIVEN_MS: f64 = 10_000.0;

/// The event that says why comes a moment after the commands that it failed.
pub const FAILURE_CAUSE_MS: f64 = 250.0;
/// A stuck frame holds up its page for no longer.
pub const FRAME_MS: f64 = 1500.0;

pub const POPUP_BLOCKER_MS: f64 = 500.0;
pub const NEW_TAB_MS: f64 = 3000.0;

pub const CHILD_FRAMES_MS: f64 = 1000.0;
pub const RELOADING_MS: f64 = 10_000.0;
pub const CLOSE_TAB_MS: f64 = 2000.0;

pub const UNDO_EMULATION_MS: f64 = 1000.0;

/// A page's wish to navigate may come to nothing, and no event says so.
pub const NAVIGATION_WISH_MS: f64 = 300.0;

/// One that has not begun by then has used up its allowance all the same. On a busy machine, less would let two
/// share one allowance.
pub const DOWNLOAD_BEGINNING_MS: f64 = 5000.0;
pub const DOWNLOAD_KEY_MS: f64 = 5000.0;
/// Blink silently drops a frame's eleventh download within a second (`LocalFrame::ShouldThrottleDownload`).
pub const DOWNLOAD_PACE_MS: f64 = 200.0;

/// A request can be paused before the event comes that says which document made it.
pub const VOUCHING_MS: f64 = 2000.0;
/// An input lets a page open a window for five seconds.
pub const WINDOWS_HELD_MS: f64 = 6000.0;

pub const LAST_REQUESTS_MS: f64 = 10_000.0;

pub const ATTACH_MS: f64 = 2000.0;
