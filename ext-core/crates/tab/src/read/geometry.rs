//! Where elements are, in the top frame's viewport.

use std::collections::BTreeSet;

use chrome::probe::{self, Aim, Description, FrameBox};
use wire::{NodeId, Point, Rect, Result};

use crate::tab::Tab;

/// One entry for each node; `None` if it has left the page.
pub async fn describe(tab: &Tab, nodes: &[NodeId], debug: bool) -> Result<Vec<Option<Description>>> {
    let mut described = vec![None; nodes.len()];
    for document in nodes.iter().map(|node| node.document).collect::<BTreeSet<_>>() {
        let here = || nodes.iter().enumerate().filter(|(_, node)| node.document == document);
        let locals: Vec<u32> = here().map(|(_, node)| node.local).collect();
        let mut found: Vec<Option<Description>> =
            tab.probe(probe::describe(document, &locals, debug)).await?;
        for html in found.iter_mut().flatten().filter_map(|it| it.html.as_mut()) {
            *html = policy::scrub::text(html);
        }
        let owners = tab.model().owners(document);
        for owner in owners {
            let FrameBox { x, y, scale } = frame_box(tab, owner).await?;
            for Description { rect, .. } in found.iter_mut().flatten() {
                (rect.x, rect.y) = (x + rect.x * scale, y + rect.y * scale);
                (rect.width, rect.height) = (rect.width * scale, rect.height * scale);
            }
        }
        here().zip(found).for_each(|((index, _), found)| described[index] = found);
    }
    Ok(described)
}

pub async fn rect_of(tab: &Tab, node: NodeId) -> Result<Option<Rect>> {
    Ok(describe(tab, &[node], false).await?.pop().flatten().map(|described| described.rect))
}

async fn frame_box(tab: &Tab, owner: NodeId) -> Result<FrameBox> {
    tab.probe(probe::frame_box(owner)).await?.ok_or_else(probe::document_gone)
}

/// The innermost element at a point, and the point in that element's frame. `None` outside the viewport.
pub async fn element_at(tab: &Tab, mut point: Point) -> Result<Option<(NodeId, Point)>> {
    let mut document = tab.top_document()?;
    loop {
        let Some(local) = tab.probe(probe::element_at_point(document, point)).await? else { return Ok(None) };
        let node = NodeId { document, local };
        let Some(inner) = tab.model().document_in(node) else { return Ok(Some((node, point))) };
        let FrameBox { x, y, scale } = frame_box(tab, node).await?;
        (document, point) = (inner, Point { x: (point.x - x) / scale, y: (point.y - y) / scale });
    }
}

/// The innermost element that has the focus.
pub async fn focused(tab: &Tab) -> Result<NodeId> {
    let mut document = tab.top_document()?;
    loop {
        let node = NodeId { document, local: tab.probe(probe::focused(document)).await? };
        let Some(inner) = tab.model().document_in(node) else { return Ok(node) };
        document = inner;
    }
}

/// `None` if something in a frame around `document` lies over the point.
pub async fn in_top_frame(tab: &Tab, document: u32, mut point: Point) -> Result<Option<Point>> {
    let owners = tab.model().owners(document);
    for owner in owners {
        match tab.probe(probe::through(owner, point)).await? {
            Aim::Ready { point: outer, .. } => point = outer,
            _ => return Ok(None),
        }
    }
    Ok(Some(point))
}
