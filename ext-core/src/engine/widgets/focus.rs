//! The focus: giving it to a field, and taking it away so that the page saves what was entered.

use std::rc::Rc;

use page::{NodeId, States};
use policy::risk;
use serde::{Deserialize, Serialize};
use serde_json::json;
use wire::{Code, Result};

use super::field::{Field, Kind};
use crate::engine::attempt::{Act, Reach};
use crate::engine::tab::Look;
use crate::engine::target::Located;
use crate::engine::{Cx, Tab};

const LEAVING_MS: f64 = 4000.0;

pub const TYPING: Act = Act { verb: "typing in", risk: risk::of_typing };

#[derive(Clone, Copy, PartialEq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Caret {
    Kept,
    End,
}

#[derive(Deserialize)]
#[serde(untagged)]
enum Focus {
    Taken(Box<Field>),
    Missed(Miss),
}

#[derive(Deserialize)]
#[serde(rename_all = "lowercase")]
enum Miss {
    Refused,
    Detached,
}

/// What comes after the running step, which decides whether that step leaves its field.
#[derive(Debug, Clone, Copy, Default, PartialEq)]
pub enum Sequel {
    /// Keys, which may be meant for the field as it is.
    #[default]
    Keys,
    /// A gesture, which may be on an editor's toolbar.
    Pointer,
    /// Another field of the same step, which looks at them all at its end.
    Field,
    Other,
}

/// The field of a tab that has had input, and has not been left since.
#[derive(Default)]
pub(super) struct Unsaved(pub Option<NodeId>);

/// Text in a field that kept the focus for its suggestions, and that may lose the text with the focus.
pub struct Pending {
    pub node: NodeId,
    pub words: String,
    pub text: String,
    pub shown: String,
}

#[derive(Default)]
struct HasEdited(bool);

impl Sequel {
    /// By the name of the next action, or shell command.
    pub fn of(next: Option<&str>) -> Self {
        match next {
            Some("press" | "key" | "type") => Self::Keys,
            Some("click" | "doubleClick" | "hover" | "select") => Self::Pointer,
            _ => Self::Other,
        }
    }

    pub fn announce(self, cx: &Cx) {
        cx.slots.get::<Self>().replace(self);
    }

    pub fn expected(cx: &Cx) -> Self {
        *cx.slots.get::<Self>().borrow()
    }

    pub(super) fn leaves(self, field: &Field) -> bool {
        match self {
            Self::Keys => false,
            Self::Pointer => !field.is_editor() || field.is_text_area(),
            Self::Field | Self::Other => true,
        }
    }
}

/// `field` is what the element is, labels or holds. Returns it as it is once it has the focus.
pub async fn give_focus(
    cx: &Cx,
    tab: &Rc<Tab>,
    located: Located,
    field: &Field,
    caret: Caret,
) -> Result<Field> {
    // A script could focus what a person could not reach.
    tab.aim(located, Reach::TYPE).await?;
    focus(cx, tab, field.node, caret, true).await
}

/// With `is_new`, the probe notes the field as it is before the edit.
pub(super) async fn focus(cx: &Cx, tab: &Tab, node: NodeId, caret: Caret, is_new: bool) -> Result<Field> {
    match tab.probe(node.document, "focusOn", json!([node.local, caret, is_new])).await? {
        Focus::Taken(field) => Ok(field.placed_in(node.document)),
        Focus::Missed(Miss::Detached) => Err(tab.left_page(node)),
        Focus::Missed(Miss::Refused) => {
            cx.page(Look::Quick).await?;
            let (words, other) = (tab.words_for(node), tab.focused().await?);
            Err(Code::TargetUnsuitable.error(match tab.has_state(other, States::EDITABLE) {
                true => format!(
                    "{words} does not keep the focus, which is in {}. Use that, or click first.",
                    tab.words_for(other)
                ),
                false => format!("{words} does not take the focus. Click it."),
            }))
        }
    }
}

/// The field that was left, so that keys without a target go back there.
#[derive(Default)]
struct Parked(Option<NodeId>);

pub fn parked(tab: &Tab) -> Option<NodeId> {
    tab.slots.get::<Parked>().borrow().0
}

/// What has the focus, after giving it back to a field that tabwright left. An edit begins here.
pub async fn resume(tab: &Tab) -> Result<Field> {
    if let Some(field) = tab.slots.get::<Parked>().take().0.filter(|it| tab.world(it.document).is_ok()) {
        tab.probe::<()>(field.document, "returnToField", json!([])).await?;
    }
    let node = tab.focused().await?;
    Field::trace(tab, node).await?.with_model(tab).await
}

pub fn note_input(cx: &Cx, tab: &Tab, field: &Field) {
    if field.is_editor() || matches!(field.kind, Kind::Text | Kind::Picked) || !field.parts.is_empty() {
        tab.slots.get::<Unsaved>().replace(Unsaved(Some(field.node)));
        cx.slots.get::<HasEdited>().replace(HasEdited(true));
    }
}

/// Says whether the field had the focus, and lost it.
pub async fn leave(tab: &Tab, node: NodeId, despite_suggestions: bool) -> Result<bool> {
    let leaving = tab.probe(node.document, "leaveField", json!([node.local, despite_suggestions]));
    let has_left = match tab.unless_navigating(leaving).await {
        // The page's handler opened it, or sent the form.
        Err(error) if matches!(error.code, Code::DialogOpen | Code::UnexpectedNavigation) => true,
        outcome => outcome?,
    };
    if has_left {
        tab.slots.get::<Unsaved>().take();
        tab.slots.get::<Parked>().replace(Parked(Some(node)));
    }
    Ok(has_left)
}

/// The field that the session edited last, if it has not been left since and can be.
pub fn unsaved(tab: &Tab) -> Option<NodeId> {
    let unsaved = tab.slots.get::<Unsaved>().borrow().0;
    let is_theirs = tab.share.borrow().was_touched && !tab.is_being_driven();
    unsaved.filter(|it| tab.world(it.document).is_ok() && tab.obstruction().is_none() && !is_theirs)
}

/// Has the page save that field, as it does when a person moves on.
async fn leave_unsaved(cx: &Cx, tab: &Rc<Tab>) -> Result<()> {
    let Some(node) = unsaved(tab) else { return Ok(()) };
    let was_fresh = tab.model().is_fresh;
    let mark = cx.mark(tab, Some(node.document));
    match leave(tab, node, false).await? {
        true => cx.settle(&mark).await,
        false => {
            tab.model().is_fresh = was_fresh;
            Ok(())
        }
    }
}

/// At the end of a call that had input. A page that cannot answer has said so to the steps before.
pub async fn leave_at_end(cx: &Cx) {
    if let Some(Pending { words, .. }) = cx.slots.get::<Option<Pending>>().take() {
        cx.note(format!("{words} has suggestions open. The page may take its text only once one is chosen."));
    }
    let Some(tab) = cx.bound_tab().filter(|_| cx.has_turn() && cx.slots.get::<HasEdited>().take().0) else {
        return;
    };
    cx.progress.deadline.set(cx.clock() + LEAVING_MS);
    if let Some(Err(error)) = cx.engine.browser.within(LEAVING_MS, leave_unsaved(cx, &tab)).await {
        cx.note(format!("The field could not be left, so the page may not have saved it. {}", error.message));
    }
}
