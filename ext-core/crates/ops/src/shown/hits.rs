//! Search results as a reply gives them.

use engine::SearchMethod;
use engine::locate::{element, finding};
use engine::miss::Attempt;
use page::search::{Found, Hit, Query};
use page::view;
use tab::read::{gaps, geometry};
use wire::PixelBox;
use wire::choices::{Detail, SearchStrategy};

use crate::prelude::*;
use crate::shown::about;
use crate::shown::narrowing::Narrowing;

pub struct Asked<'a> {
    pub text: &'a str,
    /// Its role filters the hits. An element that it names is their scope.
    pub target: Option<&'a Locator>,
    pub limit: usize,
    pub detail: Detail,
    pub strategy: SearchStrategy,
    pub narrowing: &'a Narrowing,
}

#[skip_serializing_none]
#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Hits {
    partial: Option<Vec<String>>,
    #[serde(flatten)]
    pub method: SearchMethod,
    r#match: &'static str,
    total_candidates: usize,
    total_units: Option<usize>,
    scope: Option<&'static str>,
    returned: usize,
    truncated: Option<bool>,
    results: Vec<ShownHit>,
}

#[skip_serializing_none]
#[derive(Default, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct ShownHit {
    #[serde(rename = "node_id")]
    node_id: String,
    kind: String,
    label: String,
    role: String,
    interactive: bool,
    value: Option<String>,
    context: Option<String>,
    selector: Option<String>,
    text: Option<String>,
    score: Option<f64>,
    #[serde(flatten)]
    full: Option<InFull>,
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
pub struct InFull {
    bounding_box: PixelBox,
    heading_path: Vec<String>,
    landmark: String,
    scores: Scores,
}

#[derive(Serialize)]
struct Scores {
    lexical: f64,
    semantic: Option<f64>,
}

pub async fn search(
    call: &Call,
    Asked { text, target, limit, detail, strategy, narrowing }: Asked<'_>,
) -> Attempt<(Hits, Found)> {
    let role = target.and_then(|target| target.role.as_deref());
    let within = target.map(|it| Locator {
        query: None,
        role: None,
        name: it.name.clone().filter(|name| name != text),
        ..it.clone()
    });
    let within = within.filter(|within| *within != Locator::default());
    let searched = element::scope(call, within.as_ref(), Depth::Thorough).await?;
    let scope = Some(searched).filter(|_| within.is_some());
    let tab = call.chosen_tab()?;
    let query = Query { text, role, scope, ..Query::default() };
    let (mut found, method) = finding::find(call, &tab, &query, strategy, narrowing.pool(limit)).await?;
    let verdict = found.verdict();
    let truncated = narrowing.apply(&tab, &mut found.hits, |hit| hit.node, limit).await?;
    let nodes: Vec<_> = found.hits.iter().map(|hit| hit.node).collect();
    let described =
        if detail >= Detail::Compact { geometry::describe(&tab, &nodes, false).await? } else { Vec::new() };
    let result = |(index, hit): (usize, &Hit)| {
        let mut shown = show(&tab, hit, &found.hits)?;
        if let Some(Some(described)) = described.get(index) {
            (shown.selector, shown.score) =
                (Some(described.selector.clone()), Some(finding::rounded(hit.score)));
            shown.text = tab.read(|tree| tree.get(hit.node).map(|it| tree.text(it, 160)));
            shown.full = (detail >= Detail::Full).then(|| InFull {
                bounding_box: described.rect.rounded(),
                heading_path: hit.heading_path.clone(),
                landmark: hit.landmark.clone().unwrap_or_default(),
                scores: Scores {
                    lexical: finding::rounded(hit.lexical),
                    semantic: hit.meaning.map(finding::rounded),
                },
            });
        }
        Some(shown)
    };
    let results: Vec<ShownHit> = found.hits.iter().enumerate().filter_map(result).collect();
    let extent = (found.total_units, if scope.is_some() { "element" } else { "page" });
    let (total_units, scope) = (detail >= Detail::Compact).then_some(extent).unzip();
    let hits = Hits {
        partial: about::partial(&tab, &gaps::gaps_in(&tab, &[searched])),
        method,
        r#match: verdict,
        total_candidates: found.order.len(),
        total_units,
        scope,
        returned: results.len(),
        truncated,
        results,
    };
    Ok((hits, found))
}

fn show(tab: &Tab, hit: &Hit, all: &[Hit]) -> Option<ShownHit> {
    // Rows that differ only in their surroundings could not be told apart.
    let has_twin =
        all.iter().filter(|other| (&other.label, other.role) == (&hit.label, hit.role)).count() > 1;
    tab.read_with_refs(|tree, refs| {
        let node = tree.get(hit.node)?;
        Some(ShownHit {
            node_id: refs.of(tree, node).to_string(),
            kind: hit.kind.clone(),
            label: hit.label.clone(),
            role: hit.role.to_string(),
            interactive: hit.interactive,
            value: hit.excerpt.clone(),
            context: has_twin.then(|| view::context(tree, node, &hit.label).trim().to_owned()),
            ..ShownHit::default()
        })
    })
}
