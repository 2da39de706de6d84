//! A field's value, as a person would read it.

use wire::redact::REDACTED;

use super::Role;
use super::dom::{Dom, DomNode, Flags};
use super::icons::without_glyphs;

/// A value that is made of content is drawn from at most this many nodes.
const MAX_NODES: usize = 5000;
/// An editor may hold all the nodes that a document can.
const MAX_EDITOR_NODES: usize = 1_200_000;

pub(super) fn value_of(dom: &Dom, node: &DomNode, role: Role) -> Option<String> {
    if node.is(Flags::SECRET) {
        return Some(if node.filled(":value").is_some() { REDACTED } else { "" }.to_owned());
    }
    if is_range(role) {
        let value = ["aria-valuetext", "aria-valuenow", ":value"].iter().find_map(|key| node.attribute(key));
        return value.map(str::to_owned);
    }
    if let Some(value) = node.attribute(":value") {
        return Some(value.to_owned());
    }
    if node.tag() == "select" || role == Role::Listbox {
        let chosen = dom.descendants(node).take(MAX_NODES).filter(|option| is_selected(option));
        let label =
            |option: &DomNode| option.filled("label").map_or_else(|| text(dom, option), str::to_owned);
        return Some(chosen.map(label).collect::<Vec<_>>().join(", "));
    }
    (is_valued_by_content(role) || node.is(Flags::EDITING_HOST)).then(|| text(dom, node))
}

pub(super) fn is_valued_by_content(role: Role) -> bool {
    matches!(role, Role::Combobox | Role::Listbox | Role::Searchbox | Role::Textbox)
}

pub(super) fn is_selected(node: &DomNode) -> bool {
    if node.tag() == "option" { node.is(Flags::CHECKED) } else { node.says("aria-selected", "true") }
}

fn is_range(role: Role) -> bool {
    matches!(role, Role::Meter | Role::ProgressBar | Role::Scrollbar | Role::Slider | Role::SpinButton)
}

/// The visible text, with a line for each block. A list of choices is not part of it.
fn text(dom: &Dom, node: &DomNode) -> String {
    let is_editor = node.is(Flags::EDITING_HOST);
    let most = if is_editor { MAX_EDITOR_NODES } else { MAX_NODES };
    let mut lines = Lines::default();
    // `None` marks the end of a block.
    let mut stack: Vec<_> = dom.children(node).take(most).map(Some).collect();
    stack.reverse();
    for _ in 0..most {
        match stack.pop() {
            None => break,
            Some(None) => lines.end_block(),
            Some(Some(next)) if next.hides_subtree() || next.says("role", "listbox") => {}
            Some(Some(next)) if next.tag() == "br" => lines.end_line(),
            Some(Some(next)) => {
                if next.is(Flags::BLOCK) {
                    lines.end_block();
                    stack.push(None);
                }
                // Chat boxes draw an emoji as a picture.
                let emoji =
                    next.attribute("alt").filter(|alt| is_editor && !alt.contains(char::is_alphanumeric));
                if !next.is(Flags::INVISIBLE) {
                    lines.add(emoji.unwrap_or(&next.facts.text), next.is(Flags::PREFORMATTED));
                }
                stack.extend(dom.children(next).rev().map(Some));
            }
        }
    }
    lines.end_block();
    lines.text.pop();
    if is_editor { lines.text } else { without_glyphs(&lines.text).trim().to_owned() }
}

/// Lines as a browser lays them out: a `br` at the end of a block adds none, and makes an empty block one.
#[derive(Default)]
struct Lines {
    text: String,
    has_open_line: bool,
    /// A collapsible space, which shows only between two words of a line.
    owes_space: bool,
}

impl Lines {
    fn add(&mut self, text: &str, is_verbatim: bool) {
        for letter in text.chars() {
            match letter {
                '\n' => self.end_line(),
                ' ' if !is_verbatim => self.owes_space = self.has_open_line,
                // Editors hold an empty line open with these.
                '\u{feff}' | '\u{200b}' => self.has_open_line = true,
                _ => {
                    self.text.extend(std::mem::take(&mut self.owes_space).then_some(' '));
                    self.text.push(if letter == '\u{a0}' { ' ' } else { letter });
                    self.has_open_line = true;
                }
            }
        }
    }

    fn end_line(&mut self) {
        self.text.push('\n');
        (self.has_open_line, self.owes_space) = (false, false);
    }

    fn end_block(&mut self) {
        if self.has_open_line {
            self.end_line();
        }
    }
}
