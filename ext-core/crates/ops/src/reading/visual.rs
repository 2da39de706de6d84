//! visual: the controls with their boxes, those in the viewport first; or what a query finds.

use engine::SearchMethod;
use engine::locate::{element, finding};
use page::search::Query;
use page::view::line::kind;
use tab::read::geometry;
use wire::PixelBox;
use wire::choices::SearchStrategy;

use crate::prelude::*;
use crate::shown::about::About;
use crate::shown::narrowing::Narrowing;

#[derive(Default, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Visual {
    pub target: Option<Locator>,
    pub query: Option<String>,
    #[schemars(range(min = 1, max = 200))]
    pub limit: Option<usize>,
    #[serde(default)]
    pub search_strategy: SearchStrategy,
    #[serde(flatten)]
    #[schemars(skip)]
    pub narrowing: Narrowing,
}

impl Op for Visual {
    const SPEC: &'static Spec = &Spec::read("visual", "Controls with their boxes.").mode();
    type Output = Mapped;

    fn timeout_ms(&self) -> f64 {
        finding::timeout_ms(Some(self.search_strategy))
    }

    async fn run(&self, call: &Call) -> Result<Mapped> {
        let target = self.narrowing.target(call, self.target.as_ref()).await?;
        let scope = element::scope(call, target.as_ref(), Depth::Thorough).await?;
        let (tab, limit) = (call.chosen_tab()?, self.limit.unwrap_or(25));
        let pool = self.narrowing.pool(limit);
        let (method, total, mut nodes) = if let Some(text) = &self.query {
            let query = Query { text, scope: Some(scope), ..Query::default() };
            let (found, method) = finding::find(call, &tab, &query, self.search_strategy, pool).await?;
            (Some(method), found.order.len(), found.hits.iter().map(|hit| hit.node).collect())
        } else {
            let page = &tab.model().page;
            let below = page.tree().get(scope).into_iter().flat_map(|scope| page.tree().subtree(scope));
            let mut controls: Vec<NodeId> =
                below.filter(|it| it.is_interactive() && it.tag != "option").map(|it| it.id).collect();
            controls.sort_by_cached_key(|id| !page.in_viewport(*id));
            (None, controls.len(), Vec::from_iter(controls.into_iter().take(pool)))
        };
        let truncated =
            self.narrowing.apply(&tab, &mut nodes, |node| *node, limit).await?.unwrap_or(total > limit);
        let boxes =
            geometry::describe(&tab, &nodes, false).await?.into_iter().map(|it| Some(it?.rect.rounded()));
        let elements: Vec<Boxed> = tab.read_with_refs(|tree, refs| {
            let element = |(id, r#box): (&NodeId, Option<PixelBox>)| {
                let (node, r#box) = (tree.get(*id)?, r#box?);
                let label = Some(tree.label(node))
                    .filter(|label| !label.is_empty())
                    .unwrap_or_else(|| tree.text(node, 100));
                Some(Boxed {
                    node_id: refs.of(tree, node).to_string(),
                    kind: kind(node).to_owned(),
                    label: clip(&label, 100).into(),
                    r#box,
                    source: "dom",
                })
            };
            nodes.iter().zip(boxes).filter_map(element).collect()
        });
        Ok(Mapped {
            page: About::of(&tab),
            method,
            total_candidates: total,
            returned: elements.len(),
            truncated,
            elements,
        })
    }
}

#[skip_serializing_none]
#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Mapped {
    #[serde(flatten)]
    page: About,
    #[serde(flatten)]
    method: Option<SearchMethod>,
    total_candidates: usize,
    returned: usize,
    truncated: bool,
    elements: Vec<Boxed>,
}

impl Output for Mapped {
    const PAGED: &'static [&'static str] = &["elements"];
}

#[derive(Serialize)]
struct Boxed {
    node_id: String,
    kind: String,
    label: String,
    r#box: PixelBox,
    source: &'static str,
}
