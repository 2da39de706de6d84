//! What a search asks for.

use rustc_hash::FxHashSet;

use super::meaning::Meaning;
use crate::model::{Node, NodeId};

#[derive(Clone, Copy, Default)]
pub struct Query<'q> {
    pub text: &'q str,
    pub role: Option<&'q str>,
    pub scope: Option<NodeId>,
    /// The only elements that may match.
    pub among: Option<&'q FxHashSet<NodeId>>,
    /// The elements on which the step can act. Others rank lower, and are picked only by their whole name.
    pub suits: Option<fn(&Node) -> bool>,
    pub meaning: Option<&'q Meaning>,
}
