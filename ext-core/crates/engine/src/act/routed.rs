//! An app's router leaves a view without a navigation. The view then drops its autosave, and what was typed in it.

use std::rc::Rc;

use chrome::input::keys::Chord;
use page::{Node, Role, States, Tree};
use policy::risk::is_dismissal;
use tab::Tab;
use tab::state::dialog::{Departure, Unsaved};
use tab::state::model::Depth;
use wire::choices::Clicking;
use wire::{Locator, Result};

use crate::act::departing;
use crate::call::gate::Call;
use crate::locate::choice::Want;
use crate::locate::element;
use crate::person::leaving;
use crate::session::saves::Saves;

/// To be awaited before a click.
pub async fn make_way(call: &Call, target: &Locator, how: &Clicking) -> Result<()> {
    let Ok(tab) = call.chosen_tab() else { return Ok(()) };
    let (is_saving, was_typed_in) =
        (tab.saves.borrow().is_busy(call.browser().now()), tab.share.borrow().was_typed_in);
    if !is_saving && !was_typed_in {
        return Ok(());
    }
    // The click finds its target again, and says what is wrong with it.
    let Ok(located) = element::locate(call, target, Want::suiting(Node::is_interactive)).await else {
        return Ok(());
    };
    let is_in = |test: fn(&Node) -> bool| {
        tab.read(|tree| {
            tree.get(located.node).is_some_and(|node| test(node) || tree.ancestors(node).any(test))
        })
    };
    if is_saving && is_in(|node| matches!(node.role, Role::Link | Role::Tab | Role::Navigation)) {
        // Unlike leaving the page, a click takes the focus by itself.
        call.off_the_clock(Saves::of(&tab, &call.session).wait()).await;
    }
    let dismisses = |tree: &Tree| tree.get(located.node).is_some_and(|node| dismisses_text(tree, node));
    let leaves =
        || is_in(|node| node.role == Role::Tab || leads_to_view(node)) || tab.read(|tree| dismisses(tree));
    if was_typed_in && leaves() {
        spare_draft(&tab, Departure::Click(target.clone(), how.clone())).await
    } else {
        Ok(())
    }
}

/// To be awaited before a key. Escape shuts a dialog.
pub async fn make_way_for_key(call: &Call, key: &str, target: Option<&Locator>) -> Result<()> {
    let is_escape = Chord::parse(key, false).is_ok_and(|chord| chord.is_escape());
    let Ok(tab) = call.chosen_tab() else { return Ok(()) };
    if !is_escape || !tab.share.borrow().was_typed_in {
        return Ok(());
    }
    call.page(Depth::Quick).await?;
    let shuts = tab.read(|tree| tree.iter().any(|node| node.role == Role::Dialog && holds_text(tree, node)));
    if shuts { spare_draft(&tab, Departure::Key(key.to_owned(), target.cloned())).await } else { Ok(()) }
}

async fn spare_draft(tab: &Rc<Tab>, departure: Departure) -> Result<()> {
    match leaving::unsaved_work(tab).await {
        theirs @ Some(Unsaved::Persons) => departing::hold_for(theirs, tab, departure),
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
