//! Finds words wherever a document draws them, also in the parts that the tree leaves out.

use super::dom::{Dom, DomNode, Flags};
use super::html_roles::role_of;
use super::{NodeId, Role};

const MAX_LEVELS: usize = 4;
const MAX_NODES: usize = 40;

#[derive(Debug, Clone, PartialEq)]
pub struct Saying {
    pub node: NodeId,
    /// Its own and those of the elements just around it.
    pub roles: Vec<Role>,
    /// A modal dialog or the like keeps a person from it.
    pub is_behind: bool,
}

fn plain(text: &str) -> String {
    text.split_whitespace().collect::<Vec<_>>().join(" ").to_lowercase()
}

fn is_drawn(node: &DomNode) -> bool {
    !node.is(Flags::UNRENDERED | Flags::INVISIBLE)
}

/// The texts, and the elements of a few texts, that say just these words.
pub(super) fn sayings(dom: &Dom, document: u32, words: &str) -> Vec<Saying> {
    let wanted = plain(words);
    let whole_text = |outer: &DomNode| {
        let inside = dom.descendants(outer).take(MAX_NODES).filter(|inner| is_drawn(inner));
        plain(&inside.map(|inner| &*inner.facts.text).collect::<String>())
    };
    let says = |node: &DomNode| {
        let own = if node.is_text() { &node.facts.text } else { node.attribute("aria-label")? };
        let own = plain(Some(own).filter(|own| own.len() <= 4 * wanted.len() + 16)?);
        if own == wanted {
            return Some(node.id);
        }
        let begins = node.is_text() && !own.is_empty() && wanted.starts_with(&own);
        let mut around = dom.ancestors(node).take(if begins { MAX_LEVELS } else { 0 });
        around.find(|outer| whole_text(outer) == wanted).map(|outer| outer.id)
    };
    let found =
        dom.nodes.values().filter(|node| is_drawn(node)).filter_map(says).filter_map(|id| dom.get(id));
    found
        .map(|node| {
            let line = || std::iter::once(node).chain(dom.ancestors(node));
            Saying {
                node: NodeId { document, local: node.id },
                roles: line().take(MAX_LEVELS).map(|outer| role_of(dom, outer)).collect(),
                is_behind: line().any(|outer| outer.has(":veiled") || outer.has("inert"))
                    || (dom.modal != 0 && !line().any(|outer| outer.id == dom.modal)),
            }
        })
        .collect()
}
