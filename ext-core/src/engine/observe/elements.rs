//! inspect and visual: elements with their boxes.

use page::search::Query;
use page::view::budget::Content;
use page::view::line::kind;
use page::view::{self, Inspection};
use page::{NodeId, Role};
use serde_json::{Value, json};
use wire::Result;
use wire::requests::{Detail, View};
use wire::step::Target;
use wire::text::clip;

use super::about;
use crate::engine::reply::Output;
use crate::engine::tab::{Look, Model};
use crate::engine::{Cx, Tab};

pub async fn inspect(cx: &Cx, view: &View) -> Result<Output> {
    let by_query = view.query.clone().map(|query| Target { query: Some(query), ..Target::default() });
    let scope = cx.scope(view.target.as_ref().or(by_query.as_ref()), Look::Thorough).await?;
    let (tab, limit, detail) = (cx.chosen_tab()?, view.limit.unwrap_or(12), view.detail.unwrap_or_default());
    let inspection = tab.read(|tree, _| {
        let node = tree.get(scope)?;
        let body = tree.subtree(node).take(8).find(|it| node.role == Role::Document && it.tag == "body");
        Some(view::inspect(tree, body.unwrap_or(node), limit))
    });
    let Inspection { target, context_root, ancestors, siblings, nearby_interactives, children } =
        inspection.ok_or_else(|| tab.hidden("The element"))?;
    let mut output = about(&tab);
    for (key, node, detail) in
        [("target", target, detail.max(Detail::Compact)), ("contextRoot", context_root, Detail::Lean)]
    {
        output = output.with(key, summaries(&tab, &[node], detail).await?.pop());
    }
    let lists = [
        ("children", children),
        ("nearbyInteractives", nearby_interactives),
        ("siblings", siblings),
        ("ancestors", ancestors),
    ];
    for (key, nodes) in lists {
        output = output
            .with_content(key, Content::Items(summaries(&tab, &nodes, detail.min(Detail::Full)).await?));
    }
    Ok(output)
}

async fn summaries(tab: &Tab, nodes: &[NodeId], detail: Detail) -> Result<Vec<Value>> {
    let described = if detail >= Detail::Compact {
        tab.describe(nodes, detail == Detail::Debug).await?
    } else {
        Vec::new()
    };
    let Model { page, refs, .. } = &mut *tab.model();
    let summary = |(index, id): (usize, &NodeId)| {
        let mut summary = Value::Object(view::summary(page.tree(), page.tree().get(*id)?, refs));
        if let Some(Some(described)) = described.get(index) {
            (summary["selector"], summary["boundingBox"]) =
                (described.selector.as_str().into(), described.rect.to_json());
            summary["inViewport"] = page.in_viewport(*id).into();
            if let (Some(styles), Some(html)) = (&described.styles, &described.html) {
                (summary["styles"], summary["html"]) = (styles.clone(), html.as_str().into());
            }
        }
        Some(summary)
    };
    Ok(nodes.iter().enumerate().filter_map(summary).collect())
}

/// The controls, those in the viewport first; or what a query finds.
pub async fn visual(cx: &Cx, view: &View) -> Result<Output> {
    let scope = cx.scope(view.target.as_ref(), Look::Thorough).await?;
    let (tab, limit) = (cx.chosen_tab()?, view.limit.unwrap_or(25));
    let mut output = about(&tab);
    let (total, nodes): (usize, Vec<NodeId>) = if let Some(text) = &view.query {
        let query = Query { text, scope: Some(scope), ..Query::default() };
        let (found, ran) = cx.find(&tab, &query, view.search_strategy.unwrap_or_default(), limit).await?;
        output = ran.add_to(output);
        (found.order.len(), found.hits.iter().map(|hit| hit.node).collect())
    } else {
        let page = &tab.model().page;
        let below = page.tree().get(scope).into_iter().flat_map(|scope| page.tree().subtree(scope));
        let mut controls: Vec<NodeId> =
            below.filter(|it| it.is_interactive() && it.tag != "option").map(|it| it.id).collect();
        controls.sort_by_cached_key(|id| !page.in_viewport(*id));
        (controls.len(), controls.into_iter().take(limit).collect())
    };
    let described = tab.describe(&nodes, false).await?;
    let elements: Vec<Value> = tab.read(|tree, refs| {
        let element = |(id, described): (&NodeId, Option<crate::engine::tab::Described>)| {
            let (node, rect) = (tree.get(*id)?, described?.rect.to_json());
            let label = Some(tree.label(node)).filter(|label| !label.is_empty()).unwrap_or_else(|| tree.text(node, 100));
            let id = refs.of(tree, node).to_string();
            Some(json!({"node_id": id, "kind": kind(node), "label": clip(&label, 100), "box": rect, "source": "dom"}))
        };
        nodes.iter().zip(described).filter_map(element).collect()
    });
    let output = output.with("totalCandidates", total).with("returned", elements.len());
    Ok(output.with("truncated", total > limit).with_content("elements", Content::Items(elements)))
}
