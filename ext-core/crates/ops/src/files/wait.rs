//! Waits until an element that passes a filter shows anywhere on the page.

use engine::call::attempt;
use engine::miss::{Miss, Obstacle};
use page::Node;
use page::files::is_listed;
use page::files::listing::Filter;
use tab::read::sight;
use wire::times::steps::LAST_LOOK_MS;

use crate::prelude::*;

#[derive(Default, Serialize, Deserialize, JsonSchema)]
pub struct Wait {
    pub pattern: Option<String>,
    pub role: Option<String>,
    pub seconds: f64,
}

impl Op for Wait {
    const SPEC: &'static Spec = &Spec::read("wait", "Wait until an element is anywhere on the page.");
    type Output = Awaited;

    fn timeout_ms(&self) -> f64 {
        1000.0 * self.seconds + LAST_LOOK_MS
    }

    async fn run(&self, call: &Call) -> Result<Awaited> {
        let filter = Filter::new(self.pattern.clone(), self.role.clone(), self.role.is_some())?;
        let (mut searched, mut matches) = (None, Vec::new());
        let look = async || {
            let tab = call.page(Depth::Quick).await?;
            tab.read(|tree| {
                let is_match = |node: &&Node| {
                    node.parent.is_some() && is_listed(tree, node) && filter.passes(tree, node)
                };
                if searched.replace(tree.version()) != Some(tree.version()) {
                    matches = tree.iter().filter(is_match).map(|node| node.id).collect();
                }
            });
            match sight::first_seen(&tab, &matches).await.map_err(Miss::from) {
                // The next document may have it.
                Err(miss) if miss.is(Obstacle::Navigated) => Ok(None),
                seen => seen,
            }
        };
        let late = || {
            Code::Timeout
                .error(format!("Nothing matched within {} s. Look with outline or find.", self.seconds))
        };
        Ok(Awaited { node: attempt::until(call, Some(1000.0 * self.seconds), look).await?.ok_or_else(late)? })
    }
}

#[derive(Serialize)]
pub struct Awaited {
    pub node: NodeId,
}

impl Output for Awaited {}
