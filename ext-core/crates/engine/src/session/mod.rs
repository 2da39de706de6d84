//! Sessions and their tabs, as they come and go between calls.

pub mod discards;
pub mod downloads;
pub mod emulated;
pub mod housekeeping;
pub mod links;
pub mod listing;
pub mod ownership;
pub mod popups;
pub mod profile;
pub mod save_events;
pub mod saves;
