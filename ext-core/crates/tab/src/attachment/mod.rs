//! The debugger's hold on a tab: setting it up, keeping it, and following its events.

pub mod attach;
pub mod emulation;
pub mod environment;
pub mod events;
pub mod injection;
pub mod restrictions;
pub mod wakefulness;
