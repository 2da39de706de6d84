//! The order in which the lines of an outline are given room.

use rustc_hash::FxHashMap;

use crate::model::{Node, NodeId, Role, States, Tree};
use crate::recognition::messages::MESSAGE_NODES;
use crate::records::paging::{Turn, turn_of};
use crate::view::budget::Line;
use crate::view::entry::{Entry, Shape};
use crate::view::walk::heading_level;

/// How many like siblings come before the rest are folded.
const LIKE_SIBLINGS: usize = 8;
const LIKE_FIELDS: usize = 40;
/// How many lines of a rank go ahead of the viewport's, so that they cannot crowd it out.
const LANDMARKS_AHEAD: usize = 16;
const HEADINGS_AHEAD: usize = 16;
const FIELDS_AHEAD: usize = 24;
const ALERT_LINES_AHEAD: usize = 16;
const TURNS_AHEAD: usize = 4;
const FILTERS_AHEAD: usize = 4;

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Rank {
    /// Dialogs and messages.
    Urgent,
    Skeleton,
    /// The ways to what the page does not show: its pager, its search fields and its tools.
    Way,
    /// The first rows of the main list.
    Rows,
    InView,
    /// Fields and buttons beyond the viewport.
    Form,
    InViewAside,
    Heading,
    Content,
    Folded,
    MenuInView,
    Menu,
}

/// Of the lines of an outline or of changes.
pub fn is_message(line: &Line) -> bool {
    line.priority == Rank::Urgent as u8
}

/// In document order, except that a long list further in does not hide what follows it.
pub fn scoped_ranks(entries: &[Entry]) -> Vec<Rank> {
    let outermost = |entry: &Entry| entry.parent.is_none_or(|parent| parent == 0);
    let mut siblings = Siblings::default();
    let mut ranks: Vec<Rank> = Vec::with_capacity(entries.len());
    for entry in entries {
        let inherited = entry.parent.and_then(|parent| ranks.get(parent)).copied().unwrap_or(Rank::Content);
        ranks.push(if !outermost(entry) && siblings.is_repeat(entry) { Rank::Folded } else { inherited });
    }
    ranks
}

#[derive(Default)]
struct Siblings(FxHashMap<(Option<usize>, Role, usize), usize>);

impl Siblings {
    /// Counts the entry, and tells whether enough like it came before.
    fn is_repeat(&mut self, entry: &Entry) -> bool {
        let count = self.0.entry((entry.parent, entry.node.role, entry.depth)).or_default();
        *count += 1;
        let stands_out = States::SELECTED | States::CURRENT | States::FOCUSED | States::INVALID;
        let limit =
            if is_field(entry) && entry.node.role != Role::Button { LIKE_FIELDS } else { LIKE_SIBLINGS };
        *count > limit && !entry.node.states.intersects(stands_out)
    }
}

pub fn is_field(entry: &Entry) -> bool {
    entry.shape == Shape::Control
        && !matches!(entry.node.role, Role::Link | Role::Option | Role::TreeItem | Role::MenuItem)
        && (entry.node.role.is_control() || entry.node.states.contains(States::EDITABLE))
}

/// A number alone may be anything.
pub fn turns_page(tree: &Tree, entry: &Entry) -> bool {
    entry.shape == Shape::Control
        && turn_of(tree, entry.node).is_some_and(|turn| !matches!(turn, Turn::Page(_)))
}

/// By its class, as many pages give their messages no role.
fn is_in_message(tree: &Tree, entry: &Entry) -> bool {
    let is_marked =
        |node: &Node| node.attribute(":message").is_some() && tree.subtree(node).nth(MESSAGE_NODES).is_none();
    let mut around = std::iter::once(entry.node).chain(tree.ancestors(entry.node)).take(4);
    !entry.is_unseen() && around.any(is_marked)
}

/// What an entry passes on to those under it.
#[derive(Clone, Copy, Default)]
struct Place {
    in_dialog: bool,
    in_alert: bool,
    folded: bool,
}

pub fn ranks(
    tree: &Tree,
    entries: &[Entry],
    in_viewport: &dyn Fn(NodeId) -> bool,
    in_menu: &dyn Fn(usize) -> bool,
) -> Vec<Rank> {
    let mut siblings = Siblings::default();
    let mut places: Vec<Place> = Vec::with_capacity(entries.len());
    let (mut landmarks, mut headings) = (0..LANDMARKS_AHEAD, 0..HEADINGS_AHEAD);
    let (mut fields, mut alerts, mut filters) = (0..FIELDS_AHEAD, 0..ALERT_LINES_AHEAD, 0..FILTERS_AHEAD);
    let mut turns: Vec<&str> = Vec::new();
    let mut ranks = Vec::with_capacity(entries.len());
    for (index, entry) in entries.iter().enumerate() {
        use Role::*;
        let role = if entry.shape == Shape::Passage || entry.is_unseen() { Text } else { entry.node.role };
        let outer = entry.parent.and_then(|parent| places.get(parent)).copied().unwrap_or_default();
        let place = Place {
            in_dialog: outer.in_dialog || role.is_dialog(),
            in_alert: outer.in_alert || role == Alert,
            folded: siblings.is_repeat(entry) || outer.folded,
        };
        places.push(place);
        let container = entry.container.and_then(|container| entries.get(container));
        let in_prose = role == Link
            && container.is_some_and(|outer| matches!(outer.shape, Shape::Passage | Shape::Heading));
        let is_row_action = role == Button && container.is_some_and(|outer| outer.shape == Shape::Record);
        let is_main_heading = role == Heading && heading_level(entry.node) <= 2 && !in_menu(index);
        let is_urgent = role.is_dialog()
            || (place.in_dialog && !place.folded)
            || ((place.in_alert || role == Status || is_in_message(tree, entry)) && alerts.next().is_some());
        let takes_words =
            matches!(role, Searchbox | Textbox) && (role == Searchbox || in_viewport(entry.node.id));
        ranks.push(if is_urgent {
            Rank::Urgent
        } else if role == Main
            || (entry.shape == Shape::Container && entry.node.part().is_some())
            || ((role.is_landmark() || role == Iframe)
                && !place.folded
                && !in_menu(index)
                && landmarks.next().is_some())
            || (is_main_heading && headings.next().is_some())
        {
            Rank::Skeleton
        } else if turns.len() < TURNS_AHEAD
            && !in_menu(index)
            && turns_page(tree, entry)
            && !turns.contains(&&*entry.label)
        {
            turns.push(&entry.label);
            Rank::Way
        } else if takes_words && filters.next().is_some() {
            Rank::Way
        } else if in_menu(index) {
            if in_viewport(entry.node.id) { Rank::MenuInView } else { Rank::Menu }
        } else if in_viewport(entry.node.id) {
            if place.folded || in_prose { Rank::InViewAside } else { Rank::InView }
        } else if place.folded {
            Rank::Folded
        } else if is_field(entry) && entry.node.tag != "summary" && !is_row_action && fields.next().is_some()
        {
            Rank::Form
        } else if in_prose {
            Rank::Folded
        } else if role == Heading {
            Rank::Heading
        } else {
            Rank::Content
        });
    }
    ranks
}
