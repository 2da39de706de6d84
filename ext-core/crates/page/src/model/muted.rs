//! What `aria-hidden` takes out of the tree. A person still sees it, so only what adds nothing goes:
//! decoration, a copy of its neighbour, and what is out of sight or behind a modal dialog.

use super::Role;
use super::dom::{Dom, DomNode, Flags};
use super::html_roles::role_of;
use super::states::may_be_clickable;

/// An element with more siblings than this is not compared with them.
const MAX_SIBLINGS: usize = 12;
/// With more in it than this, it is content.
const MAX_NODES: usize = 1500;
const MAX_BYTES: usize = 1000;

pub(super) fn is_left_out(dom: &Dom, node: &DomNode) -> bool {
    node.is_absent() || (node.is_muted() && (is_veiled(node) || adds_nothing(dom, node)))
}

/// Whether a change anywhere in `parent` can alter which of its children are left out.
pub(super) fn compares_children(dom: &Dom, parent: &DomNode) -> bool {
    parent.children.len() <= MAX_SIBLINGS && dom.children(parent).any(DomNode::is_muted)
}

fn is_veiled(node: &DomNode) -> bool {
    node.has(":veiled") || node.is(Flags::UNSEEN)
}

#[derive(Default)]
struct Content {
    text: String,
    has_control: bool,
    has_formula: bool,
    /// A frame, or too much to read here.
    has_more: bool,
}

impl Content {
    fn of(dom: &Dom, root: &DomNode, skips: fn(&DomNode) -> bool) -> Self {
        let mut content = Self::default();
        let mut stack = vec![root];
        for _ in 0..MAX_NODES {
            let Some(node) = stack.pop() else { return content };
            if content.text.len() > MAX_BYTES || matches!(node.tag(), "iframe" | "frame") {
                break;
            }
            if node.is_absent() || skips(node) {
                continue;
            }
            if !node.is(Flags::INVISIBLE) {
                content.text.extend([&node.facts.text, " "]);
                content.has_formula |= node.tag() == "math";
                // What is taken out of the tab order too has a twin that is not.
                content.has_control |= !node.says("tabindex", "-1") && acts(node);
            }
            if !node.has(":ligature") {
                stack.extend(dom.children(node).take(MAX_NODES).collect::<Vec<_>>().into_iter().rev());
            }
        }
        Self { has_more: true, ..content }
    }

    fn words(&self) -> impl Iterator<Item = &str> {
        self.text.split(|letter: char| !letter.is_alphanumeric()).filter(|word| !word.is_empty())
    }

    fn repeats(&self, other: &Self) -> bool {
        other.has_formula
            || self.words().flat_map(str::chars).eq(other.words().flat_map(str::chars))
            || self.words().all(|word| other.words().any(|said| said == word))
    }
}

fn acts(node: &DomNode) -> bool {
    let role = node.attribute("role").and_then(|role| role.parse::<Role>().ok());
    matches!(node.tag(), "button" | "input" | "select" | "textarea")
        || (node.tag() == "a" && node.has("href"))
        || node.is(Flags::EDITING_HOST)
        || role.is_some_and(Role::is_control)
        || may_be_clickable(node)
}

fn adds_nothing(dom: &Dom, node: &DomNode) -> bool {
    let content = Content::of(dom, node, is_veiled);
    let parent = dom.parent(node).filter(|parent| parent.children.len() <= MAX_SIBLINGS);
    let mut others = (parent.into_iter().flat_map(|parent| dom.children(parent)))
        .filter(|other| !other.is_muted())
        .map(|other| Content::of(dom, other, |inner| inner.is_muted() || inner.is(Flags::UNSEEN)));
    if content.words().next().is_some() {
        return match content.has_more {
            true => others.any(|other| other.has_formula),
            false => {
                others.any(|other| content.repeats(&other) && (other.has_control || !content.has_control))
            }
        };
    }
    // A tick that stands alone in a cell is that cell's answer.
    let is_answer =
        content.text.chars().any(|letter| !letter.is_whitespace() && !super::icons::is_glyph(letter))
            && parent.is_some_and(|parent| matches!(role_of(dom, parent), Role::Cell | Role::GridCell))
            && others.all(|other| other.text.trim().is_empty());
    !(content.has_control || content.has_more || is_answer)
}
