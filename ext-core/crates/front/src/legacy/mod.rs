//! The names of opencode-chromium, as tables over the operations.

pub mod acting;
pub mod declaration;
pub mod packs;
pub mod parameters;
pub mod reading;
pub mod resolving;
pub mod tabs;
