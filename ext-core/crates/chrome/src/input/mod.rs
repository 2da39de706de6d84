//! Trusted input: the events of CDP's Input domain.

mod event;
pub mod keys;
mod mac_editing;
pub mod mouse;

pub use event::Input;
