//! Trusted input: the events of CDP's Input domain.

mod event;
pub mod keys;
pub mod mouse;

pub use event::Input;
