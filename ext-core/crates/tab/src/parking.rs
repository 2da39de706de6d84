//! Taking the focus from a field so that the page saves it, and keeping the way back.

use chrome::probe;
use wire::{Code, NodeId, Result};

use crate::tab::Tab;

/// Says whether the field had the focus, and lost it.
pub async fn leave(tab: &Tab, node: NodeId, despite_suggestions: bool) -> Result<bool> {
    let leaving = tab.probe(probe::leave_field(node, despite_suggestions));
    let has_left = match tab.unless_navigating(leaving).await {
        // The page's handler opened it, or sent the form.
        Err(error) if matches!(error.code, Code::DialogOpen | Code::UnexpectedNavigation) => true,
        outcome => outcome?,
    };
    if has_left {
        tab.unsaved_field.take();
        tab.parked_field.set(Some(node));
    }
    Ok(has_left)
}

/// The field that the session edited last, if it has not been left since and can be.
pub fn unsaved(tab: &Tab) -> Option<NodeId> {
    let unsaved = tab.unsaved_field.get();
    let is_theirs = tab.share.borrow().was_touched && !tab.is_being_driven();
    unsaved.filter(|it| tab.world(it.document).is_ok() && tab.obstruction().is_none() && !is_theirs)
}
