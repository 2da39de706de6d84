//! Searches, maps and inspections, with the shaping arguments that only granular operations take.

use page::refs::Lookup;
use page::view::budget::Content;
use page::view::summary;
use page::{Node, NodeId, Ref, Refs, Role, Tree};
use serde_json::{Value, json};
use wire::Result;
use wire::text::clip;

use super::declaration::target;
use crate::engine::Cx;
use crate::engine::reply::Output;
use crate::engine::tab::{Look, Rect};
use crate::tools::parse;

/// How many hits are looked through for those in an area.
const MAX_HITS: usize = 200;
const MAX_DESCENDANTS: usize = 200;

pub async fn search(cx: &Cx, input: Value) -> Result<Output> {
    let strategy = if input["mode"] == "hybrid" { "deep".into() } else { input["mode"].clone() };
    scoped(cx, json!({"mode": "search", "searchStrategy": strategy}), &input, 5).await
}

pub async fn visual(cx: &Cx, input: Value) -> Result<Output> {
    scoped(cx, json!({"mode": "visual"}), &input, 80).await
}

async fn scoped(cx: &Cx, mut view: Value, input: &Value, usual_limit: usize) -> Result<Output> {
    let limit = input["maxResults"].as_u64().map_or(usual_limit, |limit| limit as usize);
    (view["query"], view["detail"], view["target"]) =
        (input["query"].clone(), input["detail"].clone(), target(input));
    if input["scope"] == "focused" && view["target"].is_null() {
        view["target"] = around_focus(cx).await?;
    }
    let mut area: Option<Rect> = parse(input["clip"].clone())?;
    if area.is_none() && input["scope"] == "viewport" {
        let metrics = cx.tab().await?.send(None, "Page.getLayoutMetrics", json!({})).await?;
        let side = |key: &str| metrics["cssLayoutViewport"][key].as_f64().unwrap_or_default();
        area = Some(Rect { x: 0.0, y: 0.0, width: side("clientWidth"), height: side("clientHeight") });
    }
    view["limit"] = if area.is_some() { MAX_HITS } else { limit }.into();
    let mut output = cx.observe(&parse(view)?).await?;
    let (Some(area), Some((_, Content::Items(items)))) = (area, output.content.first_mut()) else {
        return Ok(output);
    };
    let tab = cx.chosen_tab()?;
    let with_node = |item: Value| Some((tab.read(|tree, refs| node_of(tree, refs, &item))?, item));
    let (nodes, hits): (Vec<NodeId>, Vec<Value>) = items.drain(..).filter_map(with_node).unzip();
    let placed = hits.into_iter().zip(tab.describe(&nodes, false).await?);
    items.extend(
        placed.filter(|(_, it)| it.as_ref().is_some_and(|it| it.rect.meets(&area))).map(|(hit, _)| hit),
    );
    let within = items.len();
    items.truncate(limit);
    Ok(output.with("returned", within.min(limit)).with("truncated", within > limit))
}

/// The dialog, form or landmark that holds the focus, as a target. With none, the page.
async fn around_focus(cx: &Cx) -> Result<Value> {
    let tab = cx.page(Look::Quick).await?;
    let focused = tab.focused().await?;
    let around = tab.read(|tree, refs| {
        let is_context = |it: &&Node| it.role.is_dialog() || it.role.is_landmark() || it.tag == "form";
        tree.ancestors(tree.get(focused)?).find(is_context).map(|node| refs.of(tree, node))
    });
    Ok(around.map(|found| json!({"nodeId": found.to_string()})).unwrap_or_default())
}

pub async fn inspect(cx: &Cx, input: Value) -> Result<Output> {
    let number = |key: &str, usual| input[key].as_u64().map_or(usual, |given| given as usize);
    let (depth, breadth, max_text) = (number("depth", 2), number("maxChildren", 30), number("maxText", 400));
    let view =
        json!({"mode": "inspect", "target": target(&input), "detail": input["detail"], "limit": breadth});
    let mut output = cx.observe(&parse(view)?).await?;
    cx.chosen_tab()?.read(|tree, refs| {
        if let Some(shown) = output.fields.get_mut("target").filter(|shown| shown.get("text").is_some())
            && let Some(node) = node_of(tree, refs, shown).and_then(|id| tree.get(id))
        {
            shown["text"] = clip(&tree.text(node, max_text + 1), max_text).into();
        }
        if let Some((_, Content::Items(children))) =
            output.content.iter_mut().find(|(key, _)| *key == "children")
        {
            children.retain(|_| depth > 0);
            let mut room = MAX_DESCENDANTS;
            children.iter_mut().for_each(|child| deepen(tree, refs, child, (depth - 1, breadth), &mut room));
        }
    });
    Ok(output)
}

/// Gives a shown node its children, for so many more levels.
fn deepen(
    tree: &Tree,
    refs: &mut Refs,
    shown: &mut Value,
    (depth, breadth): (usize, usize),
    room: &mut usize,
) {
    let Some(node) = node_of(tree, refs, shown).and_then(|id| tree.get(id)).filter(|_| depth > 0) else {
        return;
    };
    let elements = tree.children(node).filter(|child| child.role != Role::Text).take(breadth.min(*room));
    let mut children: Vec<Value> = elements.map(|child| summary(tree, child, refs).into()).collect();
    *room -= children.len();
    children.iter_mut().for_each(|child| deepen(tree, refs, child, (depth - 1, breadth), room));
    if !children.is_empty() {
        shown["children"] = children.into();
    }
}

fn node_of(tree: &Tree, refs: &mut Refs, shown: &Value) -> Option<NodeId> {
    match refs.look_up(tree, Ref::parse(shown["node_id"].as_str()?)?) {
        Lookup::Same(node) | Lookup::Rebound(node) => Some(node),
        _ => None,
    }
}
