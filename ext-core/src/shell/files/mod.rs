//! A page as directories and files.

mod directories;
pub mod listing;
mod lookup;
mod names;
#[cfg(test)]
#[cfg(not(target_arch = "wasm32"))]
mod tests;

pub use directories::{Directories, Files, is_listed};
pub use lookup::closest;
pub use names::base_name;
