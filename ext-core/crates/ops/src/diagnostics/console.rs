//! Lists a tab's console.

use crate::prelude::*;
use crate::shown::console::{self, ConsoleRow};
use crate::shown::listing::{EventFilter, Listing};

#[derive(Default, Serialize, Deserialize, JsonSchema)]
pub struct Console {
    #[serde(flatten)]
    pub filter: EventFilter,
}

impl Op for Console {
    const SPEC: &'static Spec = &Spec::read("console", "List the page's console, errors first.");
    type Output = Listing<ConsoleRow>;

    async fn run(&self, call: &Call) -> Result<Listing<ConsoleRow>> {
        console::list(call, &self.filter).await
    }
}
