//! Runs the caller's JavaScript in the page's own world.

use engine::act::scripts;
use wire::times::steps::SCRIPT_MS;

use crate::prelude::*;

#[derive(Default, Serialize, Deserialize, JsonSchema)]
pub struct RunScript {
    pub code: String,
}

impl Op for RunScript {
    const SPEC: &'static Spec = &Spec::new(
        "js",
        Tier::Script,
        Effect::MayNavigate,
        "Run JavaScript in the page, and await its result.",
    )
    .beside_person();
    type Output = Printed;

    fn timeout_ms(&self) -> f64 {
        SCRIPT_MS
    }

    async fn run(&self, call: &Call) -> Result<Printed> {
        Ok(Printed { result: scripts::run_in_page(call, &self.code).await? })
    }
}

#[derive(Serialize)]
pub struct Printed {
    pub result: String,
}

impl Output for Printed {
    const PAGED: &'static [&'static str] = &["result"];
}
