//! A grid's cell that has an editor only after a double click.

use page::notation::{Notation, Wanted};
use page::records::is_cell;
use page::{Node, Role};
use tab::Tab;
use tab::read::geometry;
use tab::state::model::Depth;
use wire::choices::Clicking;
use wire::text::quote;
use wire::{Code, Locator, NodeId, Point, Rect};

use crate::act::editing::field;
use crate::act::{keyboard, pointer};
use crate::call::attempt;
use crate::call::gate::Call;
use crate::locate::choice::Want;
use crate::locate::element;
use crate::miss::{self, Attempt, Miss};

const OPENING_MS: f64 = 1500.0;
const SHOWING_MS: f64 = 2500.0;
const SHOWN_CHARS: usize = 10_000;

pub struct OpenCell {
    pub editor: Locator,
    field: NodeId,
    cell: NodeId,
    middle: Point,
    before: String,
}

/// The cell that an element is or fills, unless a click there would press something.
pub fn editable_at(tab: &Tab, node: NodeId) -> Option<NodeId> {
    tab.read(|tree| {
        let node = tree.get(node)?;
        let cell = std::iter::once(node).chain(tree.ancestors(node)).take(4).find(|it| is_cell(it))?;
        let acts = |it: &Node| matches!(it.role, Role::Link | Role::Button) || field::is_field(it);
        (!tree.subtree(cell).any(acts)).then_some(cell.id)
    })
}

fn text_of(tab: &Tab, cell: NodeId) -> Option<String> {
    tab.read(|tree| tree.get(cell).map(|it| tree.text(it, SHOWN_CHARS)))
}

pub async fn open(call: &Call, cell: NodeId) -> Attempt<OpenCell> {
    let tab = call.chosen_tab()?;
    let (words, before) = (tab.words_for(cell), text_of(&tab, cell).unwrap_or_default());
    let target = tab.locator_of(cell).ok_or_else(|| miss::left_page(&tab, cell))?;
    pointer::click(call, &target, &Clicking { count: 2, ..Clicking::PLAIN }).await?;
    let found = attempt::until(call, Some(OPENING_MS), async || editor_of(call, cell).await).await?;
    let unsuitable = || {
        let message =
            format!("{words} opened no editor on a double click. See what the page did, and choose a field.");
        Miss::failed(Code::TargetUnsuitable, message)
    };
    let (field, Rect { x, y, width, height }) = found.ok_or_else(unsuitable)?;
    let (editor, middle) =
        (tab.locator_of(field).ok_or_else(unsuitable)?, Point { x: x + width / 2.0, y: y + height / 2.0 });
    Ok(OpenCell { editor, field, cell, middle, before })
}

/// The field in the cell, or the focused one that lies over it. With the cell's box.
async fn editor_of(call: &Call, cell: NodeId) -> Attempt<Option<(NodeId, Rect)>> {
    let tab = call.page(Depth::Quick).await?;
    let focused = geometry::focused(&tab).await?;
    let (inner, is_field) = tab.read(|tree| {
        let inner = tree.get(cell).and_then(|cell| tree.subtree(cell).find(|it| field::is_field(it)));
        (inner.map(|it| it.id), tree.get(focused).is_some_and(field::is_field))
    });
    let over = if is_field { geometry::rect_of(&tab, focused).await? } else { None };
    Ok(match (inner, geometry::rect_of(&tab, cell).await?.filter(|it| it.width > 0.0), over) {
        (Some(inner), Some(own), _) => Some((inner, own)),
        (_, Some(own), Some(over)) if overlaps(own, over) => Some((focused, own)),
        // The editor has taken the cell's place.
        (_, None, Some(over))
            if tab
                .read(|tree| tree.get(focused).is_some_and(|it| tree.ancestors(it).take(6).any(is_cell))) =>
        {
            Some((focused, over))
        }
        _ => None,
    })
}

fn overlaps(one: Rect, other: Rect) -> bool {
    one.x < other.x + other.width
        && other.x < one.x + one.width
        && one.y <= other.y + other.height
        && other.y <= one.y + one.height
}

impl OpenCell {
    /// Ends the edit, and sees that the cell shows the value.
    pub async fn commit(&self, call: &Call, target: &Locator, value: &str) -> Attempt<()> {
        let tab = call.page(Depth::Quick).await?;
        // A list may have ended it by its choice.
        if tab.read(|tree| tree.get(self.field).is_some()) {
            keyboard::press_key(call, "Enter", None).await?;
        }
        let mut shown = None;
        let look = async || {
            shown = self.shown(call, target).await?;
            let is_held = |it: &String| Wanted::new(value).is_held(it, &Notation::default());
            Ok(shown.as_ref().is_some_and(is_held).then_some(()))
        };
        if attempt::until(call, Some(SHOWING_MS), look).await?.is_some() {
            return Ok(());
        }
        Err(match shown {
            Some(text) => Miss::failed(
                Code::ValueMismatch,
                format!(
                    "The cell shows {}: the page refused or changed what was entered.",
                    quote(&text, 200)
                ),
            ),
            None => Miss::failed(
                Code::ValueMismatch,
                "The cell's editor is still open, or the cell is gone. See what the page says.",
            )
            .uncertain(),
        })
    }

    /// A grid may sort itself anew, so the row is found again by its words, unless they were what was edited.
    async fn shown(&self, call: &Call, target: &Locator) -> Attempt<Option<String>> {
        let tab = call.page(Depth::Quick).await?;
        let is_key = |words: &String| self.before.to_lowercase().contains(&words.trim().to_lowercase());
        let cell = if target.column.is_some() && !target.row.iter().chain(&target.within).any(is_key) {
            element::locate(call, &target.place(), Want::default()).await.ok().map(|it| it.node)
        } else if text_of(&tab, self.cell).is_some() {
            Some(self.cell)
        } else {
            geometry::element_at(&tab, self.middle).await?.map(|(node, _)| node)
        };
        let is_open =
            tab.read(|tree| tree.get(self.field).is_some()) && geometry::focused(&tab).await? == self.field;
        let is_inside = tab.lineage(self.field).contains(&self.cell);
        Ok(cell
            .filter(|_| !(is_open && is_inside))
            .and_then(|it| editable_at(&tab, it))
            .and_then(|it| text_of(&tab, it)))
    }
}
