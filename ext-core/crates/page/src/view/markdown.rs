//! A page's content as Markdown, without refs.

use rustc_hash::FxHashSet;
use wire::text::one_line;

use super::code::{code_in, fenced};
use super::links::{address, destination, is_machinery, is_permalink};
use super::numbering::Numbering;
use super::table::Table;
use super::walk::{Step, Walk, breaks_line, heading_level};
use super::wording::switch_marks;
use crate::model::{Node, NodeId, Role, States, Tree};

/// With more text than this before it, a page's main content is moved to the front.
const PREAMBLE_CHARS: usize = 400;
/// Deeper lists and quotations are indented no further.
const MAX_PREFIXES: usize = 12;

#[derive(Clone, Copy, PartialEq)]
enum Style {
    Blocks,
    /// On one line, for a table's cell.
    Inline,
    /// On one line and without markup.
    Plain,
}

pub fn markdown(tree: &Tree, roots: &[&Node]) -> String {
    document(Writer::new(tree, Style::Blocks), roots)
}

/// As `markdown`, with each link as its bare text.
pub fn prose(tree: &Tree, roots: &[&Node]) -> String {
    document(Writer { marks_links: false, ..Writer::new(tree, Style::Blocks) }, roots)
}

/// As `prose`, of these texts alone.
pub fn article(tree: &Tree, texts: &[NodeId]) -> String {
    let mut kept = FxHashSet::default();
    for text in texts.iter().filter_map(|id| tree.get(*id)) {
        for node in std::iter::once(text).chain(tree.ancestors(text)) {
            if !kept.insert(node.id) {
                break;
            }
        }
    }
    let only_child = |node: &&Node| {
        let mut children = tree.children(node).filter(|it| kept.contains(&it.id));
        children
            .next()
            .filter(|it| children.next().is_none() && it.role != Role::Text && node.tag != "pre")
            .and_then(|it| tree.get(it.id))
    };
    let Some(root) = std::iter::successors(tree.root(), only_child).last() else { return String::new() };
    let mut writer =
        Writer { marks_links: false, kept_nodes: Some(kept), ..Writer::new(tree, Style::Blocks) };
    writer.write(&[root], None);
    writer.text
}

fn document<'t>(mut writer: Writer<'t>, roots: &[&'t Node]) -> String {
    let tree = writer.tree;
    if let [root] = roots
        && let Some(main) = buried_main(tree, root)
    {
        writer.write(&[main], None);
        writer.block("---");
        writer.write(roots, Some(main.id));
    } else {
        writer.write(roots, None);
    }
    writer.text
}

pub fn inline_markdown(tree: &Tree, node: &Node) -> String {
    inline(tree, node, Style::Inline)
}

pub fn inline_text(tree: &Tree, node: &Node) -> String {
    inline(tree, node, Style::Plain)
}

fn inline(tree: &Tree, node: &Node, style: Style) -> String {
    let mut writer = Writer::new(tree, style);
    writer.write(&[node], None);
    writer.text
}

/// The main content of a whole page, if menus would otherwise fill the first reply.
fn buried_main<'t>(tree: &'t Tree, root: &'t Node) -> Option<&'t Node> {
    let mut preamble = 0;
    let main = tree.subtree(root).take_while(|_| root.parent.is_none()).find(|node| {
        preamble += if node.role == Role::Text { node.name.len() } else { address(node).map_or(0, str::len) };
        node.role == Role::Main
    })?;
    (preamble > PREAMBLE_CHARS).then_some(main)
}

struct Writer<'t> {
    tree: &'t Tree,
    style: Style,
    text: String,
    /// What is owed before the next word. Nothing is written for an element without words.
    breaks: usize,
    space: bool,
    /// White space that the page keeps, in place of `space`.
    kept: String,
    /// How the last word was set, and how the next is.
    setting: (States, States),
    line_marks: String,
    word_marks: String,
    /// What each line inside the open list items and quotations starts with.
    prefixes: Vec<String>,
    /// How many of the prefixes `line_marks` stands in for.
    new_prefixes: usize,
    /// For each open list, the number of its next item if it is numbered.
    lists: Vec<Option<Numbering>>,
    /// Open elements that keep their content on one line, with the text's length when they opened.
    spans: Vec<(NodeId, usize)>,
    page_url: &'t str,
    marks_links: bool,
    /// With none, all is written.
    kept_nodes: Option<FxHashSet<NodeId>>,
}

impl<'t> Writer<'t> {
    fn new(tree: &'t Tree, style: Style) -> Self {
        let url = tree.root().and_then(|root| root.attribute("url")).unwrap_or_default();
        Self {
            tree,
            style,
            text: String::new(),
            breaks: 0,
            space: false,
            kept: String::new(),
            setting: Default::default(),
            line_marks: String::new(),
            word_marks: String::new(),
            prefixes: Vec::new(),
            new_prefixes: 0,
            lists: Vec::new(),
            spans: Vec::new(),
            page_url: url.split('#').next().unwrap_or(url),
            marks_links: true,
            kept_nodes: None,
        }
    }

    fn write(&mut self, roots: &[&'t Node], except: Option<NodeId>) {
        let mut walk = Walk::new(self.tree, roots);
        while let Some(step) = walk.next() {
            match step {
                Step::Enter(node)
                    if Some(node.id) == except || self.leaves_out(node) || self.write_whole(node) =>
                {
                    walk.pass_over()
                }
                Step::Enter(node) => self.enter(node),
                Step::Exit(node) => self.exit(node),
            }
        }
        self.end_marks();
    }

    fn leaves_out(&mut self, node: &Node) -> bool {
        let is_spacing = node.tag == "br" || (node.role == Role::Text && node.name.trim().is_empty());
        let is_out = self.kept_nodes.as_ref().is_some_and(|kept| !is_spacing && !kept.contains(&node.id));
        if is_out {
            self.separate(node);
        }
        is_out
    }

    fn end_marks(&mut self) {
        self.text += &switch_marks(std::mem::take(&mut self.setting.0), States::empty()).0;
    }

    fn in_blocks(&self) -> bool {
        self.style == Style::Blocks && self.spans.is_empty()
    }

    fn line_break(&mut self, count: usize) {
        if self.in_blocks() {
            self.kept.clear();
            self.breaks = self.breaks.max(if self.lists.is_empty() { count } else { 1 });
        } else {
            self.space = true;
        }
    }

    fn put(&mut self, word: &str) {
        if self.breaks > 0 || !self.word_marks.is_empty() {
            self.end_marks();
        }
        let (end, start) = switch_marks(self.setting.0, self.setting.1);
        self.text += &end;
        if self.breaks > 0 || self.text.is_empty() {
            let breaks = if self.text.is_empty() { 0 } else { self.breaks };
            self.kept.drain(..self.kept.rfind('\n').map_or(0, |at| at + 1));
            self.text.extend(std::iter::repeat_n('\n', breaks));
            let standing = self.prefixes.len().saturating_sub(self.new_prefixes).min(MAX_PREFIXES);
            self.text.extend(self.prefixes.iter().take(standing).map(String::as_str));
        } else if self.space && self.kept.is_empty() {
            self.text.push(' ');
        }
        (self.breaks, self.space, self.new_prefixes, self.setting.0) = (0, false, 0, self.setting.1);
        for owed in [&mut self.line_marks, &mut self.kept, &mut self.word_marks] {
            self.text += &std::mem::take(owed);
        }
        self.text.extend([&start, word]);
    }

    fn write_text(&mut self, node: &Node) {
        self.setting.1 = node.states & States::SETTING;
        if node.states.contains(States::PREFORMATTED) {
            for piece in node.name.split_inclusive(char::is_whitespace) {
                let word = piece.trim_end();
                self.words(word);
                piece[word.len()..].chars().for_each(|space| self.keep(space));
            }
        } else {
            self.words(&node.name);
        }
        self.setting.1 = States::empty();
    }

    fn keep(&mut self, space: char) {
        match space {
            '\n' if self.in_blocks() => {
                self.kept.clear();
                self.breaks = (self.breaks + 1).min(2);
            }
            '\n' if self.style == Style::Blocks => self.space = true,
            '\n' | '\t' => self.kept.push(space),
            _ => self.kept.push(' '),
        }
    }

    fn words(&mut self, text: &str) {
        for (index, word) in text.split(char::is_whitespace).enumerate() {
            self.space |= index > 0;
            let in_link = self.style != Style::Plain
                && self.innermost_span().is_some_and(|span| span.role == Role::Link);
            if in_link && word.contains(['[', ']']) {
                self.put(&word.replace('[', "\\[").replace(']', "\\]"));
            } else if !word.is_empty() {
                self.put(word);
            }
        }
    }

    fn innermost_span(&self) -> Option<&'t Node> {
        self.tree.get(self.spans.last()?.0)
    }

    /// Lines that are written as they are.
    fn block(&mut self, lines: &str) {
        self.line_break(2);
        for line in lines.lines() {
            self.put(line);
            self.breaks = 1;
        }
        self.line_break(2);
    }

    /// Writes a node whose children are not walked, and tells whether it is one.
    fn write_whole(&mut self, node: &'t Node) -> bool {
        if node.role == Role::Text {
            self.write_text(node);
        } else if node.tag == "br" && node.states.contains(States::PREFORMATTED) {
            self.keep('\n');
        } else if let Some(code) = self.in_blocks().then(|| code_in(self.tree, node)).flatten() {
            if node.value.is_some() && !node.name.is_empty() && !self.ends_with_label(node) {
                self.block(&format!("{}:", one_line(&node.name)));
            }
            self.write_part(node);
            if !code.trim().is_empty() {
                self.block(&fenced(&code));
            }
        } else if let Some(value) = field_value(node) {
            self.space = true;
            self.words(&match self.style {
                Style::Plain => value,
                _ if is_toggle(node) || node.name.is_empty() || self.ends_with_label(node) => {
                    format!("[{value}]")
                }
                _ => format!("[{}: {value}]", node.name),
            });
            self.space = true;
            return !is_toggle(node) || node.children.is_empty();
        } else if node.role == Role::Image {
            let bare = self.style == Style::Plain || !self.spans.is_empty();
            if !node.name.trim().is_empty() {
                self.words(&if bare {
                    format!(" {} ", node.name)
                } else {
                    format!("![{}]", one_line(&node.name))
                });
            }
        } else if self.in_blocks() && Table::is_table(node) && !is_layout(self.tree, node) {
            let table = Table::read(self.tree, node);
            if table.column_count() < 2 {
                return false;
            }
            for caption in self.tree.children(node).filter(|child| child.role == Role::Caption) {
                self.block(&inline_markdown(self.tree, caption));
            }
            self.write_part(node);
            self.block(&table.piped(if self.marks_links { inline_markdown } else { inline_text }));
        } else {
            return false;
        }
        true
    }

    fn ends_with_label(&self, field: &Node) -> bool {
        self.text.trim_end_matches([' ', ':', '*']).ends_with(field.name.trim_end_matches([' ', ':', '*']))
    }

    fn write_part(&mut self, node: &Node) {
        let groups = self.tree.children(node).filter(|_| Table::is_table(node));
        let part = node.part().or_else(|| groups.into_iter().find_map(Node::part));
        if let Some(part) = part.filter(|_| self.in_blocks()) {
            self.block(&format!("({part})"));
        }
    }

    fn enter(&mut self, node: &'t Node) {
        self.write_part(node);
        self.separate(node);
        match node.role {
            Role::List if self.in_blocks() => self.lists.push(Numbering::of(self.tree, node)),
            Role::ListItem if self.in_blocks() => {
                let mark = match self.lists.last_mut() {
                    Some(Some(numbering)) => format!("{}. ", numbering.mark(node)),
                    _ => "- ".to_owned(),
                };
                self.open_prefix(&mark, " ".repeat(mark.len()));
            }
            Role::Blockquote if self.in_blocks() => self.open_prefix("> ", "> ".to_owned()),
            _ => {
                if let Some(mark) = self.opening_mark(node) {
                    self.word_marks += &mark;
                    self.spans.push((node.id, self.text.len()));
                }
            }
        }
    }

    fn opening_mark(&self, node: &Node) -> Option<String> {
        let within = self.innermost_span().map(|span| span.role);
        match node.role {
            _ if self.style == Style::Plain || within == Some(Role::Code) => None,
            Role::Heading if self.in_blocks() => {
                Some("#".repeat(heading_level(node).clamp(1, 6).into()) + " ")
            }
            Role::Link if is_permalink(self.tree, node) || is_machinery(node, self.page_url) => None,
            Role::Link if self.marks_links && address(node).is_some() && within != Some(Role::Link) => {
                Some("[".to_owned())
            }
            Role::Code
                if !(self.marks_links && self.tree.subtree(node).any(|inner| inner.role == Role::Link)) =>
            {
                Some("`".to_owned())
            }
            _ => None,
        }
    }

    fn open_prefix(&mut self, mark: &str, prefix: String) {
        self.line_marks += mark;
        self.prefixes.push(prefix);
        self.new_prefixes += 1;
    }

    fn exit(&mut self, node: &'t Node) {
        let is_unwritten = |writer: &Self| writer.spans.last() == Some(&(node.id, writer.text.len()));
        // An icon that is a link or a button has only its name to show.
        let is_icon =
            node.role == Role::Button && self.tree.text(node, 1).is_empty() && node.children.is_empty();
        let is_bare_link = !self.marks_links && node.children.is_empty();
        if is_icon || (node.role == Role::Link && (is_bare_link || is_unwritten(self))) {
            self.words(&node.name);
        }
        if is_unwritten(self) {
            self.spans.pop();
            let mark = self.opening_mark(node).unwrap_or_default();
            self.word_marks.truncate(self.word_marks.len().saturating_sub(mark.len()));
        } else if self.spans.pop_if(|(span, _)| *span == node.id).is_some() {
            self.end_marks();
            if let Some(url) = address(node) {
                let fragment = url.strip_prefix(self.page_url).filter(|rest| rest.starts_with('#'));
                self.text += &format!("]({})", destination(fragment.unwrap_or(url)));
            }
            self.text.extend((node.role == Role::Code).then_some('`'));
        } else if self.in_blocks() && node.role == Role::List {
            self.lists.pop();
        } else if self.in_blocks() && matches!(node.role, Role::ListItem | Role::Blockquote) {
            let width = self.prefixes.pop().map_or(0, |prefix| prefix.len());
            if self.new_prefixes > 0 {
                self.new_prefixes -= 1;
                self.line_marks.truncate(self.line_marks.len().saturating_sub(width));
            }
        }
        self.separate(node);
    }

    fn separate(&mut self, node: &Node) {
        use Role::*;
        match node.role {
            Paragraph | Heading | List | Blockquote | Table | Separator => self.line_break(2),
            ListItem | Row => self.line_break(1),
            Cell | GridCell | ColumnHeader | RowHeader => self.space = true,
            _ if breaks_line(node)
                && self.style != Style::Blocks
                && node.states.contains(States::PREFORMATTED) =>
            {
                self.kept.extend((!self.kept.ends_with('\n')).then_some('\n'));
            }
            _ if breaks_line(node) => self.line_break(1),
            Button | Tab => self.space = true,
            _ => {}
        }
    }
}

fn is_toggle(node: &Node) -> bool {
    matches!(node.role, Role::Checkbox | Role::Radio | Role::Switch)
}

fn field_value(node: &Node) -> Option<String> {
    if is_toggle(node) {
        return Some(if node.states.contains(States::CHECKED) { "x" } else { " " }.to_owned());
    }
    // An editor's content is written as the document that it is.
    let is_native = matches!(node.tag.as_str(), "input" | "textarea" | "select");
    let shows_value =
        (is_native && node.role != Role::Button) || (node.value.is_some() && node.children.is_empty());
    shows_value.then(|| node.value.clone().unwrap_or_default())
}

/// A table that arranges a page and holds no data.
fn is_layout(tree: &Tree, table: &Node) -> bool {
    let inner = || tree.subtree(table).skip(1);
    inner().any(Table::is_table)
        || (!inner().any(|node| node.role == Role::ColumnHeader)
            && inner().any(|node| node.role == Role::Heading || node.tag == "pre"))
}
