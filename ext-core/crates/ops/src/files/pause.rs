//! Does nothing for a while. Other calls may use the tab meanwhile.

use wire::times::steps::DEFAULT_TIMEOUT_MS;

use crate::prelude::*;

#[derive(Default, Serialize, Deserialize, JsonSchema)]
pub struct Pause {
    pub ms: f64,
}

impl Op for Pause {
    const SPEC: &'static Spec = &Spec::read("pause", "Wait.");
    type Output = ();

    fn timeout_ms(&self) -> f64 {
        self.ms + DEFAULT_TIMEOUT_MS
    }

    async fn run(&self, call: &Call) -> Result<()> {
        call.leave_tab();
        call.sleep(self.ms).await;
        Ok(())
    }
}
