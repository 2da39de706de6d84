//! One document's flat tree as the probe reported it, hidden nodes included: names are drawn from them.

use rustc_hash::FxHashMap;

use super::order::DocumentOrder;

/// The probe's number for the document itself.
pub(super) const ROOT: u32 = 1;

bitflags::bitflags! {
    /// Mirrors `Flag` in the probe's `flags.ts`, and then `Look` in its `looks.ts`.
    #[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
    pub(super) struct Flags: u32 {
        /// Neither it nor anything below it is drawn.
        const UNRENDERED = 1;
        /// `visibility` hides it, though a descendant may show.
        const INVISIBLE = 1 << 1;
        const BLOCK = 1 << 2;
        const INLINE_BLOCK = 1 << 3;
        const PREFORMATTED = 1 << 4;
        const POINTER = 1 << 5;
        const LISTENER = 1 << 6;
        const SCROLLABLE = 1 << 7;
        const EDITING_HOST = 1 << 8;
        const DISABLED = 1 << 9;
        /// Of an option: selected.
        const CHECKED = 1 << 10;
        const INDETERMINATE = 1 << 11;
        const INVALID = 1 << 12;
        const SECRET = 1 << 13;
        const UPPERCASE = 1 << 14;
        const LOWERCASE = 1 << 15;
        const CAPITALIZED = 1 << 16;
        const UNSEEN = 1 << 17;
        const STRUCK = 1 << 18;
        const INSERTED = 1 << 19;
        const RAISED = 1 << 20;
        const LOWERED = 1 << 21;
    }
}

#[derive(Debug, Default, PartialEq)]
pub(super) struct Facts {
    pub flags: Flags,
    /// Empty for text.
    pub tag: Box<str>,
    pub text: Box<str>,
    /// Keys that start with a colon hold live state, such as `:value` or `:before`.
    pub attributes: Box<[(Box<str>, Box<str>)]>,
}

#[derive(Debug, Default)]
pub(super) struct DomNode {
    pub id: u32,
    pub parent: u32,
    pub depth: u16,
    pub children: Box<[u32]>,
    pub facts: Facts,
}

impl Facts {
    pub fn attribute(&self, name: &str) -> Option<&str> {
        self.attributes.iter().find(|(key, _)| **key == *name).map(|(_, value)| &**value)
    }

    /// The key under which an id in one of this element's attributes is looked up.
    fn key(&self, kind: fn(u32, Box<str>) -> Key, id: &str) -> Key {
        kind(self.attribute(":scope").and_then(|scope| scope.parse().ok()).unwrap_or(ROOT), id.into())
    }

    pub fn id_key(&self, id: &str) -> Key {
        self.key(Key::Id, id)
    }

    pub fn labels_key(&self, id: &str) -> Key {
        self.key(Key::LabelFor, id)
    }

    /// The keys by which others find this element.
    pub fn keys(&self) -> impl Iterator<Item = Key> {
        let label = self.attribute("for").filter(|_| &*self.tag == "label");
        self.attribute("id").map(|id| self.id_key(id)).into_iter().chain(label.map(|id| self.labels_key(id)))
    }
}

impl DomNode {
    pub fn tag(&self) -> &str {
        &self.facts.tag
    }

    pub fn is_text(&self) -> bool {
        self.facts.tag.is_empty()
    }

    pub fn is(&self, flags: Flags) -> bool {
        self.facts.flags.intersects(flags)
    }

    pub fn attribute(&self, name: &str) -> Option<&str> {
        self.facts.attribute(name)
    }

    pub fn has(&self, name: &str) -> bool {
        self.attribute(name).is_some()
    }

    /// An attribute that holds more than white space.
    pub fn filled(&self, name: &str) -> Option<&str> {
        self.attribute(name).filter(|value| !value.trim_ascii().is_empty())
    }

    pub fn says(&self, name: &str, word: &str) -> bool {
        self.attribute(name).is_some_and(|value| value.eq_ignore_ascii_case(word))
    }

    /// The type of an `input`, as the browser understood it.
    pub fn input_type(&self) -> Option<&str> {
        self.attribute("type").filter(|_| self.tag() == "input")
    }

    /// Whether it takes itself and everything below it out of names and values.
    pub fn hides_subtree(&self) -> bool {
        self.is_absent() || self.is_muted()
    }

    pub fn is_absent(&self) -> bool {
        self.is(Flags::UNRENDERED) || self.has("inert")
    }

    /// Hidden from screen readers, though it may be drawn.
    pub fn is_muted(&self) -> bool {
        self.says("aria-hidden", "true") && !matches!(self.tag(), "html" | "body")
    }
}

/// A way in which one element's name reaches for another element. Ids count within one shadow root.
#[derive(Debug, Clone, PartialEq, Eq, Hash)]
pub(super) enum Key {
    Id(u32, Box<str>),
    LabelFor(u32, Box<str>),
    Node(u32),
}

#[derive(Debug, Default)]
pub(super) struct Dom {
    pub nodes: FxHashMap<u32, DomNode>,
    /// Elements by their `keys`, in document order.
    pub index: FxHashMap<Key, Vec<u32>>,
    pub focus: u32,
    /// The topmost modal dialog, or 0.
    pub modal: u32,
    pub cut: bool,
    /// Sorted.
    pub viewport: Vec<u32>,
}

impl Dom {
    pub fn get(&self, id: u32) -> Option<&DomNode> {
        self.nodes.get(&id)
    }

    pub fn parent(&self, node: &DomNode) -> Option<&DomNode> {
        self.get(node.parent)
    }

    pub fn children<'d>(&'d self, node: &'d DomNode) -> impl DoubleEndedIterator<Item = &'d DomNode> {
        node.children.iter().filter_map(|id| self.get(*id))
    }

    pub fn ancestors<'d>(&'d self, node: &'d DomNode) -> impl Iterator<Item = &'d DomNode> {
        std::iter::successors(self.parent(node), |node| self.parent(node))
    }

    /// Everything below `node`, in document order.
    pub fn descendants<'d>(&'d self, node: &'d DomNode) -> impl Iterator<Item = &'d DomNode> {
        let mut stack = vec![node.children.iter()];
        std::iter::from_fn(move || {
            loop {
                let Some(id) = stack.last_mut()?.next() else {
                    stack.pop();
                    continue;
                };
                let next = self.get(*id)?;
                stack.push(next.children.iter());
                return Some(next);
            }
        })
    }

    pub fn sort_in_document_order(&self, ids: &mut [u32]) {
        let family = |id| self.parent(self.get(id)?).map(|parent| (parent.id, &*parent.children));
        DocumentOrder::new(family).sort(ids);
    }

    pub fn find<'d>(&'d self, key: &Key) -> impl Iterator<Item = &'d DomNode> + use<'d> {
        self.index.get(key).into_iter().flatten().filter_map(|id| self.get(*id))
    }
}
