//! A page pruned to what a reader needs: controls, structure and passages of text, in document order.
//! The outline, the list of changes and the search index are all made from these entries.

use std::ops::Range;

use wire::text::{one_line, same_words};

use super::entry::{Entry, Shape, is_marked_busy};
use super::prune;
use super::walk::{Step, Walk, breaks_line};
use super::wording::Wording;
use crate::model::{Node, Role, States, Tree};

/// The longest text that stands on the line of a row, a list item or an alert.
pub const RECORD_CHARS: usize = 300;
const RECORD_NODES: usize = 400;
/// The longest text that names an element that is only clickable.
const CLICKABLE_CHARS: usize = 100;
/// A wrapper with more entries than this is no longer one thing, such as a card or a row.
const GROUP_ENTRIES: usize = 12;

pub fn entries<'t>(tree: &'t Tree, roots: &[&'t Node]) -> Vec<Entry<'t>> {
    let mut builder = Builder { tree, entries: Vec::new(), open: Vec::new(), run: None };
    let mut walk = Walk::new(tree, roots);
    while let Some(step) = walk.next() {
        match step {
            Step::Enter(node) if node.role == Role::Text => {
                builder.text(node);
                walk.pass_over();
            }
            Step::Enter(node) => builder.enter(node),
            Step::Exit(_) => builder.exit(),
        }
    }
    builder.end_run();
    prune::prune(tree, builder.entries)
}

/// An element that the walk is inside.
#[derive(Clone, Copy)]
struct Open<'t> {
    node: &'t Node,
    first_entry: usize,
    container: Option<usize>,
    ends_run: bool,
    /// A label already says what the text here says.
    muted: bool,
    in_link: bool,
    /// The lines of a block of code are one passage.
    in_code: bool,
    /// An editor's value says all that its paragraphs, lists and headings do.
    in_editor: bool,
}

/// The passage that is being read.
#[derive(Default)]
struct Run {
    entry: usize,
    wording: Wording,
    /// Of its words so far.
    is_unseen: Option<bool>,
    /// The fewest elements that were open at any time since its first word.
    shallowest: Option<usize>,
    has_link: bool,
    has_own_words: bool,
}

struct Builder<'t> {
    tree: &'t Tree,
    entries: Vec<Entry<'t>>,
    open: Vec<Open<'t>>,
    run: Option<Run>,
}

impl<'t> Builder<'t> {
    fn push(&mut self, node: &'t Node, shape: Shape, label: String, container: Option<usize>) -> usize {
        let depth = self.open.len();
        self.entries.push(Entry {
            node,
            shape,
            label,
            container,
            parent: None,
            indent: 0,
            depth,
            group: 0..0,
        });
        self.entries.len() - 1
    }

    fn start_run(&mut self, node: &'t Node) -> usize {
        if let Some(run) = &self.run {
            return run.entry;
        }
        let container = self.open.last().and_then(|open| open.container);
        let entry = self.push(node, Shape::Passage, String::new(), container);
        self.run = Some(Run { entry, ..Run::default() });
        entry
    }

    fn end_run(&mut self) {
        let Some(run) = self.run.take() else { return };
        if let Some(entry) = self.entries.get_mut(run.entry) {
            let only_links = run.has_link && !run.has_own_words;
            entry.label = if only_links { String::new() } else { run.wording.finish() };
        }
    }

    fn text(&mut self, node: &'t Node) {
        let around = self.open.last().copied();
        let blank = node.name.trim().is_empty();
        let in_code = around.is_some_and(|open| open.in_code);
        let may_indent = in_code || node.states.contains(States::PREFORMATTED);
        if around.is_some_and(|open| open.muted) || (blank && self.run.is_none() && !may_indent) {
            return;
        }
        let is_unseen = node.states.contains(States::UNSEEN);
        if !blank && self.run.as_ref().is_some_and(|run| run.is_unseen == Some(!is_unseen)) {
            self.end_run();
        }
        let index = self.start_run(node);
        let (Some(run), Some(entry)) = (&mut self.run, self.entries.get_mut(index)) else { return };
        run.wording.add(node, in_code);
        if blank {
            return;
        }
        run.is_unseen = Some(is_unseen);
        if around.is_some_and(|open| open.in_link) {
            run.has_link = true;
        } else {
            run.has_own_words |= node.name.chars().any(char::is_alphanumeric);
        }
        let depth = *run.shallowest.get_or_insert(self.open.len());
        let owner = depth.checked_sub(1).and_then(|last| self.open.get(last)).map(|open| open.node);
        entry.node = owner.or_else(|| self.tree.get(node.parent?)).unwrap_or(node);
    }

    fn enter(&mut self, node: &'t Node) {
        let around = self.open.last().copied();
        let (muted, in_link) = around.map_or((false, false), |open| (open.muted, open.in_link));
        let mut container = around.and_then(|open| open.container);
        let (in_code, in_editor) = around.map_or((false, false), |open| (open.in_code, open.in_editor));
        let shown = classify(self.tree, node).filter(|_| !in_editor || node.is_interactive());
        let shape = shown.as_ref().map(|(shape, _)| *shape);
        let is_link = shape == Some(Shape::Control)
            && (node.role == Role::Link
                || !(node.role.is_control() || node.states.contains(States::EDITABLE)));
        let is_code_line = in_code && shape.is_none() && breaks_line(node);
        let flows =
            is_code_line || (!breaks_line(node) && (is_link || matches!(shape, None | Some(Shape::Figure))));
        match self.run.as_mut().filter(|_| is_code_line) {
            Some(run) if node.tag == "br" => run.wording.break_line(),
            Some(run) => run.wording.end_line(),
            None => {}
        }
        if !flows {
            self.end_run();
        } else if shape.is_some() && !muted && !in_link {
            container = Some(self.start_run(node));
        }
        let first_entry = self.entries.len();
        if let Some((shape, label)) = shown {
            container = Some(self.push(node, shape, label, container));
        }
        let says_its_text = !(matches!(shape, None | Some(Shape::Container)) || (is_link && flows));
        self.open.push(Open {
            node,
            first_entry,
            container,
            ends_run: !flows,
            muted: muted || says_its_text,
            in_link: in_link || is_link,
            in_code: in_code || node.role == Role::Code || node.tag == "pre",
            in_editor: in_editor || node.states.contains(States::EDITABLE),
        });
    }

    fn exit(&mut self) {
        let Some(closed) = self.open.pop() else { return };
        let began_inside_link =
            closed.in_link && self.run.as_ref().is_some_and(|run| run.entry > closed.first_entry);
        if closed.ends_run || began_inside_link {
            self.end_run();
        } else if let Some(run) = self.run.as_mut().filter(|_| breaks_line(closed.node)) {
            run.wording.end_line();
        }
        if let Some(shallowest) = self.run.as_mut().and_then(|run| run.shallowest.as_mut()) {
            *shallowest = self.open.len().min(*shallowest);
        }
        if self.run.is_none() && closed.node.role != Role::Document {
            self.group(closed.first_entry..self.entries.len());
        }
    }

    fn group(&mut self, range: Range<usize>) {
        let Some(members) = self.entries.get_mut(range.clone()) else { return };
        if members.len() > GROUP_ENTRIES {
            return;
        }
        let mut labelled = members.iter().filter(|entry| !entry.label.is_empty());
        let is_text = |entry: &Entry| !entry.node.role.is_control() || entry.node.role == Role::Link;
        let shown = members.iter().filter(|entry| entry.shape != Shape::Passage || !entry.label.is_empty());
        if shown.count() > 1 && labelled.any(is_text) {
            for member in members.iter_mut().filter(|member| member.group.is_empty()) {
                member.group = range.clone();
            }
        }
    }
}

/// The shape and label of an element that gets an entry.
pub fn classify(tree: &Tree, node: &Node) -> Option<(Shape, String)> {
    use Role::*;
    let name = || drawn_name(tree, node);
    let named = !node.name.trim().is_empty();
    let scrolls = node.states.contains(States::SCROLLABLE);
    let clickable = node.states.contains(States::CLICKABLE);
    Some(match node.role {
        Text | Document => return None,
        role if role.is_control() || node.states.contains(States::EDITABLE) => (Shape::Control, name()),
        _ if node.part().is_some() => (Shape::Container, name()),
        Heading => (Shape::Heading, if named { name() } else { tree.text(node, RECORD_CHARS) }),
        Row | ListItem | Alert | Status | Log | Tooltip | Timer => match record_text(tree, node) {
            Some(text) if !named || matches!(node.role, Row | Tooltip) => (Shape::Record, text),
            _ if node.role == Row => (Shape::Container, String::new()),
            _ => (Shape::Container, name()),
        },
        role if role.is_landmark() || role.is_dialog() => (Shape::Container, name()),
        Iframe if !named => (
            Shape::Container,
            tree.children(node).next().map(|inner| one_line(&inner.name)).unwrap_or_default(),
        ),
        Iframe | Table | Grid | TreeGrid | Tree | Menu | Menubar | TabList | TabPanel | Toolbar
        | RadioGroup | Article | List => (Shape::Container, name()),
        Group | Figure | Application if named => (Shape::Container, name()),
        ProgressBar | Meter => (Shape::Figure, name()),
        Image if named || clickable => (Shape::Figure, name()),
        _ if matches!(node.tag.as_str(), "canvas" | "video" | "audio") => (Shape::Figure, name()),
        _ if clickable && !scrolls => match record_text(tree, node) {
            Some(text) if text.chars().count() <= CLICKABLE_CHARS => {
                (Shape::Control, if named { name() } else { text })
            }
            _ => (Shape::Container, name()),
        },
        _ if scrolls || is_marked_busy(node) => (Shape::Container, name()),
        Generic if named && node.children.is_empty() => (Shape::Figure, name()),
        _ => return None,
    })
}

/// The name, with marks if it is text that is struck out or the like. The drawn text if it has no other.
fn drawn_name(tree: &Tree, node: &Node) -> String {
    let name = one_line(&node.name);
    let is_labelled_by_text = node.role == Role::Heading || (node.role.is_control() && node.value.is_none());
    let is_set = |inner: &Node| inner.role == Role::Text && inner.states.intersects(States::SETTING);
    if !is_labelled_by_text || !(name.is_empty() || tree.subtree(node).take(RECORD_NODES).any(is_set)) {
        return name;
    }
    record_text(tree, node).filter(|text| name.is_empty() || same_words(text, &name)).unwrap_or(name)
}

/// All the text of an element that is small and flat enough for one line, with `|` between cells.
pub fn record_text(tree: &Tree, node: &Node) -> Option<String> {
    use Role::*;
    let mut wording = Wording::default();
    let mut cells = 0;
    let children: Vec<&Node> = tree.children(node).take(RECORD_NODES).collect();
    let mut walk = Walk::new(tree, &children);
    let mut steps = 0;
    let is_faded = |inner: &Node| {
        (inner.states - node.states).contains(States::UNSEEN)
            && !tree.subtree(inner).take(12).any(Node::is_interactive)
    };
    let mut controls = Vec::new();
    while let Some(step) = walk.next() {
        steps += 1;
        if steps >= RECORD_NODES || wording.len() > 8 * RECORD_CHARS {
            return None;
        }
        let inner = match step {
            Step::Enter(inner) => match inner.role {
                Row | ListItem | Heading | Iframe | Dialog | AlertDialog => return None,
                Cell | GridCell | ColumnHeader | RowHeader => {
                    if cells > 0 {
                        wording.bar();
                    }
                    cells += 1;
                    continue;
                }
                _ if controls.is_empty() && is_faded(inner) => {
                    walk.pass_over();
                    continue;
                }
                // Their own lines give their values and options.
                Combobox | Listbox | Textbox => {
                    walk.pass_over();
                    continue;
                }
                Text => {
                    wording.add(inner, false);
                    continue;
                }
                _ => {
                    controls.extend(inner.is_interactive().then_some(inner.id));
                    inner
                }
            },
            Step::Exit(inner) => {
                controls.pop_if(|control| *control == inner.id);
                inner
            }
        };
        if breaks_line(inner) || inner.role == Button {
            wording.gap();
        }
    }
    let text = wording.finish();
    let text = if cells > 1 { text.trim_matches([' ', '|']) } else { &text };
    (text.chars().count() <= RECORD_CHARS).then(|| text.to_owned())
}
