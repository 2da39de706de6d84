//! raw-snapshot: Chromium's own accessibility tree of the top frame.

use page::States;
use page::view::budget::Content;
use rustc_hash::{FxHashMap, FxHashSet};
use serde_json::{Value, json};
use wire::redact::{self, REDACTED};
use wire::requests::View;
use wire::text::clip;
use wire::{Result, frames};

use super::about;
use crate::engine::reply::Output;
use crate::engine::tab::Look;
use crate::engine::{Cx, Tab};

pub async fn snapshot(cx: &Cx, view: &View) -> Result<Output> {
    let tab = cx.page(Look::Quick).await?;
    let mut tree = tab.send(None, "Accessibility.getFullAXTree", json!({})).await?;
    let secrets = secret_fields(&tab).await?;
    tab.check_origin()?;
    if let Some(nodes) = tree["nodes"].as_array_mut().filter(|_| !cx.secrets().is_empty()) {
        // Each is one drawn line of a text, which may end in the middle of a secret.
        nodes.retain(|node| node["role"]["value"] != "InlineTextBox");
    }
    let nodes = tree["nodes"].as_array_mut().map(Vec::as_mut_slice).unwrap_or_default();
    hide_secrets(nodes, &secrets);
    let preview = |node: &Value| {
        let text = |key: &str| node[key]["value"].as_str().map(|text| clip(text, 120).into_owned());
        let mut shown = json!({"axNodeId": node["nodeId"], "backendDOMNodeId": node["backendDOMNodeId"], "role": text("role"), "name": text("name")});
        if let Some(value) = text("value") {
            shown["value"] = value.into();
        }
        shown
    };
    let shown = nodes.iter().filter(|node| node["ignored"] != true).take(view.limit.unwrap_or(40));
    let (shown, total): (Vec<Value>, _) = (shown.map(preview).collect(), nodes.len());
    let artifact = cx.store_artifact("application/json", frames::Content::Text(tree.to_string())).await?;
    Ok(about(&tab)
        .with("totalNodes", total)
        .with("snapshot", artifact)
        .with_content("nodes", Content::Items(shown)))
}

/// As backend node ids.
async fn secret_fields(tab: &Tab) -> Result<FxHashSet<i64>> {
    let mut found = FxHashSet::default();
    let Some(world) = tab.top_world() else { return Ok(found) };
    let locals: Vec<u32> = tab.read(|tree, _| {
        let secret =
            tree.iter().filter(|it| it.id.document == world.document && it.states.contains(States::SECRET));
        secret.map(|node| node.id.local).collect()
    });
    for local in locals {
        let object = tab.object(&world, &format!("tabwright.nodeOf({local})")).await?;
        let described = tab.send(None, "DOM.describeNode", json!({ "objectId": object })).await?;
        found.extend(described["node"]["backendNodeId"].as_i64());
    }
    tab.release_objects(&world);
    Ok(found)
}

/// A field's value is also the name of the text inside it, and may be part of its label's.
fn hide_secrets(nodes: &mut [Value], secrets: &FxHashSet<i64>) {
    let is_secret = |node: &Value| node["backendDOMNodeId"].as_i64().is_some_and(|id| secrets.contains(&id));
    let positions: FxHashMap<String, usize> =
        nodes.iter().enumerate().map(|(at, it)| (it["nodeId"].to_string(), at)).collect();
    let values: Vec<String> = (nodes.iter().filter(|node| is_secret(node)))
        .filter_map(|node| node["value"]["value"].as_str().filter(|it| it.len() > 2).map(str::to_owned))
        .collect();
    let mut stack: Vec<(usize, &str)> =
        (0..nodes.len()).filter(|at| is_secret(&nodes[*at])).map(|at| (at, "value")).collect();
    while let Some((at, key)) = stack.pop() {
        let node = &mut nodes[at];
        node[key] = json!({"type": "string", "value": REDACTED});
        let children = node["childIds"].as_array().into_iter().flatten();
        stack.extend(children.filter_map(|id| positions.get(&id.to_string())).map(|child| (*child, "name")));
    }
    let mut parts: Vec<&mut Value> = nodes
        .iter_mut()
        .filter_map(Value::as_object_mut)
        .flat_map(|it| it.iter_mut())
        .filter(|(key, _)| !key.contains("Id"))
        .map(|(_, part)| part)
        .collect();
    while let Some(part) = parts.pop() {
        match part {
            Value::String(text) if text.starts_with("http") => *text = redact::url(text).into_owned(),
            Value::String(text) => values.iter().for_each(|value| *text = text.replace(value, REDACTED)),
            Value::Array(items) => parts.extend(items),
            Value::Object(fields) => parts.extend(fields.values_mut()),
            _ => {}
        }
    }
}
