//! The page model: what the probe captured, as a tree of roles and names.

pub mod refs;
pub mod role;
pub mod tree;

pub use refs::{Ref, Refs};
pub use role::Role;
pub use tree::{Node, NodeId, States, Tree};
