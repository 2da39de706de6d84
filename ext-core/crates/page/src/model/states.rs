//! An element's states and level.

use super::dom::{Dom, DomNode, Flags};
use super::html_roles::{is_focusable, role_of};
use super::values::is_selected;
use super::{Role, States};

/// An element that holds more nodes than this is a region of the page, not a thing to click.
const MAX_CLICKABLE_NODES: usize = 200;

pub(super) fn states_of(dom: &Dom, node: &DomNode, role: Role) -> States {
    let mut states = States::empty();
    for (state, flag) in [
        (States::PREFORMATTED, Flags::PREFORMATTED),
        (States::UNSEEN, Flags::UNSEEN),
        (States::STRUCK, Flags::STRUCK),
        (States::INSERTED, Flags::INSERTED),
        (States::RAISED, Flags::RAISED),
        (States::LOWERED, Flags::LOWERED),
    ] {
        states.set(state, node.is(flag));
    }
    if node.is_text() {
        return states;
    }
    let yes = |name| node.says(name, "true");
    let field = matches!(node.tag(), "input" | "select" | "textarea");
    let readonly = (field && node.has("readonly")) || yes("aria-readonly");
    let stated = |name| node.filled(name).is_some() && !node.says(name, "false");
    let clickable = is_clickable(dom, node, role);
    for (state, holds) in [
        (States::BLOCK, node.is(Flags::BLOCK)),
        (States::SCROLLABLE, node.is(Flags::SCROLLABLE)),
        (States::SECRET, node.is(Flags::SECRET)),
        (States::FOCUSED, dom.focus == node.id),
        (States::MODAL, dom.modal == node.id || (role.is_dialog() && yes("aria-modal"))),
        (States::DISABLED, is_disabled(dom, node, clickable || role.is_control())),
        (States::SELECTED, is_selected(node)),
        (States::PRESSED, yes("aria-pressed")),
        (States::MIXED, node.says("aria-pressed", "mixed")),
        (States::REQUIRED, (field && node.has("required")) || yes("aria-required")),
        (States::READONLY, readonly),
        (States::INVALID, node.is(Flags::INVALID) || stated("aria-invalid")),
        (States::BUSY, yes("aria-busy") || is_skeleton(node)),
        (States::CURRENT, stated("aria-current")),
        (States::EDITABLE, takes_text(node)),
        (States::CLICKABLE, clickable),
    ] {
        states.set(state, holds);
    }
    states | checked(node) | expansion(dom, node)
}

pub(super) fn level_of(dom: &Dom, node: &DomNode, role: Role) -> Option<u8> {
    let stated = || node.attribute("aria-level")?.trim().parse().ok().filter(|level| *level > 0);
    match role {
        Role::Heading => stated().or_else(|| node.tag().strip_prefix('h')?.parse().ok()).or(Some(2)),
        Role::TreeItem => stated().or_else(|| {
            let within = dom.ancestors(node).take_while(|ancestor| !ancestor.says("role", "tree"));
            u8::try_from(1 + within.filter(|ancestor| ancestor.says("role", "group")).count()).ok()
        }),
        _ => None,
    }
}

/// An empty shape that stands in for content.
fn is_skeleton(node: &DomNode) -> bool {
    node.has(":skeleton") && node.children.is_empty() && !node.is(Flags::INVISIBLE)
}

fn checked(node: &DomNode) -> States {
    let (checked, mixed) = match node.input_type() {
        // A switch that the page draws may not keep its hidden input in step.
        Some("checkbox" | "radio") if !(node.says("role", "switch") && node.has("aria-checked")) => {
            (node.is(Flags::CHECKED), node.is(Flags::INDETERMINATE))
        }
        _ => (node.says("aria-checked", "true"), node.says("aria-checked", "mixed")),
    };
    match (checked, mixed) {
        (_, true) => States::MIXED,
        (true, _) => States::CHECKED,
        _ => States::empty(),
    }
}

fn expansion(dom: &Dom, node: &DomNode) -> States {
    let details = (node.tag() == "summary").then(|| dom.parent(node)).flatten();
    match details.filter(|parent| parent.tag() == "details") {
        Some(details) if details.has("open") => States::EXPANDED,
        Some(_) => States::COLLAPSED,
        None if node.says("aria-expanded", "true") => States::EXPANDED,
        None if node.says("aria-expanded", "false") => States::COLLAPSED,
        None => States::empty(),
    }
}

fn is_disabled(dom: &Dom, node: &DomNode, interactive: bool) -> bool {
    let marked = |node: &DomNode| node.says("aria-disabled", "true");
    node.is(Flags::DISABLED) || marked(node) || (interactive && dom.ancestors(node).any(marked))
}

fn takes_text(node: &DomNode) -> bool {
    match node.input_type() {
        Some("button" | "checkbox" | "file" | "image" | "radio" | "range" | "reset" | "submit") => false,
        Some(_) => true,
        None => node.tag() == "textarea" || node.is(Flags::EDITING_HOST) || node.has(":editor"),
    }
}

pub(super) fn may_be_clickable(node: &DomNode) -> bool {
    node.is(Flags::POINTER | Flags::LISTENER) || node.says("draggable", "true")
}

fn is_clickable(dom: &Dom, node: &DomNode, role: Role) -> bool {
    if !may_be_clickable(node) || role.is_control() || matches!(node.tag(), "html" | "body" | "#document") {
        return false;
    }
    if node.says("draggable", "true") {
        return true;
    }
    if node.tag() == "label" {
        return !labels_a_shown_field(dom, node);
    }
    if dom.ancestors(node).any(is_pressed_whole) && !is_focusable(node) {
        return false;
    }
    // A pointer cursor is the page's own word that this is to be clicked. A bare listener may only be
    // there to serve the controls inside.
    let mut inside = dom.descendants(node);
    let serves =
        |inner: &DomNode| !inner.is_text() && (may_be_clickable(inner) || role_of(dom, inner).is_control());
    node.is(Flags::POINTER)
        || (!inside.by_ref().take(MAX_CLICKABLE_NODES).any(serves) && inside.next().is_none())
}

fn is_pressed_whole(node: &DomNode) -> bool {
    node.tag() == "button" || (node.tag() == "a" && node.has("href"))
}

/// A styled label is the only thing to click when its field is not drawn.
fn labels_a_shown_field(dom: &Dom, label: &DomNode) -> bool {
    let is_field = |node: &&DomNode| matches!(node.tag(), "button" | "input" | "select" | "textarea");
    let field = match label.attribute("for") {
        Some(id) => dom.find(&label.facts.id_key(id)).next(),
        None => dom.descendants(label).take(MAX_CLICKABLE_NODES).find(is_field),
    };
    field.is_some_and(|field| !field.hides_subtree() && !field.is(Flags::INVISIBLE))
}
