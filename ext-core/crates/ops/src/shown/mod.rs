//! What several operations show, and how.

pub mod about;
pub mod console;
pub mod har;
pub mod hits;
pub mod lines;
pub mod listing;
pub mod narrowing;
pub mod payloads;
pub mod request_details;
pub mod requests;
pub mod saving;
