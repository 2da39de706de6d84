//! A page as directories and files.

mod directories;
pub mod listing;
mod lookup;
mod names;
pub mod route;
#[cfg(test)]
mod tests;

pub use directories::{Directories, Files, is_listed};
pub use lookup::closest;
pub use names::base_name;
