//! Where elements are, in the top frame's viewport.

use std::collections::BTreeSet;

use page::NodeId;
use serde::Deserialize;
use serde_json::{Value, json};
use wire::step::Point;
use wire::{Code, Result};

use super::Tab;

pub use wire::step::Rect;

/// See `Description` in `extension/src/probe/act/inspect.ts`.
#[derive(Debug, Clone, Deserialize)]
pub struct Described {
    pub selector: String,
    #[serde(rename = "box")]
    pub rect: Rect,
    pub styles: Option<Value>,
    pub html: Option<String>,
}

#[derive(Deserialize)]
struct FrameBox {
    x: f64,
    y: f64,
    scale: f64,
}

impl Tab {
    /// One entry for each node; `None` if it has left the page.
    pub async fn describe(&self, nodes: &[NodeId], debug: bool) -> Result<Vec<Option<Described>>> {
        let mut described = vec![None; nodes.len()];
        for document in nodes.iter().map(|node| node.document).collect::<BTreeSet<_>>() {
            let here = || nodes.iter().enumerate().filter(|(_, node)| node.document == document);
            let locals: Vec<u32> = here().map(|(_, node)| node.local).collect();
            let mut found: Vec<Option<Described>> =
                self.probe(document, "describe", json!([locals, debug])).await?;
            for html in found.iter_mut().flatten().filter_map(|it| it.html.as_mut()) {
                *html = policy::scrub::text(html);
            }
            let owners = self.model().owners(document);
            for owner in owners {
                let FrameBox { x, y, scale } = self.frame_box(owner).await?;
                for Described { rect, .. } in found.iter_mut().flatten() {
                    (rect.x, rect.y) = (x + rect.x * scale, y + rect.y * scale);
                    (rect.width, rect.height) = (rect.width * scale, rect.height * scale);
                }
            }
            here().zip(found).for_each(|((index, _), found)| described[index] = found);
        }
        Ok(described)
    }

    pub async fn rect_of(&self, node: NodeId) -> Result<Option<Rect>> {
        Ok(self.describe(&[node], false).await?.pop().flatten().map(|described| described.rect))
    }

    async fn frame_box(&self, owner: NodeId) -> Result<FrameBox> {
        let found: Option<FrameBox> = self.probe(owner.document, "frameBox", json!([owner.local])).await?;
        found.ok_or_else(|| Code::StaleTarget.error("The element's frame has left the page. Look again."))
    }

    /// The innermost element at a point, and the point in that element's frame.
    pub async fn element_at(&self, top_point: Point) -> Result<(NodeId, Point)> {
        let (mut document, mut point) = (self.top_document()?, top_point);
        loop {
            let local: Option<u32> = self.probe(document, "elementAtPoint", json!([point])).await?;
            let node = local.map(|local| NodeId { document, local }).ok_or_else(|| {
                let Point { x, y } = top_point;
                Code::TargetNotFound
                    .error(format!("The point {x},{y} is outside the viewport. Scroll first."))
            })?;
            let Some(inner) = self.model().document_in(node) else { return Ok((node, point)) };
            let FrameBox { x, y, scale } = self.frame_box(node).await?;
            (document, point) = (inner, Point { x: (point.x - x) / scale, y: (point.y - y) / scale });
        }
    }

    /// The innermost element that has the focus.
    pub async fn focused(&self) -> Result<NodeId> {
        let mut document = self.top_document()?;
        loop {
            let node = NodeId { document, local: self.probe(document, "focused", json!([])).await? };
            let Some(inner) = self.model().document_in(node) else { return Ok(node) };
            document = inner;
        }
    }
}
