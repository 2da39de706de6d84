//! Before a step takes the focus from a field with suggestions open, sees that the page keeps the field's text.

use page::Node;
use page::notation::{Notation, Wanted};
use serde_json::json;
use wire::step::{Step, Target};
use wire::text::quote;
use wire::{Code, Result};

use super::{Operation, select};
use crate::engine::target::Want;
use crate::engine::widgets::field::Field;
use crate::engine::widgets::focus::{self, Pending};
use crate::engine::{Cx, Tab};

const TAKING_FOCUS: [&str; 8] =
    ["click", "doubleClick", "fill", "fillForm", "replaceText", "select", "type", "press"];

pub async fn commit_before(cx: &Cx, operation: &Operation, step: &Step) -> Result<()> {
    if !TAKING_FOCUS.contains(&operation.name) {
        return Ok(());
    }
    let Some(pending) = cx.slots.get::<Option<Pending>>().take() else { return Ok(()) };
    let tab = cx.chosen_tab()?;
    let stays = match &step.target {
        Some(target) => is_for_field(cx, &tab, &pending, target).await,
        None => step.fields.is_none(),
    };
    if stays || focus::unsaved(&tab).is_none() {
        return Ok(());
    }
    let Pending { node, words, text, shown } = pending;
    let mark = cx.mark(&tab, Some(node.document));
    focus::leave(&tab, node, true).await?;
    cx.settle(&mark).await?;
    let Some(now) = if mark.is_superseded() { Ok(None) } else { Field::read(&tab, node).await }? else {
        return Ok(());
    };
    if Wanted::new(&shown).is_held(&now.value, &Notation::default()) {
        return Ok(());
    }
    let list = tab.target_for(now.node, &Target::default());
    Box::pin(select::select_in(cx, &Step::default(), &list, &text)).await.map_err(|error| {
        let text = quote(&text, 80);
        let message =
            format!("{words} lost {text} as it was left, so this step did not run. {}", error.message);
        wire::Error { code: Code::ValueMismatch, message, ..error }
    })
}

/// A target that is not there yet may be a suggestion that is still to come.
async fn is_for_field(cx: &Cx, tab: &Tab, pending: &Pending, target: &Target) -> bool {
    let Ok(located) = cx.locate(target, Want::suiting(Node::is_interactive)).await else { return true };
    let (field, node) = (pending.node, located.node);
    field.document == node.document
        && tab.peek(field.document, "belongsTo", json!([field.local, node.local])).await.unwrap_or(true)
}
