//! Replies: their envelope, their budget and their pages.

pub mod brevity;
pub mod draft;
pub mod lines;
pub mod sending;
