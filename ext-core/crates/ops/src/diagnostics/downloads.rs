//! downloads: the session's, the newest last.

use engine::read::records;
use wire::happenings::Download;

use crate::prelude::*;

#[derive(Default, Serialize, Deserialize, JsonSchema)]
pub struct Downloads {
    #[schemars(range(min = 1, max = 200))]
    pub limit: Option<usize>,
}

impl Op for Downloads {
    const SPEC: &'static Spec = &Spec::read("downloads", "The session's downloads.").mode();
    type Output = Downloaded;

    async fn run(&self, call: &Call) -> Result<Downloaded> {
        let mut events = records::downloads(call).await?;
        events.drain(..events.len().saturating_sub(self.limit.unwrap_or(100)));
        Ok(Downloaded { events })
    }
}

#[derive(Serialize)]
pub struct Downloaded {
    events: Vec<Download>,
}

impl Output for Downloaded {
    const PAGED: &'static [&'static str] = &["events"];
}
