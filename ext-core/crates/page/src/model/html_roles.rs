//! An element's role, by WAI-ARIA and HTML-AAM as Chromium applies them.

use super::Role;
use super::dom::{Dom, DomNode, Flags, ROOT};

/// What a `role` attribute asks for.
#[derive(Clone, Copy, PartialEq)]
enum Explicit {
    Role(Role),
    Presentation,
}

pub(super) fn role_of(dom: &Dom, node: &DomNode) -> Role {
    if node.id == ROOT {
        return Role::Document;
    }
    if matches!(node.tag(), "iframe" | "frame") {
        return Role::Iframe;
    }
    match explicit(node) {
        _ if node.has(":plain") => Role::Generic,
        // Block editors give their editable blocks `document`, and others `application`.
        Some(Explicit::Role(Role::Group | Role::Application)) if node.is(Flags::EDITING_HOST) => {
            Role::Textbox
        }
        Some(Explicit::Role(role)) => role,
        Some(Explicit::Presentation) => Role::Generic,
        None if node.is(Flags::EDITING_HOST) || node.has(":editor") => Role::Textbox,
        None => implicit(dom, node),
    }
}

pub(super) fn is_presentational(node: &DomNode) -> bool {
    explicit(node) == Some(Explicit::Presentation)
}

pub(super) fn is_focusable(node: &DomNode) -> bool {
    let native = match node.tag() {
        "a" | "area" => node.has("href"),
        "button" | "input" | "select" | "textarea" | "summary" => true,
        _ => node.is(Flags::EDITING_HOST),
    };
    (native || node.has("tabindex")) && !node.is(Flags::DISABLED)
}

fn explicit(node: &DomNode) -> Option<Explicit> {
    let words = node.attribute("role").or_else(|| node.attribute(":role"))?;
    match words.split_ascii_whitespace().find_map(parse)? {
        // ARIA: what can be focused or has a global attribute cannot be presentational.
        Explicit::Presentation if is_focusable(node) || has_global_attribute(node) => None,
        Explicit::Role(Role::Region) if !is_labelled(node) => None,
        found => Some(found),
    }
}

fn parse(word: &str) -> Option<Explicit> {
    let role = match word.to_ascii_lowercase().as_str() {
        "none" | "presentation" => return Some(Explicit::Presentation),
        "text" | "iframe" => return None,
        "img" | "graphics-symbol" | "doc-cover" => Role::Image,
        "directory" => Role::List,
        "doc-backlink" | "doc-biblioref" | "doc-glossref" | "doc-noteref" => Role::Link,
        "doc-toc" | "doc-index" | "doc-pagelist" => Role::Navigation,
        "doc-subtitle" => Role::Heading,
        // `Role::Document` stands for a frame's root alone.
        "document" | "feed" | "graphics-document" | "graphics-object" => Role::Group,
        other => other.parse().ok()?,
    };
    Some(Explicit::Role(role))
}

fn has_global_attribute(node: &DomNode) -> bool {
    ["aria-label", "aria-labelledby", "aria-describedby", "aria-description", "aria-live", "aria-controls"]
        .iter()
        .any(|name| node.has(name))
}

fn is_labelled(node: &DomNode) -> bool {
    ["aria-label", "aria-labelledby", "title"].iter().any(|name| node.filled(name).is_some())
}

fn implicit(dom: &Dom, node: &DomNode) -> Role {
    match node.tag() {
        "" => Role::Text,
        "a" | "area" if node.has("href") || node.is(Flags::LISTENER) => Role::Link,
        "article" => Role::Article,
        "aside" if is_labelled(node) || !is_within(dom, node, &SECTIONS) => Role::Complementary,
        "blockquote" => Role::Blockquote,
        "button" => Role::Button,
        "caption" | "figcaption" => Role::Caption,
        "code" => Role::Code,
        "dd" => Role::Definition,
        "address" | "details" | "fieldset" | "hgroup" | "optgroup" => Role::Group,
        "dfn" | "dt" => Role::Term,
        "dialog" => Role::Dialog,
        "figure" => Role::Figure,
        "footer" if is_page_level(dom, node) => Role::ContentInfo,
        "form" => Role::Form,
        "h1" | "h2" | "h3" | "h4" | "h5" | "h6" => Role::Heading,
        "header" if is_page_level(dom, node) => Role::Banner,
        "hr" => Role::Separator,
        "img" if node.attribute("alt") != Some("") || is_labelled(node) => Role::Image,
        "input" => input_role(node),
        "li" if !dom.parent(node).is_some_and(is_repurposed) => Role::ListItem,
        "main" => Role::Main,
        "math" => Role::Math,
        "menu" | "ol" | "ul" => Role::List,
        "meter" => Role::Meter,
        "nav" => Role::Navigation,
        "option" => Role::Option,
        "output" => Role::Status,
        "p" => Role::Paragraph,
        "progress" => Role::ProgressBar,
        "search" => Role::Search,
        "section" if is_labelled(node) => Role::Region,
        "select" if node.has(":list") => Role::Listbox,
        "select" => Role::Combobox,
        "summary" if dom.parent(node).is_some_and(|parent| parent.tag() == "details") => Role::Button,
        "svg" if is_labelled(node) || dom.children(node).any(|child| child.tag() == "title") => Role::Image,
        "table" => Role::Table,
        "tbody" | "td" | "tfoot" | "th" | "thead" | "tr" => table_part_role(dom, node),
        "textarea" => Role::Textbox,
        _ => Role::Generic,
    }
}

fn input_role(node: &DomNode) -> Role {
    match node.input_type().unwrap_or_default() {
        "button" | "file" | "image" | "reset" | "submit" => Role::Button,
        "checkbox" => Role::Checkbox,
        "radio" => Role::Radio,
        "range" => Role::Slider,
        "email" | "number" | "search" | "tel" | "text" | "url" if node.has(":list") => Role::Combobox,
        "number" => Role::SpinButton,
        "search" => Role::Searchbox,
        _ => Role::Textbox,
    }
}

/// A list that is given another role has no list items.
fn is_repurposed(list: &DomNode) -> bool {
    explicit(list).is_some_and(|role| role != Explicit::Role(Role::List))
}

const SECTIONS: [(&str, Role); 4] = [
    ("article", Role::Article),
    ("aside", Role::Complementary),
    ("nav", Role::Navigation),
    ("section", Role::Region),
];

fn is_within(dom: &Dom, node: &DomNode, kinds: &[(&str, Role)]) -> bool {
    dom.ancestors(node).any(|ancestor| {
        let role = explicit(ancestor);
        kinds
            .iter()
            .any(|(tag, kind)| role.map_or(ancestor.tag() == *tag, |role| role == Explicit::Role(*kind)))
    })
}

fn is_page_level(dom: &Dom, node: &DomNode) -> bool {
    !is_within(dom, node, &SECTIONS) && !is_within(dom, node, &[("main", Role::Main)])
}

fn table_part_role(dom: &Dom, node: &DomNode) -> Role {
    let table = dom.ancestors(node).find(|ancestor| ancestor.tag() == "table");
    let is_grid = match table.and_then(explicit) {
        None | Some(Explicit::Role(Role::Table)) => false,
        Some(Explicit::Role(Role::Grid | Role::TreeGrid)) => true,
        Some(_) => return Role::Generic,
    };
    match node.tag() {
        "tr" => Role::Row,
        "td" if is_grid => Role::GridCell,
        "td" => Role::Cell,
        "th" if heads_a_row(dom, node) => Role::RowHeader,
        "th" => Role::ColumnHeader,
        _ => Role::RowGroup,
    }
}

fn heads_a_row(dom: &Dom, header: &DomNode) -> bool {
    if header.filled("scope").is_some() {
        return header.says("scope", "row") || header.says("scope", "rowgroup");
    }
    let Some(row) = dom.parent(header) else { return false };
    let in_head = dom.parent(row).is_some_and(|group| group.tag() == "thead");
    !in_head && dom.children(row).next_back().is_some_and(|last| last.tag() == "td")
}
