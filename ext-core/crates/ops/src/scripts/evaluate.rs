//! Runs the caller's JavaScript sealed off, without side effects or secrets.

use engine::act::scripts;
use wire::times::steps::SCRIPT_MS;

use crate::prelude::*;

#[derive(Default, Serialize, Deserialize, JsonSchema)]
pub struct Evaluate {
    pub code: String,
}

impl Op for Evaluate {
    const SPEC: &'static Spec = &Spec::new(
        "eval",
        Tier::ReadScript,
        Effect::None,
        "As js; in the read tier, without side effects or secrets.",
    );
    type Output = Evaluated;

    fn timeout_ms(&self) -> f64 {
        SCRIPT_MS
    }

    async fn run(&self, call: &Call) -> Result<Evaluated> {
        Ok(Evaluated { result: scripts::run_sealed(call, &self.code).await? })
    }
}

#[derive(Serialize)]
pub struct Evaluated {
    pub result: String,
}

impl Output for Evaluated {
    const PAGED: &'static [&'static str] = &["result"];
}
