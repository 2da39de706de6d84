//! Attaches to a tab, so that its events are recorded.

use crate::prelude::*;
use crate::shown::listing;

#[derive(Default, Serialize, Deserialize, JsonSchema)]
pub struct Attach {}

impl Op for Attach {
    const SPEC: &'static Spec = &Spec::read("attach", "Record the tab's events.");
    type Output = Attached;

    async fn run(&self, call: &Call) -> Result<Attached> {
        listing::recorded_tab(call).await.map(|_| Attached { enabled: true })
    }
}

#[derive(Serialize)]
pub struct Attached {
    enabled: bool,
}

impl Output for Attached {}
