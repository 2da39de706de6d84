//! Chromium's own accessibility tree of the top frame, without secrets.

use chrome::cdp;
use chrome::probe::objects;
use page::States;
use rustc_hash::{FxHashMap, FxHashSet};
use tab::Tab;
use tab::state::model::Depth;
use wire::redact::{self, REDACTED};
use wire::{FreeForm, Result};

use crate::call::gate::Call;

pub async fn tree(call: &Call) -> Result<FreeForm> {
    let tab = call.page(Depth::Quick).await?;
    let mut tree = tab.send(None, cdp::dom::accessibility_tree()).await?;
    let secrets = secret_fields(&tab).await?;
    tab.check_origin()?;
    if let Some(nodes) = tree["nodes"].as_array_mut().filter(|_| !call.secrets().is_empty()) {
        // Each is one drawn line of a text, which may end in the middle of a secret.
        nodes.retain(|node| node["role"]["value"] != "InlineTextBox");
    }
    let nodes = tree["nodes"].as_array_mut().map(Vec::as_mut_slice).unwrap_or_default();
    hide_secrets(nodes, &secrets);
    Ok(tree)
}

/// As backend node ids.
async fn secret_fields(tab: &Tab) -> Result<FxHashSet<i64>> {
    let mut found = FxHashSet::default();
    let Some(world) = tab.top_world() else { return Ok(found) };
    let locals: Vec<u32> = tab.read(|tree| {
        let secret =
            tree.iter().filter(|it| it.id.document == world.document && it.states.contains(States::SECRET));
        secret.map(|node| node.id.local).collect()
    });
    for local in locals {
        let Some(object) = tab.send(None, objects::node_of(&world, local)).await? else { continue };
        found.insert(tab.send(None, cdp::dom::backend_node_of(&object)).await?);
    }
    tab.release_objects(&world);
    Ok(found)
}

/// A field's value is also the name of the text inside it, and may be part of its label's.
fn hide_secrets(nodes: &mut [FreeForm], secrets: &FxHashSet<i64>) {
    let is_secret =
        |node: &FreeForm| node["backendDOMNodeId"].as_i64().is_some_and(|id| secrets.contains(&id));
    let positions: FxHashMap<String, usize> =
        nodes.iter().enumerate().map(|(at, it)| (it["nodeId"].to_string(), at)).collect();
    let values: Vec<String> = (nodes.iter().filter(|node| is_secret(node)))
        .filter_map(|node| node["value"]["value"].as_str().filter(|it| it.len() > 2).map(str::to_owned))
        .collect();
    let mut stack: Vec<(usize, &str)> =
        (0..nodes.len()).filter(|at| is_secret(&nodes[*at])).map(|at| (at, "value")).collect();
    while let Some((at, key)) = stack.pop() {
        let node = &mut nodes[at];
        node[key] = FreeForm::from_iter([("type", "string"), ("value", REDACTED)]);
        let children = node["childIds"].as_array().into_iter().flatten();
        stack.extend(children.filter_map(|id| positions.get(&id.to_string())).map(|child| (*child, "name")));
    }
    let mut parts: Vec<&mut FreeForm> = nodes
        .iter_mut()
        .filter_map(FreeForm::as_object_mut)
        .flat_map(|it| it.iter_mut())
        .filter(|(key, _)| !key.contains("Id"))
        .map(|(_, part)| part)
        .collect();
    while let Some(part) = parts.pop() {
        match part {
            FreeForm::String(text) if text.starts_with("http") => *text = redact::url(text).into_owned(),
            FreeForm::String(text) => values.iter().for_each(|value| *text = text.replace(value, REDACTED)),
            FreeForm::Array(items) => parts.extend(items),
            FreeForm::Object(fields) => parts.extend(fields.values_mut()),
            _ => {}
        }
    }
}
