//! The page model: what the probe captured, as a tree of roles and names.

mod capture;
mod counters;
mod diff;
mod document;
mod dom;
mod html_roles;
mod identity;
mod model;
mod names;
mod order;
pub mod refs;
pub mod role;
mod states;
#[cfg(test)]
#[cfg(not(target_arch = "wasm32"))]
mod tests;
pub mod tree;
mod values;

pub use capture::CaptureError;
pub use diff::Diff;
pub use model::Page;
pub use refs::{Ref, Refs};
pub use role::Role;
pub use tree::{Node, NodeId, States, Tree};
