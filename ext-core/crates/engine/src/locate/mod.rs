//! Finding the element that a caller means.

pub mod choice;
pub mod element;
pub mod finding;
pub mod matches;
mod places;
pub mod routes;
mod seeking;
pub mod sighting;
