//! Lists a tab's requests in brief.

use crate::prelude::*;
use crate::shown::listing::{EventFilter, Listing};
use crate::shown::requests::{self, RequestRow};

#[derive(Default, Serialize, Deserialize, JsonSchema)]
pub struct Requests {
    #[serde(flatten)]
    pub filter: EventFilter,
}

impl Op for Requests {
    const SPEC: &'static Spec = &Spec::read("network", "List the page's requests, failures first.");
    type Output = Listing<RequestRow>;

    async fn run(&self, call: &Call) -> Result<Listing<RequestRow>> {
        requests::list(call, &self.filter).await
    }
}
