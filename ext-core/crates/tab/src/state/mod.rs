//! What is known of a tab. Nothing here reaches Chromium.

pub mod dialog;
pub mod frames;
pub mod holding;
pub mod input_ledger;
pub mod live;
pub mod loading;
pub mod model;
pub mod seal;
pub mod share;
pub mod watch;
