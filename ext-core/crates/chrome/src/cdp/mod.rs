//! The Chrome DevTools Protocol, by domain, as far as the core uses it.

mod command;
pub mod dom;
pub mod emulation;
mod event;
pub mod network;
pub mod page;
pub mod raw;
pub mod runtime;
pub mod target;
pub mod tracing;

pub use command::Command;
pub(crate) use command::command;
pub use event::{Event, Notification};
