//! Search results as the reply gives them.

use page::search::{Found, Hit, Query};
use page::view::budget::Content;
use serde_json::{Value, json};
use wire::requests::{Detail, SearchStrategy, View};
use wire::step::Target;
use wire::text::clip;
use wire::{Code, Result};

use super::about;
use crate::engine::Cx;
use crate::engine::finding::{Ran, rounded};
use crate::engine::reply::Output;
use crate::engine::tab::Look;

const DEFAULT_LIMIT: usize = 12;

#[derive(Default)]
pub struct Asked<'a> {
    pub text: &'a str,
    /// Its role filters the hits. An element that it names is their scope.
    pub target: Option<&'a Target>,
    pub limit: usize,
    pub detail: Detail,
    pub strategy: SearchStrategy,
}

pub async fn observe(cx: &Cx, view: &View) -> Result<Output> {
    let target = view.target.as_ref();
    let text = view.query.as_deref().or(target.and_then(|it| it.query.as_deref().or(it.name.as_deref())));
    let text =
        text.ok_or_else(|| Code::InvalidRequest.error("search needs query. For an overview, use outline."))?;
    let (limit, detail) = (view.limit.unwrap_or(DEFAULT_LIMIT), view.detail.unwrap_or_default());
    let strategy = view.search_strategy.unwrap_or_default();
    let (output, ..) = search(cx, Asked { text, target, limit, detail, strategy }).await?;
    let mut whole = about(&*cx.chosen_tab()?).with("query", clip(text, 120));
    whole.fields.extend(output.fields);
    Ok(Output { content: output.content, ..whole })
}

pub async fn search(
    cx: &Cx,
    Asked { text, target, limit, detail, strategy }: Asked<'_>,
) -> Result<(Output, Found, Ran)> {
    let role = target.and_then(|target| target.role.as_deref());
    let within = target.map(|it| Target {
        query: None,
        role: None,
        name: it.name.clone().filter(|name| name != text),
        ..it.clone()
    });
    let within = within.filter(|within| *within != Target::default());
    let searched = cx.scope(within.as_ref(), Look::Thorough).await?;
    let scope = Some(searched).filter(|_| within.is_some());
    let tab = cx.chosen_tab()?;
    let (found, ran) =
        cx.find(&tab, &Query { text, role, scope, ..Query::default() }, strategy, limit).await?;
    let nodes: Vec<_> = found.hits.iter().map(|hit| hit.node).collect();
    let described = if detail >= Detail::Compact { tab.describe(&nodes, false).await? } else { Vec::new() };
    let result = |(index, hit): (usize, &Hit)| -> Option<Value> {
        let (id, text) =
            tab.read(|tree, refs| tree.get(hit.node).map(|it| (refs.of(tree, it), tree.text(it, 160))))?;
        let Hit { kind, label, role, interactive, .. } = hit;
        let mut result = json!({"node_id": id.to_string(), "kind": kind, "label": label, "role": role.to_string(), "interactive": interactive});
        if let Some(excerpt) = &hit.excerpt {
            result["value"] = excerpt.as_str().into();
        }
        // Rows that differ only in their surroundings could not be told apart.
        if found.hits.iter().filter(|other| (&other.label, other.role) == (label, *role)).count() > 1 {
            let context =
                tab.read(|tree, _| tree.get(hit.node).map(|it| page::view::context(tree, it, label)))?;
            result["context"] = context.trim().into();
        }
        if let Some(Some(described)) = described.get(index) {
            (result["selector"], result["text"]) = (described.selector.as_str().into(), text.into());
            result["score"] = rounded(hit.score).into();
            if detail >= Detail::Full {
                (result["boundingBox"], result["headingPath"]) =
                    (described.rect.to_json(), hit.heading_path.clone().into());
                result["landmark"] = hit.landmark.clone().unwrap_or_default().into();
                result["scores"] =
                    json!({"lexical": rounded(hit.lexical), "semantic": hit.meaning.map(rounded)});
            }
        }
        Some(result)
    };
    let results: Vec<Value> = found.hits.iter().enumerate().filter_map(result).collect();
    let mut output = ran
        .add_to(tab.with_gaps(Output::default(), &tab.gaps_in(&[searched])))
        .with("match", found.verdict())
        .with("totalCandidates", found.order.len());
    if detail >= Detail::Compact {
        output = output
            .with("totalUnits", found.total_units)
            .with("scope", if scope.is_some() { "element" } else { "page" });
    }
    Ok((output.with("returned", results.len()).with_content("results", Content::Items(results)), found, ran))
}
