//! An app's router leaves a view without a navigation. The view then drops its autosave, and what was typed in it.

use super::navigation::ask_to_leave;
use crate::engine::Cx;
use crate::engine::saves::Saves;
use crate::engine::tab::Unsaved;
use crate::engine::target::Want;
use crate::page::{Node, Role};
use crate::protocol::Result;
use crate::protocol::step::Step;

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
    if was_typed_in && is_in(leads_to_view) && cx.engine.unsaved_work(&tab).await == Some(Unsaved::Persons) {
        ask_to_leave(cx, &tab, step).await?;
    }
    Ok(())
}

fn leads_to_view(node: &Node) -> bool {
    let address = node.attribute("href").filter(|_| node.role == Role::Link).unwrap_or("#");
    let is_in_page = address.starts_with('#') && !address.starts_with("#/") && !address.starts_with("#!");
    !is_in_page && !address.starts_with("javascript:")
}
