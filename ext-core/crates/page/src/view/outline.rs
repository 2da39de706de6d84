//! The overview of a page: one line for each entry, ranked for the budget.

use rustc_hash::FxHashMap;

use super::budget::Line;
use super::entries::entries;
use super::entry::{Entry, Shape};
use super::line::with_ref;
use super::walk::{heading_level, section};
use crate::model::{Node, NodeId, Refs, Role, States, Tree};

/// Deeper lines are indented no further.
const MAX_INDENT: usize = 8;
/// How many like siblings come before the rest are folded.
const LIKE_SIBLINGS: usize = 8;
const LIKE_FIELDS: usize = 40;
/// How many lines of a rank go ahead of the viewport's, so that they cannot crowd it out.
const LANDMARKS_AHEAD: usize = 16;
const HEADINGS_AHEAD: usize = 16;
const FIELDS_AHEAD: usize = 24;
const ALERT_LINES_AHEAD: usize = 16;

/// What the first page holds, in the order in which it is given room.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Rank {
    Urgent,
    Skeleton,
    InView,
    /// Fields and buttons beyond the viewport.
    Form,
    InViewAside,
    Heading,
    Content,
    Aside,
    Folded,
}

/// `in_viewport` is asked about elements only.
pub fn outline(
    tree: &Tree,
    scope: &Node,
    in_viewport: &dyn Fn(NodeId) -> bool,
    refs: &mut Refs,
) -> Vec<Line> {
    let entries = entries(tree, &section(tree, scope));
    // A caller who names a scope asks for what was folded there, wherever the page is scrolled to.
    let whole_page = scope.parent.is_none();
    let ranks = if whole_page { ranks(&entries, in_viewport) } else { scoped_ranks(&entries) };
    let mut nouns: Vec<Option<&'static str>> = vec![None; entries.len()];
    for entry in &entries {
        if let Some(noun) = entry.parent.and_then(|parent| nouns.get_mut(parent)) {
            let own = plural(entry);
            *noun = Some(if noun.is_none_or(|others| others == own) { own } else { "" });
        }
    }
    (entries.iter().zip(ranks).zip(nouns))
        .map(|((entry, rank), noun)| Line {
            text: indentation(entry.indent) + &with_ref(tree, entry, refs),
            priority: rank as u8,
            parent: entry.parent,
            folds: noun.filter(|_| entry.shape != Shape::Passage),
        })
        .collect()
}

pub fn indentation(indent: usize) -> String {
    " ".repeat(indent.min(MAX_INDENT))
}

fn plural(entry: &Entry) -> &'static str {
    match entry.node.role {
        _ if entry.shape == Shape::Passage => "",
        Role::Row => "rows",
        Role::Option => "options",
        Role::Link => "links",
        Role::ListItem | Role::MenuItem | Role::TreeItem => "items",
        _ => "",
    }
}

/// In document order, except that a long list further in does not hide what follows it.
fn scoped_ranks(entries: &[Entry]) -> Vec<Rank> {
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

fn is_field(entry: &Entry) -> bool {
    entry.shape == Shape::Control
        && !matches!(entry.node.role, Role::Link | Role::Option | Role::TreeItem | Role::MenuItem)
        && (entry.node.role.is_control() || entry.node.states.contains(States::EDITABLE))
}

/// What an entry passes on to those under it.
#[derive(Clone, Copy, Default)]
struct Place {
    in_dialog: bool,
    in_alert: bool,
    /// In navigation, a header, a footer or a sidebar.
    aside: bool,
    folded: bool,
}

pub fn ranks(entries: &[Entry], in_viewport: &dyn Fn(NodeId) -> bool) -> Vec<Rank> {
    let mut siblings = Siblings::default();
    let mut places: Vec<Place> = Vec::with_capacity(entries.len());
    let (mut landmarks, mut headings) = (0..LANDMARKS_AHEAD, 0..HEADINGS_AHEAD);
    let (mut fields, mut alerts) = (0..FIELDS_AHEAD, 0..ALERT_LINES_AHEAD);
    let rank = |entry: &Entry| {
        use Role::*;
        let role = if entry.shape == Shape::Passage || entry.is_unseen() { Text } else { entry.node.role };
        let outer = entry.parent.and_then(|parent| places.get(parent)).copied().unwrap_or_default();
        let place = Place {
            in_dialog: outer.in_dialog || role.is_dialog(),
            in_alert: outer.in_alert || role == Alert,
            aside: role.is_aside(outer.aside),
            folded: siblings.is_repeat(entry) || outer.folded,
        };
        places.push(place);
        let container = entry.container.and_then(|container| entries.get(container));
        let in_prose = role == Link
            && container.is_some_and(|outer| matches!(outer.shape, Shape::Passage | Shape::Heading));
        let is_row_action = role == Button && container.is_some_and(|outer| outer.shape == Shape::Record);
        let is_main_heading = role == Heading && heading_level(entry.node) <= 2 && !place.aside;
        let is_urgent = role.is_dialog()
            || (place.in_dialog && !place.folded)
            || ((place.in_alert || role == Status) && alerts.next().is_some());
        if is_urgent {
            Rank::Urgent
        } else if role == Main
            || (entry.shape == Shape::Container && entry.node.part().is_some())
            || ((role.is_landmark() || role == Iframe) && !place.folded && landmarks.next().is_some())
            || (is_main_heading && headings.next().is_some())
        {
            Rank::Skeleton
        } else if in_viewport(entry.node.id) {
            match (place.folded, place.aside) {
                (true, true) => Rank::Content,
                (true, false) => Rank::InViewAside,
                _ if in_prose => Rank::InViewAside,
                _ => Rank::InView,
            }
        } else if place.folded {
            Rank::Folded
        } else if is_field(entry) && !is_disclosure(entry) && !is_row_action && fields.next().is_some() {
            Rank::Form
        } else if place.aside || in_prose {
            Rank::Aside
        } else if role == Heading {
            Rank::Heading
        } else {
            Rank::Content
        }
    };
    entries.iter().map(rank).collect()
}

fn is_disclosure(entry: &Entry) -> bool {
    entry.node.tag == "summary"
}
