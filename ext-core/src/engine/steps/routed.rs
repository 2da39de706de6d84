//! An app's router leaves a view without a navigation. The view then drops its autosave, and what was typed in it.

use std::rc::Rc;

use page::{Node, Role, States, Tree};
use policy::risk::is_dismissal;
use wire::Result;
use wire::step::Step;

use super::navigation::hold_for;
use crate::engine::Cx;
use crate::engine::input::keys::Chord;
use crate::engine::saves::Saves;
use crate::engine::tab::{Look, Tab, Unsaved};
use crate::engine::target::Want;

/// To be awaited before a click.
pub async fn make_way(cx: &Cx, step: &Step) -> Result<()> {
    let (Some(target), Ok(tab)) = (&step.target, cx.chosen_tab()) else { return Ok(()) };
    let (is_saving, was_typed_in) = (Saves::are_under_way(&tab), tab.share.borrow().was_typed_in);
    if !is_saving && !was_typed_in {
        return Ok(());
    }
    // The click finds its target again, and says what is wrong with it.
    let Ok(located) = cx.locate(target, Want::suiting(Node::is_interactive)).await else { return Ok(()) };
    let is_in = |test: fn(&Node) -> bool| {
        tab.read(|tree, _| {
            tree.get(located.node).is_some_and(|node| test(node) || tree.ancestors(node).any(test))
        })
    };
    if is_saving && is_in(|node| matches!(node.role, Role::Link | Role::Tab | Role::Navigation)) {
        cx.wait_for_requests(&tab).await;
    }
    let dismisses = |tree: &Tree| tree.get(located.node).is_some_and(|node| dismisses_text(tree, node));
    let leaves =
        || is_in(|node| node.role == Role::Tab || leads_to_view(node)) || tab.read(|tree, _| dismisses(tree));
    if was_typed_in && leaves() { spare_draft(cx, &tab, step).await } else { Ok(()) }
}

/// To be awaited before a key. Escape shuts a dialog.
pub async fn make_way_for_key(cx: &Cx, step: &Step) -> Result<()> {
    let is_escape = |key: &str| Chord::parse(key, false).is_ok_and(|chord| chord.is_escape());
    let Ok(tab) = cx.chosen_tab() else { return Ok(()) };
    if !step.key.as_deref().is_some_and(is_escape) || !tab.share.borrow().was_typed_in {
        return Ok(());
    }
    cx.page(Look::Quick).await?;
    let shuts =
        tab.read(|tree, _| tree.iter().any(|node| node.role == Role::Dialog && holds_text(tree, node)));
    if shuts { spare_draft(cx, &tab, step).await } else { Ok(()) }
}

async fn spare_draft(cx: &Cx, tab: &Rc<Tab>, step: &Step) -> Result<()> {
    match cx.engine.unsaved_work(tab).await {
        theirs @ Some(Unsaved::Persons) => hold_for(theirs, tab, step),
        _ => Ok(()),
    }
}

fn dismisses_text(tree: &Tree, control: &Node) -> bool {
    let is_frame = |node: &&Node| node.role.is_dialog() || node.role == Role::Form;
    let around = tree.ancestors(control).find(is_frame).or_else(|| tree.ancestors(control).next());
    let label = tree.label(control);
    let name = control.attribute("icon").filter(|_| label.is_empty()).unwrap_or(&label);
    control.role == Role::Button
        && is_dismissal(name)
        && around.is_some_and(|around| holds_text(tree, around))
}

fn holds_text(tree: &Tree, around: &Node) -> bool {
    let is_filled = |node: &Node| {
        node.value.as_deref().is_some_and(|value| !value.is_empty()) || !node.children.is_empty()
    };
    tree.subtree(around).any(|node| node.states.contains(States::EDITABLE) && is_filled(node))
}

fn leads_to_view(node: &Node) -> bool {
    let address = node.attribute("href").filter(|_| node.role == Role::Link).unwrap_or("#");
    let is_in_page = address.starts_with('#') && !address.starts_with("#/") && !address.starts_with("#!");
    !is_in_page && !address.starts_with("javascript:")
}
