//! events: the console, the requests and the dialogs, with failures first.

use tab::journal::records::RecordedDialog;
use wire::choices::Detail;

use crate::prelude::*;
use crate::shown::console::{self, ConsoleRow};
use crate::shown::listing::{self, EventFilter, Listing};
use crate::shown::requests::{self, RequestRow};

const DEFAULT_LIMIT: usize = 20;

#[derive(Default, Serialize, Deserialize, JsonSchema)]
pub struct Events {
    pub query: Option<String>,
    #[serde(default)]
    pub detail: Detail,
    #[schemars(range(min = 1, max = 200))]
    pub limit: Option<usize>,
}

impl Op for Events {
    const SPEC: &'static Spec = &Spec::read("events", "The console, the requests and the dialogs.").mode();
    type Output = Recorded;

    async fn run(&self, call: &Call) -> Result<Recorded> {
        let asked = EventFilter {
            limit: self.limit.unwrap_or(DEFAULT_LIMIT),
            query: self.query.clone(),
            with_few_assets: self.limit.is_none() && self.query.is_none(),
            with_stacks: self.detail > Detail::Lean,
            ..EventFilter::default()
        };
        Ok(Recorded {
            console: console::list(call, &asked).await?,
            network: requests::list(call, &asked).await?,
            dialogs: listing::dialogs(call, &asked).await?,
        })
    }
}

#[derive(Serialize)]
pub struct Recorded {
    console: Listing<ConsoleRow>,
    network: Listing<RequestRow>,
    dialogs: Listing<RecordedDialog>,
}

impl Output for Recorded {
    const PAGED: &'static [&'static str] = &["console/events", "network/events", "dialogs/events"];
}
