//! One line of an outline, before it is worded.

use std::ops::Range;

use crate::model::{Node, Role, States};

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Shape {
    /// A run of text, links included. Its node is the innermost element around it.
    Passage,
    Control,
    Heading,
    /// A row, list item or message whose whole text is its label.
    Record,
    Container,
    /// An image, a meter or the like.
    Figure,
}

#[derive(Debug, Clone)]
pub struct Entry<'t> {
    pub node: &'t Node,
    pub shape: Shape,
    pub label: String,
    /// The entry that holds this one.
    pub container: Option<usize>,
    /// The heading that this entry follows within its container, or else the container.
    pub parent: Option<usize>,
    pub indent: usize,
    /// Its depth in the page's tree, which tells repeated things from their neighbours.
    pub depth: usize,
    /// The entries of the smallest row, card or other wrapper that this one shares with some text.
    pub group: Range<usize>,
}

impl Entry<'_> {
    /// It takes a click or a drag, and only its class says what for, as a column's edge does.
    pub fn is_nameless_handle(&self) -> bool {
        let node = self.node;
        self.shape == Shape::Control
            && node.role == Role::Generic
            && !node.states.contains(States::EDITABLE)
            && self.label.is_empty()
            && node.description.is_empty()
            && node.attribute("icon").is_none()
    }

    /// Controls are often transparent until they are pointed at, so it is not said of them.
    pub fn is_unseen(&self) -> bool {
        self.node.states.contains(States::UNSEEN) && !matches!(self.shape, Shape::Control | Shape::Figure)
    }
}

pub fn is_marked_busy(node: &Node) -> bool {
    node.states.contains(States::BUSY) && node.attribute("aria-busy").is_some()
}
