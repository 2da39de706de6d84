//! Finding the element that a caller means.

pub mod choice;
pub mod element;
pub mod finding;
pub mod matches;
pub mod routes;
pub mod sighting;
