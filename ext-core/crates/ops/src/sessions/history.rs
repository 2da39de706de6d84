//! Searches the browsing history, if the person has allowed that.

use engine::read::records::{self, Visit};
use wire::redact;

use crate::prelude::*;

#[derive(Default, Serialize, Deserialize, JsonSchema)]
pub struct History {
    #[serde(default)]
    pub query: String,
    pub limit: Option<usize>,
    pub from: Option<String>,
    pub to: Option<String>,
}

impl Op for History {
    const SPEC: &'static Spec = &Spec::read("history", "Search the browsing history.");
    type Output = Visits;

    async fn run(&self, call: &Call) -> Result<Visits> {
        let (from, to) = (time(&self.from, "from", "00:00:00")?, time(&self.to, "to", "23:59:59")?);
        let shown = |visit: Visit| {
            let last_visit_at =
                jiff::Timestamp::from_millisecond(visit.last_visit_time? as i64).ok()?.to_string();
            // A page with no title has its address for one.
            Some(Visited {
                url: clip(&redact::url(&visit.url), 300).into(),
                title: clip(&redact::url(&visit.title), 100).into(),
                last_visit_at,
            })
        };
        let visits = records::history(call, &self.query, from.unwrap_or(0), to).await?;
        Ok(Visits { items: visits.into_iter().filter_map(shown).take(self.limit.unwrap_or(25)).collect() })
    }
}

#[derive(Serialize)]
pub struct Visits {
    items: Vec<Visited>,
}

impl Output for Visits {
    const PAGED: &'static [&'static str] = &["items"];
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Visited {
    url: String,
    title: String,
    last_visit_at: String,
}

/// In milliseconds. A date alone stands for that time of its day.
fn time(given: &Option<String>, name: &str, time_of_day: &str) -> Result<Option<i64>> {
    let Some(given) = given.as_deref().map(str::trim) else { return Ok(None) };
    let time = given.parse().or_else(|_| format!("{given}T{time_of_day}Z").parse::<jiff::Timestamp>());
    let invalid =
        |_| Code::InvalidRequest.error(format!("{name} must be like 2025-01-31 or 2025-01-31T09:00:00Z."));
    Ok(Some(time.map_err(invalid)?.as_millisecond()))
}
