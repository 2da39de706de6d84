//! Finding the element that a caller means.

pub mod choice;
pub mod element;
pub mod finding;
pub(crate) mod judging;
pub mod matches;
mod places;
mod recognising;
pub mod routes;
mod seeking;
pub mod sighting;
