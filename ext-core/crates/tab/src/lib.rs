//! One tab: its debugger, its frames, its page model and its network. It knows nothing of sessions.

#![deny(clippy::disallowed_types, clippy::disallowed_macros)]

pub mod attachment;
mod commands;
pub mod hooks;
pub mod journal;
pub mod network;
pub mod notices;
pub mod opening;
pub mod parking;
pub mod pdfs;
pub mod prompts;
pub mod read;
pub mod saves;
pub mod slots;
pub mod state;
pub mod surroundings;
mod tab;
pub mod vault;

pub use tab::Tab;
