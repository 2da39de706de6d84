//! Accessible names and descriptions, by accname and HTML-AAM as Chromium applies them.

use super::Role;
use super::dom::{Dom, DomNode, Flags, Key};
use super::html_roles::{is_focusable, is_presentational, role_of};
use super::icons::without_glyphs;
use super::values::value_of;

/// A name is drawn from at most this many nodes, which also bounds the recursion.
const MAX_NODES: usize = 100;
/// Plain wrappers do not count as nodes, so they have a bound of their own.
const MAX_STEPS: usize = 1000;
const MAX_DEPTH: usize = 64;
const MAX_CHARS: usize = 2000;

#[derive(Default)]
pub(super) struct Naming {
    pub name: String,
    pub description: String,
    /// What was looked up on the way. When one of these changes, the name may.
    pub keys: Vec<Key>,
}

pub(super) fn name(dom: &Dom, node: &DomNode, role: Role) -> Naming {
    let mut namer = Namer { dom, subject: node.id, visited: Vec::new(), steps: 0, keys: Vec::new() };
    let name = tidy(&namer.alternative(node, role, Walk::default()).text);
    namer.visited.clear();
    let description = namer
        .referenced(node, "aria-describedby", Walk::default())
        .or_else(|| node.filled("aria-description").or_else(|| node.filled("title")).map(str::to_owned))
        .map(|text| tidy(&text))
        .filter(|text| *text != name)
        .unwrap_or_default();
    Naming { name, description, keys: namer.keys }
}

pub(super) fn is_named_by_content(role: Role) -> bool {
    use Role::*;
    matches!(
        role,
        Button
            | Cell
            | Checkbox
            | ColumnHeader
            | GridCell
            | Heading
            | Link
            | MenuItem
            | MenuItemCheckbox
            | MenuItemRadio
            | Option
            | Radio
            | RowHeader
            | Switch
            | Tab
            | Tooltip
            | TreeItem
    )
}

/// The child that names its parent, as a legend names a fieldset.
pub(super) fn naming_child(node: &DomNode) -> Option<&'static str> {
    match node.tag() {
        "fieldset" => Some("legend"),
        "table" => Some("caption"),
        "svg" | "g" | "a" | "path" | "use" | "circle" | "rect" => Some("title"),
        _ => None,
    }
}

/// Containers of many things add nothing to the name of what holds them.
fn lends_content(node: &DomNode, role: Role) -> bool {
    use Role::*;
    #[rustfmt::skip]
    let container = matches!(
        role,
        Alert | AlertDialog | Application | Article | Banner | Blockquote | Combobox | Complementary
            | Dialog | Document | Figure | Form | Grid | Group | Iframe | Image | Listbox | Log | Main | Marquee
            | Menu | Menubar | Meter | Navigation | Note | ProgressBar | RadioGroup | Scrollbar | Search
            | Separator | Status | TabList | TabPanel | Timer | Toolbar | Tree | TreeGrid
    );
    !container || (role == Group && matches!(node.tag(), "address" | "details"))
}

/// Text in the case that `text-transform` gives it.
fn as_drawn(node: &DomNode) -> String {
    let text = &node.facts.text;
    if node.is(Flags::UPPERCASE) {
        text.to_uppercase()
    } else if node.is(Flags::LOWERCASE) {
        text.to_lowercase()
    } else if node.is(Flags::CAPITALIZED) {
        let words = text.split_inclusive(|letter: char| !letter.is_alphanumeric() && !"'’_".contains(letter));
        let letters = words.flat_map(|word| {
            let mut rest = word.chars();
            rest.next().into_iter().flat_map(char::to_uppercase).chain(rest)
        });
        letters.collect()
    } else {
        text.to_string()
    }
}

fn tidy(text: &str) -> String {
    let mut tidy = without_glyphs(text).split_ascii_whitespace().collect::<Vec<_>>().join(" ");
    if let Some((end, _)) = tidy.char_indices().nth(MAX_CHARS) {
        tidy.truncate(end);
    }
    tidy
}

#[derive(Clone, Copy, Default)]
struct Walk {
    depth: usize,
    /// Inside the target of `aria-labelledby` or `aria-describedby`, where no further one is followed.
    referenced: bool,
    /// That target is hidden, so hidden nodes count.
    with_hidden: bool,
}

#[derive(Default)]
struct Piece {
    text: String,
    /// Not running text, so a space parts it from its neighbours.
    apart: bool,
}

struct Namer<'d> {
    dom: &'d Dom,
    subject: u32,
    visited: Vec<u32>,
    steps: usize,
    keys: Vec<Key>,
}

fn filled(text: String) -> Option<String> {
    (!text.trim_ascii().is_empty()).then_some(text)
}

impl<'d> Namer<'d> {
    fn alternative(&mut self, node: &'d DomNode, role: Role, walk: Walk) -> Piece {
        let nested = walk.depth > 0;
        if node.is_text() || role != Role::Generic || node.has("id") || node.has("title") {
            self.visited.push(node.id);
        }
        if node.is_text() {
            return Piece { text: as_drawn(node), apart: false };
        }
        let given = self
            .referenced(node, "aria-labelledby", walk)
            .or_else(|| self.embedded_value(node, role).filter(|_| nested))
            .or_else(|| node.filled("aria-label").or_else(|| node.filled(":name")).map(str::to_owned))
            .or_else(|| self.native(node, walk));
        if let Some(text) = given {
            return Piece { text, apart: true };
        }
        let by_content =
            is_named_by_content(role) || walk.referenced || (nested && lends_content(node, role));
        let mut content = Piece::default();
        if by_content && node.tag() != "select" {
            content = self.content(node, walk);
            content.apart |= role.is_control() && role != Role::Link;
            if !content.text.trim_ascii().is_empty() {
                return content;
            }
        }
        let titled =
            role != Role::Generic || is_focusable(node) || walk.referenced || node.is(Flags::POINTER);
        let title = node.filled("title").filter(|_| titled && !(nested && is_presentational(node)));
        match title.or_else(|| node.filled("placeholder")).or_else(|| node.filled("aria-placeholder")) {
            Some(text) => Piece { text: text.to_owned(), apart: true },
            None => content,
        }
    }

    fn referenced(&mut self, node: &'d DomNode, attribute: &str, walk: Walk) -> Option<String> {
        let ids = node.attribute(attribute).filter(|_| !walk.referenced)?;
        let mut parts = Vec::new();
        for id in ids.split_ascii_whitespace().take(MAX_NODES) {
            // A target that script set, as in `ariaLabelledByElements`, comes as `#number`.
            let target = match id.strip_prefix('#').and_then(|local| local.parse().ok()) {
                Some(local) => {
                    self.keys.push(Key::Node(local));
                    self.dom.get(local)
                }
                None => self.find(node.facts.id_key(id)).next(),
            };
            let Some(target) = target else { continue };
            let walk = Walk { depth: walk.depth + 1, referenced: true, with_hidden: self.is_hidden(target) };
            parts.push(self.alternative(target, role_of(self.dom, target), walk).text);
        }
        filled(parts.join(" "))
    }

    fn find(&mut self, key: Key) -> impl Iterator<Item = &'d DomNode> + use<'d> {
        let found = self.dom.find(&key);
        self.keys.push(key);
        found
    }

    /// Inside a part that is hidden from screen readers and shown all the same, labels still name fields.
    fn is_hidden(&self, node: &DomNode) -> bool {
        let holds_subject = |outer: &DomNode| {
            let mut around = self.dom.get(self.subject).into_iter().flat_map(|it| self.dom.ancestors(it));
            around.any(|it| it.id == outer.id)
        };
        let hides = |outer: &DomNode| outer.is_absent() || (outer.is_muted() && !holds_subject(outer));
        node.is(Flags::INVISIBLE) || hides(node) || self.dom.ancestors(node).any(hides)
    }

    /// A field inside another's label stands for its value.
    fn embedded_value(&self, node: &DomNode, role: Role) -> Option<String> {
        let counts =
            node.id != self.subject && !node.is(Flags::SECRET | Flags::EDITING_HOST) && role != Role::Button;
        counts.then(|| value_of(self.dom, node, role)).flatten().and_then(filled)
    }

    /// The name that HTML or SVG itself provides.
    fn native(&mut self, node: &'d DomNode, walk: Walk) -> Option<String> {
        if let Some(labels) = self.labels(node, walk) {
            return Some(labels);
        }
        let own = match (node.tag(), node.input_type()) {
            (_, Some("submit")) => node.attribute("value").or(Some("Submit")),
            (_, Some("reset")) => node.attribute("value").or(Some("Reset")),
            (_, Some("button")) => node.filled("value"),
            (_, Some("image")) => {
                ["alt", "value", "title"].iter().find_map(|key| node.filled(key)).or(Some("Submit"))
            }
            (_, Some("file")) if node.has("multiple") => node.filled("title").or(Some("Choose Files")),
            (_, Some("file")) => node.filled("title").or(Some("Choose File")),
            ("img" | "area", _) => node.filled("alt").filter(|_| !is_presentational(node)),
            ("optgroup" | "option", _) => node.filled("label"),
            _ => None,
        };
        if let Some(own) = own {
            return Some(own.to_owned());
        }
        let tag = naming_child(node)?;
        let child = self.dom.children(node).take(MAX_NODES).find(|child| child.tag() == tag)?;
        let walk = Walk { with_hidden: walk.with_hidden || tag == "title", ..walk };
        filled(self.content(child, walk).text)
    }

    fn labels(&mut self, node: &'d DomNode, walk: Walk) -> Option<String> {
        if !is_labelable(node) {
            return None;
        }
        let dom = self.dom;
        let mut labels = Vec::new();
        for label in dom.ancestors(node).filter(|label| label.tag() == "label") {
            self.keys.push(Key::Node(label.id));
            let first = dom.descendants(label).take(MAX_STEPS).find(|field| is_labelable(field));
            if !label.has("for") && first.is_some_and(|field| field.id == node.id) {
                labels.push(label.id);
            }
        }
        if let Some(id) = node.attribute("id")
            && self.find(node.facts.id_key(id)).next().is_some_and(|first| first.id == node.id)
        {
            labels.extend(self.find(node.facts.labels_key(id)).take(MAX_NODES).map(|label| label.id));
        }
        dom.sort_in_document_order(&mut labels);
        let mut parts = Vec::new();
        for label in labels.into_iter().filter_map(|id| dom.get(id)) {
            if !self.visited.contains(&label.id) && !self.is_hidden(label) {
                self.visited.push(label.id);
                parts.push(
                    self.alternative(label, Role::Generic, Walk { depth: walk.depth + 1, ..walk }).text,
                );
            }
        }
        filled(parts.join(" "))
    }

    fn content(&mut self, node: &'d DomNode, walk: Walk) -> Piece {
        let mut text = String::new();
        if walk.depth >= MAX_DEPTH {
            return Piece::default();
        }
        let shown = walk.with_hidden || !node.is(Flags::INVISIBLE);
        text.extend(node.attribute(":before").filter(|_| shown));
        let inner = Walk { depth: walk.depth + 1, ..walk };
        for child in self.dom.children(node) {
            self.steps += 1;
            if self.visited.len() > MAX_NODES || self.steps > MAX_STEPS || text.len() > 4 * MAX_CHARS {
                break;
            }
            if (child.hides_subtree() && !walk.with_hidden) || self.visited.contains(&child.id) {
                continue;
            }
            let piece = if child.is(Flags::INVISIBLE) && !walk.with_hidden {
                self.content(child, inner)
            } else {
                self.alternative(child, role_of(self.dom, child), inner)
            };
            let boxed = child.is(Flags::BLOCK) || (child.is(Flags::INLINE_BLOCK) && !piece.text.is_empty());
            let gap = if boxed || piece.apart || child.is(Flags::UNRENDERED) || child.tag() == "svg" {
                " "
            } else {
                ""
            };
            text.extend([gap, &piece.text, gap]);
        }
        text.extend(node.attribute(":after").filter(|_| shown));
        Piece { text, apart: false }
    }
}

fn is_labelable(node: &DomNode) -> bool {
    match node.tag() {
        "input" => node.input_type() != Some("hidden"),
        "button" | "meter" | "output" | "progress" | "select" | "textarea" => true,
        _ => node.has(":labelable"),
    }
}
