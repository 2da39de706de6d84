//! Finds the element at the end of a shell path, and waits for it as a step does for its target.

use engine::call::attempt;
use engine::locate::routes;
use page::files::route::RouteEnd;
use wire::locator::Route;

use crate::prelude::*;

#[derive(Default, Serialize, Deserialize, JsonSchema)]
pub struct FindPath {
    pub route: Route,
}

impl Op for FindPath {
    const SPEC: &'static Spec = &Spec::read("find-path", "Find the element that a path names.");
    type Output = PathEnd;

    async fn run(&self, call: &Call) -> Result<PathEnd> {
        let find = async || routes::follow(&*call.page(Depth::AfterAction).await?, &self.route);
        let RouteEnd { given, is_secret, path } = attempt::retry(call, find).await?;
        Ok(PathEnd {
            target: Locator::of_ref(given),
            is_secret,
            path: path.unwrap_or_else(|| self.route.written.clone()),
        })
    }
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
pub struct PathEnd {
    pub target: Locator,
    pub is_secret: bool,
    /// As the caller wrote it, or the path that a loose name turned out to mean.
    pub path: String,
}

impl Output for PathEnd {}
