//! Forgets a tab's events.

use crate::prelude::*;

#[derive(Default, Serialize, Deserialize, JsonSchema)]
pub struct ClearEvents {}

impl Op for ClearEvents {
    const SPEC: &'static Spec = &Spec::read("clear-events", "Forget the tab's events.");
    type Output = ();

    async fn run(&self, call: &Call) -> Result<()> {
        call.tab().await.map(|tab| tab.journal.borrow_mut().clear())
    }
}
