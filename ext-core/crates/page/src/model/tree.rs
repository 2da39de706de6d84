//! The tree that views, search and actions read. It holds every rendered element and text node of
//! every frame in flat-tree order, plain wrappers included: pruning is each reader's business.

use rustc_hash::FxHashMap;

pub use wire::NodeId;

use super::Role;

bitflags::bitflags! {
    #[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Hash)]
    pub struct States: u32 {
        const DISABLED = 1;
        const CHECKED = 1 << 1;
        const MIXED = 1 << 2;
        const SELECTED = 1 << 3;
        const EXPANDED = 1 << 4;
        const COLLAPSED = 1 << 5;
        const PRESSED = 1 << 6;
        const REQUIRED = 1 << 7;
        const READONLY = 1 << 8;
        const INVALID = 1 << 9;
        const FOCUSED = 1 << 10;
        const MODAL = 1 << 11;
        const BUSY = 1 << 12;
        const CURRENT = 1 << 13;
        /// Takes typed text: a text field, or the root of an editable region.
        const EDITABLE = 1 << 14;
        /// Not a control, but has a click listener, a pointer cursor of its own or `draggable`.
        const CLICKABLE = 1 << 15;
        /// Its content overflows and it can be scrolled.
        const SCROLLABLE = 1 << 16;
        /// A password, one-time-code or card field. Its value never leaves the page.
        const SECRET = 1 << 17;
        /// Laid out on lines of its own, so its text is set apart from its neighbours'.
        const BLOCK = 1 << 18;
        /// Keeps its white space.
        const PREFORMATTED = 1 << 19;
        /// Rendered, but transparent, in a box without room, or fixed off the screen.
        const UNSEEN = 1 << 20;
        const STRUCK = 1 << 21;
        const INSERTED = 1 << 22;
        const RAISED = 1 << 23;
        const LOWERED = 1 << 24;
    }
}

impl States {
    /// The ways of setting text that change what it means.
    pub const SETTING: Self = Self::STRUCK.union(Self::INSERTED).union(Self::RAISED).union(Self::LOWERED);
}

#[derive(Debug, Clone, Default, PartialEq)]
pub struct Node {
    pub id: NodeId,
    pub parent: Option<NodeId>,
    pub children: Vec<NodeId>,
    pub role: Role,
    /// The accessible name. For text, the text with white space collapsed but not trimmed.
    pub name: String,
    pub description: String,
    /// A field's value, or a list's chosen labels. A secret field that is not empty has `[REDACTED]`.
    pub value: Option<String>,
    pub states: States,
    /// Of a heading or tree item.
    pub level: Option<u8>,
    /// Lower case; empty for text.
    pub tag: String,
    /// Those that readers need, such as `id`, `type`, `placeholder`, `colspan`, and an absolute `href`
    /// or `src`. A document has `url`, and its title as its name. An unnamed control may have `icon`, and
    /// the input of a code editor or a terminal has `editor`.
    pub attributes: Vec<(String, String)>,
}

impl Node {
    pub fn attribute(&self, name: &str) -> Option<&str> {
        self.attributes.iter().find(|(key, _)| key == name).map(|(_, value)| value.as_str())
    }

    /// Such as `rows 1-24 of 10,000`, of a list or an editor that holds only a part.
    pub fn part(&self) -> Option<&str> {
        self.attribute("part")
    }

    pub fn is_interactive(&self) -> bool {
        self.role.is_control() || self.states.intersects(States::CLICKABLE | States::EDITABLE)
    }
}

#[derive(Debug, Clone, Default)]
pub struct Tree {
    nodes: FxHashMap<NodeId, Node>,
    root: Option<NodeId>,
    version: u64,
}

#[derive(Clone, Copy)]
enum Visit<'t> {
    Enter(&'t Node),
    Exit(&'t Node),
}

impl Tree {
    /// The top frame's document.
    pub fn root(&self) -> Option<&Node> {
        self.get(self.root?)
    }

    pub fn get(&self, id: NodeId) -> Option<&Node> {
        self.nodes.get(&id)
    }

    /// Rises with each change, so that readers can cache what they derive.
    pub fn version(&self) -> u64 {
        self.version
    }

    pub fn node_count(&self) -> usize {
        self.nodes.len()
    }

    pub fn children<'t>(&'t self, node: &'t Node) -> impl DoubleEndedIterator<Item = &'t Node> {
        node.children.iter().filter_map(|id| self.get(*id))
    }

    /// From the parent up to the root.
    pub fn ancestors<'t>(&'t self, node: &'t Node) -> impl Iterator<Item = &'t Node> {
        std::iter::successors(Some(node), |node| self.get(node.parent?)).skip(1)
    }

    /// `node` and everything below it, in document order.
    pub fn subtree<'t>(&'t self, node: &'t Node) -> impl Iterator<Item = &'t Node> {
        self.visits(node).filter_map(|visit| match visit {
            Visit::Enter(node) => Some(node),
            Visit::Exit(_) => None,
        })
    }

    /// It looks at a child only on reaching it, so a reader that stops early pays nothing for a long list.
    fn visits<'t>(&'t self, node: &'t Node) -> impl Iterator<Item = Visit<'t>> {
        let mut open = vec![(node, node.children.iter())];
        std::iter::once(Visit::Enter(node)).chain(std::iter::from_fn(move || {
            let (_, children) = open.last_mut()?;
            Some(match children.find_map(|id| self.get(*id)) {
                Some(child) => {
                    open.push((child, child.children.iter()));
                    Visit::Enter(child)
                }
                None => Visit::Exit(open.pop()?.0),
            })
        }))
    }

    /// Every node, in document order.
    pub fn iter(&self) -> impl Iterator<Item = &Node> {
        self.root().into_iter().flat_map(|root| self.subtree(root))
    }

    /// Several times as quick as `iter`.
    pub fn unordered(&self) -> impl Iterator<Item = &Node> {
        self.nodes.values()
    }

    /// Each node from `node` down, with whether a block begins or has ended just before it.
    pub fn runs<'t>(&'t self, node: &'t Node) -> impl Iterator<Item = (&'t Node, bool)> {
        let mut gap = false;
        self.visits(node).filter_map(move |visit| {
            let (Visit::Enter(next) | Visit::Exit(next)) = visit;
            gap |= next.states.contains(States::BLOCK);
            matches!(visit, Visit::Enter(_)).then(|| (next, std::mem::take(&mut gap)))
        })
    }

    /// Whether `next` would make one number of two, as raised cents would of `$4` and `99`.
    pub fn would_join(text: &str, next: char) -> bool {
        next.is_numeric() && text.ends_with(char::is_numeric)
    }

    /// The visible text below `node` on one line, cut at `max_chars`.
    pub fn text(&self, node: &Node, max_chars: usize) -> String {
        let mut text = String::new();
        let mut count = 0;
        let (mut gap, mut setting) = (false, States::empty());
        for (next, starts_block) in self.runs(node) {
            gap |= starts_block;
            for letter in next.name.chars().take_while(|_| next.role == Role::Text) {
                if letter.is_whitespace() {
                    gap = true;
                    continue;
                }
                let before = std::mem::replace(&mut setting, next.states & States::SETTING);
                gap |= before != setting && Self::would_join(&text, letter);
                let spaced = std::mem::take(&mut gap) && count > 0;
                count += 1 + usize::from(spaced);
                if count > max_chars {
                    return text;
                }
                text.extend(spaced.then_some(' '));
                text.push(letter);
            }
        }
        text
    }

    /// What a node is called: its name or, for an element that is only clickable, its text.
    pub fn label(&self, node: &Node) -> String {
        if node.name.is_empty() && node.states.contains(States::CLICKABLE) {
            self.text(node, 100)
        } else {
            node.name.trim().to_owned()
        }
    }

    pub fn set_root(&mut self, root: NodeId) {
        self.root = Some(root);
        self.version += 1;
    }

    /// Returns the node that it replaces.
    pub fn insert(&mut self, node: Node) -> Option<Node> {
        self.version += 1;
        self.nodes.insert(node.id, node)
    }

    pub fn remove(&mut self, id: NodeId) -> Option<Node> {
        self.version += 1;
        self.nodes.remove(&id)
    }
}
