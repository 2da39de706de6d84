//! A page as the core knows it: its tree, the views of it, search, and how its fields write values. All of it is pure.

pub mod files;
mod model;
pub mod notation;
pub mod recognition;
pub mod records;
pub mod search;
pub mod tools;
pub mod view;
pub mod words;

pub use model::{CaptureError, Diff, Gap, Node, NodeId, Page, Ref, Refs, Role, States, Tree, grouped, refs};
