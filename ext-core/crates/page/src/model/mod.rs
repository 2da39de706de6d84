//! The page model: what the probe captured, as a tree of roles and names.

mod capture;
mod counters;
mod diff;
mod document;
mod dom;
mod gaps;
mod generated;
mod html_roles;
mod icons;
mod identity;
mod muted;
mod names;
mod order;
mod page;
pub mod refs;
pub mod role;
mod sayings;
mod states;
#[cfg(test)]
mod tests;
pub mod tree;
mod values;
mod windows;

pub use capture::CaptureError;
pub use diff::Diff;
pub use gaps::Gap;
pub use page::Page;
pub use refs::{Ref, Refs};
pub use role::Role;
pub use tree::{Node, NodeId, States, Tree};
pub use windows::grouped;
