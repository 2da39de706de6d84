//! Brings the page model up to date, for a front end that shows it in a way of its own.

use crate::prelude::*;

#[derive(Default, Serialize, Deserialize, JsonSchema)]
pub struct Look {
    /// Captures the whole page again.
    pub afresh: bool,
}

impl Op for Look {
    const SPEC: &'static Spec = &Spec::read("look", "Read the page.");
    type Output = ();

    async fn run(&self, call: &Call) -> Result<()> {
        let tab = call.page(Depth::AfterAction).await?;
        if self.afresh {
            tab.model_mut().distrust();
            call.page(Depth::Thorough).await?;
        }
        Ok(())
    }
}
