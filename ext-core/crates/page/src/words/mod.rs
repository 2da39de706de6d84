//! The lists of words, in each language, by which the core tells what a page means.

pub mod consequences;
pub mod controls;
pub mod paging;
pub mod requests;
pub mod rewording;
pub mod searching;
pub mod values;
