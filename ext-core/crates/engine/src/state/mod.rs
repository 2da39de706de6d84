//! What the engine holds. Nothing here waits.

pub mod activity;
pub mod client;
pub mod engine;
pub mod foreground;
pub mod log;
pub mod question;
pub mod session;
