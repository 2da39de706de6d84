//! Lists the dialogs that a tab's pages opened.

use tab::journal::records::RecordedDialog;

use crate::prelude::*;
use crate::shown::listing::{self, EventFilter, Listing};

#[derive(Default, Serialize, Deserialize, JsonSchema)]
pub struct Dialogs {
    #[serde(flatten)]
    pub filter: EventFilter,
}

impl Op for Dialogs {
    const SPEC: &'static Spec = &Spec::read("dialogs", "List the dialogs that the page opened.");
    type Output = Listing<RecordedDialog>;

    async fn run(&self, call: &Call) -> Result<Listing<RecordedDialog>> {
        listing::dialogs(call, &self.filter).await
    }
}
