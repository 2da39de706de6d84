//! Gives a field the focus.

use std::rc::Rc;

use chrome::probe::{self, Caret, Field, FieldKind, FocusMiss, Focused, Reach};
use page::States;
use tab::Tab;
use tab::read::geometry;
use tab::state::model::Depth;
use wire::{Code, NodeId};

use crate::act::aim;
use crate::act::editing::field;
use crate::call::gate::Call;
use crate::locate::element::Located;
use crate::miss::{self, Attempt, Miss};

/// The detail of an error that names the field which has the focus instead.
pub const HOLDER: &str = "focused";

/// `field` is what the element is, labels or holds. Returns it as it is once it has the focus.
pub async fn give_focus(
    call: &Call,
    tab: &Rc<Tab>,
    located: Located,
    field: &Field,
    caret: Caret,
) -> Attempt<Field> {
    // A script could focus what a person could not reach.
    aim::aim(tab, located, Reach::TYPE).await?;
    focus(call, tab, field.node, caret, true).await
}

/// With `is_new`, the probe notes the field as it is before the edit.
pub async fn focus(call: &Call, tab: &Tab, node: NodeId, caret: Caret, is_new: bool) -> Attempt<Field> {
    match tab.probe(probe::focus_on(node, caret, is_new)).await? {
        Focused::Taken(field) => Ok(field.placed_in(node.document)),
        Focused::Missed(FocusMiss::Detached) => Err(miss::left_page(tab, node)),
        Focused::Missed(FocusMiss::Refused) => {
            call.page(Depth::Quick).await?;
            let (words, other) = (tab.words_for(node), geometry::focused(tab).await?);
            if !tab.has_state(other, States::EDITABLE) {
                return Err(Miss::failed(
                    Code::TargetUnsuitable,
                    format!("{words} does not take the focus. Click it."),
                ));
            }
            let holder = tab.words_for(other);
            let message =
                format!("{words} does not keep the focus, which is in {holder}. Use that, or click first.");
            Err(Miss::failed(Code::TargetUnsuitable, message).with(HOLDER, holder))
        }
    }
}

/// The nameless field beside `node` to which that has handed the focus, as a list of recipients does.
pub async fn stand_in_for(tab: &Tab, node: NodeId) -> Option<NodeId> {
    let other = geometry::focused(tab).await.ok()?;
    let is_beside =
        tab.lineage(node).get(1).is_some_and(|it| tab.lineage(other).iter().take(4).any(|up| up == it));
    let is_named = |id| tab.read(|tree| tree.get(id).is_some_and(|it| !it.name.is_empty()));
    (is_beside && is_named(node) && !is_named(other) && tab.has_state(other, States::EDITABLE))
        .then_some(other)
}

/// What has the focus, after giving it back to a field that tabwright left. An edit begins here.
pub async fn resume(tab: &Tab) -> Attempt<Field> {
    if let Some(field) = tab.parked_field.take().filter(|it| tab.world(it.document).is_ok()) {
        tab.probe(probe::return_to_field(field.document)).await?;
    }
    let node = geometry::focused(tab).await?;
    Ok(field::with_model(tab, field::trace(tab, node).await?).await?)
}

pub fn note_input(call: &Call, tab: &Tab, field: &Field) {
    if field.is_editor()
        || matches!(field.kind, FieldKind::Text | FieldKind::Picked)
        || !field.parts.is_empty()
    {
        tab.unsaved_field.set(Some(field.node));
        call.memory.borrow_mut().has_edited = true;
    }
}
