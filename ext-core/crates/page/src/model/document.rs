//! One document's part of the model: turns its facts into tree nodes, and works out which of those a
//! capture may have altered.

use rustc_hash::{FxHashMap, FxHashSet};
use wire::redact;

use super::capture::{self, CaptureError, Touched};
use super::dom::{Dom, DomNode, Facts, Flags, Key, ROOT};
use super::html_roles::role_of;
use super::{Node, NodeId, Role, States, generated, icons, muted, names, states, values, windows};

/// The attributes that readers of the tree get.
#[rustfmt::skip]
const KEPT: &[&str] = &[
    "accept", "aria-busy", "aria-colindex", "aria-colspan", "aria-controls", "aria-haspopup", "aria-live",
    "aria-multiselectable", "aria-owns", "aria-rowindex", "aria-rowspan", "autocomplete", "class", "colspan",
    "data-testid", "href", "id", "lang", "name", "placeholder", "rowspan", "reversed", "src", "start", ":modal",
    ":message", ":number", ":tools", "rel", "type", "url",
];
/// The attributes on which the roles, states or presence of descendants depend.
const INHERITED: &[&str] =
    &["role", ":role", "aria-hidden", "aria-disabled", "inert", "open", "href", "for", ":before", ":after"];

/// Addresses lose their credentials here, so that no view can show them.
fn shown(key: &str, value: &str) -> String {
    if matches!(key, "href" | "src" | "url") { redact::url(value).into_owned() } else { value.to_owned() }
}

/// The work that a capture leaves for the tree. The nodes named may be hidden or gone.
#[derive(Debug, Default)]
pub(super) struct Stale {
    /// To be built again with all below them.
    pub subtrees: Vec<u32>,
    pub child_lists: FxHashSet<u32>,
    pub nodes: FxHashSet<u32>,
}

#[derive(Debug, Default)]
pub(super) struct Document {
    pub dom: Dom,
    next_capture: u32,
    /// The nodes whose names looked up each key, and the reverse.
    watchers: FxHashMap<Key, FxHashSet<u32>>,
    watched: FxHashMap<u32, Vec<Key>>,
}

impl Document {
    pub fn apply(&mut self, capture: &str) -> Result<Stale, CaptureError> {
        let (focus, modal) = (self.dom.focus, self.dom.modal);
        let touched = capture::decode(&mut self.dom, &mut self.next_capture, capture)?;
        if touched.restarted {
            (self.watchers, self.watched) = Default::default();
            return Ok(Stale { subtrees: vec![ROOT], ..Stale::default() });
        }
        let mut stale = self.stale_after(&touched);
        touched.removed.iter().for_each(|id| self.watch(*id, Vec::new()));
        if focus != self.dom.focus {
            stale.nodes.extend([focus, self.dom.focus]);
        }
        if modal != self.dom.modal || touched.created.contains(&modal) {
            stale.subtrees = vec![ROOT];
        }
        Ok(stale)
    }

    fn stale_after(&self, touched: &Touched) -> Stale {
        let dom = &self.dom;
        let mut stale = Stale::default();
        let mut keys: Vec<Key> = touched.keys.iter().cloned().collect();
        keys.extend(touched.removed.iter().chain(&touched.created).map(|id| Key::Node(*id)));
        let mut sources = touched.relisted.clone();
        for parent in touched.relisted.iter().filter_map(|id| dom.get(*id)) {
            stale.child_lists.insert(self.shown_from(parent));
            // Whether a cell heads its row depends on the row's other cells.
            let is_whole = parent.tag() == "tr" || generated::has_any(parent);
            let renewed = |id: &&u32| touched.created.contains(id) || is_whole;
            stale.nodes.extend(generated::has_any(parent).then_some(parent.id));
            for child in parent.children.iter().filter(renewed).filter_map(|id| dom.get(*id)) {
                stale.subtrees.extend(self.shown(vec![child]).map(|node| node.id));
            }
        }
        for (node, before) in touched.changed.iter().filter_map(|(id, facts)| Some((dom.get(*id)?, facts))) {
            sources.push(node.id);
            stale.nodes.insert(node.id);
            let inherited = alters_descendants(before, &node.facts);
            if inherited {
                stale.subtrees.extend(self.shown(vec![node]).map(|node| node.id));
                // A hidden label names differently, wherever the field that it names may be.
                keys.extend(dom.descendants(node).flat_map(keys_of));
            }
            if inherited || before.flags != node.facts.flags || is_blank(before) != is_blank(&node.facts) {
                stale.child_lists.extend(dom.parent(node).map(|parent| self.shown_from(parent)));
                // White space shows at the edges of an inline element, and not at those of a block.
                stale.child_lists.insert(node.id);
            }
        }
        let mut seen = FxHashSet::default();
        for source in sources {
            let mut next = dom.get(source);
            while let Some(node) = next.filter(|node| seen.insert(node.id)) {
                keys.extend(keys_of(node));
                if depends_on_content(dom, node) {
                    stale.nodes.insert(node.id);
                }
                next = dom.parent(node);
                // Whether a part that is hidden from screen readers is shown depends on what it says.
                stale
                    .child_lists
                    .extend(next.filter(|_| node.is_muted()).map(|parent| self.shown_from(parent)));
                if muted::compares_children(dom, node) {
                    stale.child_lists.insert(self.shown_from(node));
                }
            }
        }
        stale.nodes.extend(keys.iter().filter_map(|key| self.watchers.get(key)).flatten());
        stale
    }

    /// The nearest of `node` and its ancestors that `visibility` does not hide.
    fn shown_from(&self, node: &DomNode) -> u32 {
        let mut line = std::iter::once(node).chain(self.dom.ancestors(node));
        line.find(|node| !node.is(Flags::INVISIBLE)).map_or(ROOT, |node| node.id)
    }

    /// What shows of the nodes on `stack`, last first: an invisible one gives way to its children.
    fn shown<'d>(&'d self, mut stack: Vec<&'d DomNode>) -> impl Iterator<Item = &'d DomNode> {
        std::iter::from_fn(move || {
            loop {
                let node = stack.pop()?;
                if muted::is_left_out(&self.dom, node) {
                    continue;
                }
                if !node.is(Flags::INVISIBLE) {
                    return Some(node);
                }
                stack.extend(self.dom.children(node).rev());
            }
        })
    }

    /// A node's children in the tree. A modal dialog is its document's only child.
    pub fn children(&self, local: u32) -> Option<Vec<u32>> {
        let node = self.dom.get(local).filter(|node| !node.is(Flags::INVISIBLE))?;
        if let Some(modal) = self.dom.get(self.dom.modal).filter(|modal| local == ROOT && modal.id != ROOT) {
            return Some(self.shown(vec![modal]).map(|node| node.id).collect());
        }
        let shown = self.shown(self.dom.children(node).rev().collect());
        let mut shown = shown.filter(|child| child.id != self.dom.modal).peekable();
        let mut children = Vec::new();
        let mut at_line_start = node.is(Flags::BLOCK);
        while let Some(child) = shown.next() {
            let at_line_end = shown.peek().map_or(node.is(Flags::BLOCK), |next| next.is(Flags::BLOCK));
            if !(is_blank(&child.facts) && (at_line_start || at_line_end)) {
                children.push(child.id);
                at_line_start = child.is(Flags::BLOCK);
            }
        }
        Some(children)
    }

    /// The tree's node for `id`, without its parent and children.
    pub fn describe(&mut self, id: NodeId) -> Option<Node> {
        let dom = &self.dom;
        let source = dom.get(id.local)?;
        let role = role_of(dom, source);
        let mut node = Node { id, role, states: states::states_of(dom, source, role), ..Node::default() };
        if role == Role::Text {
            let text = &source.facts.text;
            let own =
                if source.is(Flags::PREFORMATTED) { text.to_string() } else { icons::without_glyphs(text) };
            node.name = generated::around(dom, source, own);
            return Some(node);
        }
        if let Some(name) =
            generated::alone(source).filter(|_| role == Role::Generic && !node.is_interactive())
        {
            return Some(Node { role: Role::Text, name, ..node });
        }
        let mut naming = names::name(dom, source, role);
        // Whether a label is clickable depends on its field.
        naming.keys.extend(source.attribute("for").map(|field| source.facts.id_key(field)));
        (node.name, node.description) = (naming.name, naming.description);
        node.value = values::value_of(dom, source, role);
        node.level = states::level_of(dom, source, role);
        node.tag = source.tag().to_owned();
        let kept = source.facts.attributes.iter().filter(|(key, _)| KEPT.contains(&&**key));
        node.attributes = kept.map(|(key, value)| (key.to_string(), shown(key, value))).collect();
        let is_unnamed = node.is_interactive() && !node.name.contains(char::is_alphanumeric);
        let wants_icon = is_unnamed && node.value.is_none() && !node.states.contains(States::EDITABLE);
        let derived = [
            ("icon", wants_icon.then(|| icons::icon_in(dom, source)).flatten()),
            ("editor", source.attribute(":editor").map(str::to_owned)),
            ("part", windows::window_of(dom, source, role)),
        ];
        node.attributes
            .extend(derived.into_iter().filter_map(|(key, value)| value.map(|it| (key.to_owned(), it))));
        node.attributes.shrink_to_fit();
        self.watch(id.local, naming.keys);
        Some(node)
    }

    fn watch(&mut self, watcher: u32, keys: Vec<Key>) {
        for key in self.watched.remove(&watcher).unwrap_or_default() {
            if self.watchers.get_mut(&key).is_some_and(|rest| rest.remove(&watcher) && rest.is_empty()) {
                self.watchers.remove(&key);
            }
        }
        for key in &keys {
            self.watchers.entry(key.clone()).or_default().insert(watcher);
        }
        if !keys.is_empty() {
            self.watched.insert(watcher, keys);
        }
    }
}

fn keys_of(node: &DomNode) -> impl Iterator<Item = Key> {
    node.facts.keys().chain([Key::Node(node.id)])
}

/// White space that shows only between two runs of text.
fn is_blank(facts: &Facts) -> bool {
    facts.tag.is_empty() && !facts.flags.contains(Flags::PREFORMATTED) && facts.text.trim_ascii().is_empty()
}

fn alters_descendants(before: &Facts, now: &Facts) -> bool {
    let differs = |name: &&str| before.attribute(name) != now.attribute(name);
    (before.flags ^ now.flags).intersects(Flags::UNRENDERED | Flags::INVISIBLE)
        || INHERITED.iter().any(differs)
        // A role such as `region` or `none` holds only with, or without, certain other attributes.
        || (now.attribute("role").is_some() && before.attributes.len() != now.attributes.len())
}

fn depends_on_content(dom: &Dom, node: &DomNode) -> bool {
    let role = role_of(dom, node);
    names::is_named_by_content(role)
        || role.is_control()
        || names::naming_child(node).is_some()
        || values::is_valued_by_content(role)
        || states::may_be_clickable(node)
        || windows::may_be_window(node, role)
        || node.is(Flags::EDITING_HOST)
        || node.has(":skeleton")
        || node.tag() == "select"
}
