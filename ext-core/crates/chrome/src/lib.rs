//! The one way to Chromium. No other crate names a CDP method, a function of the probe or an extension API.
//! A call is a value that knows the type of its answer; [`Browser`] sends it.

mod answer;
pub mod api;
mod browser;
pub mod browser_event;
pub mod cdp;
pub mod hooks;
pub mod input;
mod platform;
pub mod presence;
pub mod probe;
pub mod rules;
mod signal;
pub mod storage;

pub use browser::{Browser, first};
pub use platform::{LinkId, Platform, Task};
pub use signal::Signal;
