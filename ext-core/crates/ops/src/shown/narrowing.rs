//! The part of a page to which a granular search or map is limited.

use engine::read::picture;
use page::Node;
use tab::read::geometry;
use wire::Rect;

use crate::prelude::*;

/// How many hits are looked through for those in an area.
const MAX_HITS: usize = 200;

#[derive(Default, Serialize, Deserialize)]
pub struct Narrowing {
    scope: Option<Scope>,
    clip: Option<Rect>,
}

#[derive(Clone, Copy, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
enum Scope {
    Auto,
    Page,
    Viewport,
    Focused,
}

impl Narrowing {
    /// `given`, or else the dialog, form or landmark that holds the focus, if that is the scope.
    pub async fn target(&self, call: &Call, given: Option<&Locator>) -> Result<Option<Locator>> {
        if given.is_some() || self.scope != Some(Scope::Focused) {
            return Ok(given.cloned());
        }
        let tab = call.page(Depth::Quick).await?;
        let focused = geometry::focused(&tab).await?;
        let is_context = |it: &&Node| it.role.is_dialog() || it.role.is_landmark() || it.tag == "form";
        let around = tab.read(|tree| Some(tree.ancestors(tree.get(focused)?).find(is_context)?.id));
        Ok(around.and_then(|node| tab.locator_of(node)))
    }

    fn has_area(&self) -> bool {
        self.clip.is_some() || self.scope == Some(Scope::Viewport)
    }

    /// How many to find, so that `limit` may be left.
    pub fn pool(&self, limit: usize) -> usize {
        if self.has_area() { MAX_HITS } else { limit }
    }

    /// Keeps the first in the area. If there is one, it says whether more lie there.
    pub async fn apply<T>(
        &self,
        tab: &Tab,
        items: &mut Vec<T>,
        node: fn(&T) -> NodeId,
        limit: usize,
    ) -> Result<Option<bool>> {
        let area = match self.clip {
            Some(clip) => clip,
            None if self.has_area() => picture::viewport(tab).await?,
            None => return Ok(None),
        };
        let mut described =
            geometry::describe(tab, &Vec::from_iter(items.iter().map(node)), false).await?.into_iter();
        items.retain(|_| described.next().flatten().is_some_and(|it| it.rect.meets(&area)));
        let has_more = items.len() > limit;
        items.truncate(limit);
        Ok(Some(has_more))
    }
}
