//! Detaches from the session's tabs until they are next used.

use engine::act::tabs;

use crate::prelude::*;

#[derive(Default, Serialize, Deserialize, JsonSchema)]
pub struct TurnEnd {}

impl Op for TurnEnd {
    const SPEC: &'static Spec = &Spec::read("turn-end", "Detach from the session's idle tabs.");
    type Output = Detached;

    async fn run(&self, call: &Call) -> Result<Detached> {
        Ok(Detached { detached: tabs::detach_idle_tabs(call) })
    }
}

#[derive(Serialize)]
pub struct Detached {
    detached: Vec<TabId>,
}

impl Output for Detached {}
