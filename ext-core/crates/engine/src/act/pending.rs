//! Before a step takes the focus from a field with suggestions open, sees that the page keeps the field's text.

use chrome::probe;
use page::Node;
use page::notation::{Notation, Wanted};
use tab::{Tab, parking};
use wire::text::quote;
use wire::{Code, Error, Locator, Result};

use crate::act::editing::field;
use crate::act::{fill, settle};
use crate::call::gate::Call;
use crate::call::memory::Pending;
use crate::locate::choice::Want;
use crate::locate::element;

/// Without a target, the step's input goes to that very field.
pub async fn commit_before(call: &Call, target: Option<&Locator>) -> Result<()> {
    let (Some(pending), Some(target)) = (call.memory.borrow_mut().pending.take(), target) else {
        return Ok(());
    };
    let tab = call.chosen_tab()?;
    if is_for_field(call, &tab, &pending, target).await || parking::unsaved(&tab).is_none() {
        return Ok(());
    }
    let Pending { node, words, text, shown } = pending;
    let mark = settle::mark(call, &tab, Some(node.document));
    parking::leave(&tab, node, true).await?;
    settle::settle(call, &mark).await?;
    let Some(now) = if mark.is_superseded() { Ok(None) } else { field::read(&tab, node).await }? else {
        return Ok(());
    };
    if Wanted::new(&shown).is_held(&now.value, &Notation::default()) {
        return Ok(());
    }
    let list = tab.locator_of(now.node).unwrap_or_default();
    Box::pin(fill::select(call, &list, &text)).await.map_err(Error::from).map_err(|error| {
        let text = quote(&text, 80);
        let message =
            format!("{words} lost {text} as it was left, so this step did not run. {}", error.message);
        Error { code: Code::ValueMismatch, message, ..error }
    })
}

/// A target that is not there yet may be a suggestion that is still to come.
async fn is_for_field(call: &Call, tab: &Tab, pending: &Pending, target: &Locator) -> bool {
    let Ok(located) = element::locate(call, target, Want::suiting(Node::is_interactive)).await else {
        return true;
    };
    let (field, node) = (pending.node, located.node);
    field.document == node.document && tab.peek(probe::belongs_to(field, node.local)).await.unwrap_or(true)
}
