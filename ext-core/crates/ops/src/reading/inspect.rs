//! inspect: an element and its surroundings.

use engine::locate::element;
use engine::miss;
use page::view::{self, Summary};
use page::{Node, Refs, Role, Tree};
use tab::read::geometry;
use tab::state::model::Model;
use wire::PixelBox;
use wire::choices::Detail;

use crate::prelude::*;
use crate::shown::about::About;

const MAX_DESCENDANTS: usize = 200;

#[derive(Default, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Inspect {
    pub target: Option<Locator>,
    pub query: Option<String>,
    #[serde(default)]
    pub detail: Detail,
    #[schemars(range(min = 1, max = 200))]
    pub limit: Option<usize>,
    /// How many levels of children.
    #[schemars(skip)]
    pub depth: Option<usize>,
    #[schemars(skip)]
    pub max_text: Option<usize>,
}

impl Op for Inspect {
    const SPEC: &'static Spec = &Spec::read("inspect", "An element and its surroundings.").mode();
    type Output = Inspected;

    async fn run(&self, call: &Call) -> Result<Inspected> {
        let by_query = self.query.clone().map(|query| Locator { query: Some(query), ..Locator::default() });
        let scope = element::scope(call, self.target.as_ref().or(by_query.as_ref()), Depth::Thorough).await?;
        let (tab, limit, depth) = (call.chosen_tab()?, self.limit.unwrap_or(12), self.depth.unwrap_or(1));
        let inspection = tab.read(|tree| {
            let node = tree.get(scope)?;
            let body = tree.subtree(node).take(8).find(|it| node.role == Role::Document && it.tag == "body");
            Some(view::inspect(tree, body.unwrap_or(node), limit))
        });
        let found = inspection.ok_or_else(|| miss::hidden(&tab, "The element"))?;
        let list = async |nodes: &[NodeId]| describe(&tab, nodes, self.detail.min(Detail::Full)).await;
        let mut inspected = Inspected {
            page: About::of(&tab),
            target: describe(&tab, &[found.target], self.detail.max(Detail::Compact)).await?.pop(),
            context_root: describe(&tab, &[found.context_root], Detail::Lean).await?.pop(),
            children: list(if depth > 0 { &found.children } else { &[] }).await?,
            nearby_interactives: list(&found.nearby_interactives).await?,
            siblings: list(&found.siblings).await?,
            ancestors: list(&found.ancestors).await?,
        };
        tab.read_with_refs(|tree, refs| {
            if let (Some(shown), Some(node), Some(max)) =
                (&mut inspected.target, tree.get(found.target), self.max_text)
            {
                shown.summary.text = clip(&tree.text(node, max + 1), max).into();
            }
            let mut room = MAX_DESCENDANTS;
            inspected
                .children
                .iter_mut()
                .for_each(|child| deepen(tree, refs, child, (depth - 1, limit), &mut room));
        });
        Ok(inspected)
    }
}

#[skip_serializing_none]
#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Inspected {
    #[serde(flatten)]
    page: About,
    target: Option<Element>,
    context_root: Option<Element>,
    children: Vec<Element>,
    nearby_interactives: Vec<Element>,
    siblings: Vec<Element>,
    ancestors: Vec<Element>,
}

impl Output for Inspected {
    const PAGED: &'static [&'static str] = &["children", "nearbyInteractives", "siblings", "ancestors"];
}

#[skip_serializing_none]
#[derive(Default, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Element {
    #[serde(skip)]
    node: NodeId,
    #[serde(flatten)]
    summary: Summary,
    selector: Option<String>,
    bounding_box: Option<PixelBox>,
    in_viewport: Option<bool>,
    styles: Option<FreeForm>,
    html: Option<String>,
    children: Option<Vec<Element>>,
}

impl Element {
    fn of(tree: &Tree, node: &Node, refs: &mut Refs) -> Self {
        Self { node: node.id, summary: view::summary(tree, node, refs), ..Self::default() }
    }
}

async fn describe(tab: &Tab, nodes: &[NodeId], detail: Detail) -> Result<Vec<Element>> {
    let described = if detail >= Detail::Compact {
        geometry::describe(tab, nodes, detail == Detail::Debug).await?
    } else {
        Vec::new()
    };
    let (Model { page, refs, .. }, mut described) = (&mut *tab.model_mut(), described.into_iter());
    let element = |id: &NodeId| {
        let described = described.next().flatten();
        let element = Element::of(page.tree(), page.tree().get(*id)?, refs);
        let Some(it) = described else { return Some(element) };
        let (bounding_box, in_viewport) = (Some(it.rect.rounded()), Some(page.in_viewport(*id)));
        Some(Element {
            selector: Some(it.selector),
            bounding_box,
            in_viewport,
            styles: it.styles,
            html: it.html,
            ..element
        })
    };
    Ok(nodes.iter().filter_map(element).collect())
}

/// Gives an element its children, for so many more levels.
fn deepen(
    tree: &Tree,
    refs: &mut Refs,
    shown: &mut Element,
    (depth, breadth): (usize, usize),
    room: &mut usize,
) {
    let Some(node) = tree.get(shown.node).filter(|_| depth > 0) else { return };
    let elements = tree.children(node).filter(|child| child.role != Role::Text).take(breadth.min(*room));
    let mut children: Vec<Element> = elements.map(|child| Element::of(tree, child, refs)).collect();
    *room -= children.len();
    children.iter_mut().for_each(|child| deepen(tree, refs, child, (depth - 1, breadth), room));
    shown.children = Some(children).filter(|children| !children.is_empty());
}
