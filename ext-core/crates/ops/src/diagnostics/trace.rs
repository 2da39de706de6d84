//! diagnostic: records a trace and streams it to the host, which analyses it.

use engine::act::{navigation, settle, tabs};
use engine::call::{attempt, host, report};
use tab::journal::request::RecordedRequest;
use tab::journal::tracing::{self, Cleanup};
use tab::network::interception;
use tab::state::dialog::Destination;
use tab::state::loading::Readiness;
use wire::choices::WaitUntil;
use wire::diagnostics::{Analysis, Diagnostic, INSIGHTS, TraceAction};
use wire::times::reads::{LAST_FRAME_MS, MAX_WAIT_FOR_QUIET_MS, NETWORK_QUIET_MS, RECORDING_MS, TRACE_MS};

use crate::prelude::*;
use crate::shown::listing;

const SLOW_TRACE: &str = "the trace was still being read. Raise timeoutMs, or record for less time";

#[derive(Default, Serialize, Deserialize, JsonSchema)]
pub struct Trace {
    /// action: record (reloads), start, stop or inspect (artifact).
    #[serde(default)]
    pub diagnostic: Diagnostic,
}

impl Op for Trace {
    const SPEC: &'static Spec = &Spec::read("diagnostic", "Record and analyse a performance trace.").mode();
    type Output = Analysed;

    fn check(&self) -> Result<()> {
        require(
            self.insight().is_none_or(|id| INSIGHTS.contains(&id.as_str())),
            &format!("insight is one of: {}.", INSIGHTS.join(", ")),
        )?;
        let names_a_page = self.diagnostic.url.is_some() || self.diagnostic.reload == Some(true);
        require(
            self.action() != TraceAction::Start || !names_a_page,
            "start loads no page. Use record, or start and then run a navigate or reload step.",
        )
    }

    fn tier(&self) -> Tier {
        if self.loads() { Tier::Write } else { Tier::Read }
    }

    fn timeout_ms(&self) -> f64 {
        self.diagnostic.timeout_ms.map_or(TRACE_MS, f64::from)
    }

    fn explain(&self, error: Error) -> Error {
        if error.code == Code::Timeout { Error { code: Code::TraceTimeout, ..error } } else { error }
    }

    async fn run(&self, call: &Call) -> Result<Analysed> {
        let asked = &self.diagnostic;
        let mut report = match self.action() {
            TraceAction::Record => record(call, asked, self.loads()).await?,
            TraceAction::Start => {
                tracing::start(&*listing::recorded_tab(call).await?).await?;
                return Ok(Analysed(FreeForm::from_iter([("recording", true)])));
            }
            TraceAction::Stop => {
                let tab = listing::recorded_tab(call).await?;
                call.sleep(LAST_FRAME_MS).await;
                collect(call, &tab).await?
            }
            TraceAction::Inspect => {
                let lacking =
                    || Code::InvalidRequest.error("inspect needs artifact: the URI of a recorded trace.");
                let (session, uri) = (call.session.id.clone(), asked.artifact.clone().ok_or_else(lacking)?);
                call.blame_delay_on(Some(SLOW_TRACE));
                host::analyse(call, Analysis::ReadTrace { session, uri, url: asked.url.clone() }).await?
            }
        };
        report.get("summary").and_then(caveat).into_iter().for_each(|caveat| call.note(caveat));
        if let (Some(id), Some(insights)) =
            (self.insight(), report.get_mut("insights").and_then(FreeForm::as_array_mut))
        {
            insights.retain(|it| it["id"] == id);
            if insights.is_empty() {
                call.note(format!("The trace holds nothing to measure {id} by."));
            }
        }
        Ok(Analysed(report))
    }
}

impl Trace {
    fn action(&self) -> TraceAction {
        self.diagnostic.action.unwrap_or(if self.diagnostic.artifact.is_some() {
            TraceAction::Inspect
        } else {
            TraceAction::Record
        })
    }

    fn loads(&self) -> bool {
        let Diagnostic { url, reload, duration_ms, .. } = &self.diagnostic;
        self.action() == TraceAction::Record && (url.is_some() || reload.unwrap_or(duration_ms.is_none()))
    }

    fn insight(&self) -> Option<String> {
        self.diagnostic.insight.as_ref().map(|id| id.trim().to_lowercase())
    }
}

/// The host's report.
#[derive(Serialize)]
pub struct Analysed(pub FreeForm);

impl Output for Analysed {
    const PAGED: &'static [&'static str] = &["insights"];
}

async fn record(call: &Call, asked: &Diagnostic, loads: bool) -> Result<FreeForm> {
    if asked.url.is_some() && call.chosen_tab().is_err() {
        tabs::open(call).await?;
    }
    let tab = listing::recorded_tab(call).await?;
    tracing::start(&tab).await?;
    let _cleanup = Cleanup(tab.clone());
    let (began_at, least_ms) =
        (call.clock(), asked.duration_ms.map_or(if loads { 0.0 } else { RECORDING_MS }, f64::from));
    if loads {
        if asked.bypass_cache == Some(true) {
            tracing::bypass_cache(&tab, true);
        }
        let since = tab.browser().now();
        load_unwatched(call, &tab, asked).await?;
        wait_for_idle_network(call, &tab, since).await?;
        settle::wait_for_first_paint(call, &tab).await;
    }
    call.sleep(began_at + least_ms - call.clock()).await;
    let analysis = collect(call, &tab).await;
    call.blame_delay_on(None);
    report::catch_up(call).await;
    analysis
}

/// A step that waits would read the page as it loads, and that work would be in the trace.
async fn load_unwatched(call: &Call, tab: &Tab, asked: &Diagnostic) -> Result<()> {
    let moves = tab.state.borrow().loading.moves;
    navigation::set_off(
        call,
        asked.url.clone().map_or(Destination::Reload { bypasses_cache: false }, Destination::Url),
    )
    .await?;
    let wanted = match asked.wait_until {
        Some(WaitUntil::None) => Readiness::Committed,
        Some(WaitUntil::DomContentLoaded) => Readiness::Parsed,
        _ => Readiness::Loaded,
    };
    let has_arrived = tab.wait_until(call.time_left(), |state| {
        state.loading.failure.is_some() || (state.loading.moves != moves && state.loading.readiness >= wanted)
    });
    if !has_arrived.await? {
        navigation::stop_loading(tab);
        return Err(
            Code::Timeout.error("The page did not load in time. Raise timeoutMs, or use start and stop.")
        );
    }
    tab.state.borrow_mut().loading.failure.take().map_or(Ok(()), Err)
}

async fn wait_for_idle_network(call: &Call, tab: &Tab, began_at: f64) -> Result<()> {
    let loaded_at = tab.browser().now();
    let look = async || {
        let requests = &tab.journal.borrow().requests;
        let is_awaited =
            |it: &RecordedRequest| it.last.status.is_none() && it.is_open() && it.began_at() >= began_at;
        let is_quiet = tab.browser().now() - requests.last_event_at.max(loaded_at) >= NETWORK_QUIET_MS;
        Ok((is_quiet && !requests.iter().any(is_awaited)).then_some(()))
    };
    if call
        .within(MAX_WAIT_FOR_QUIET_MS, attempt::until(call, Some(f64::INFINITY), look))
        .await
        .transpose()?
        .is_none()
    {
        call.note("The page's network never went quiet, so the trace ends 10 seconds after the load.");
    }
    Ok(())
}

async fn collect(call: &Call, tab: &Tab) -> Result<FreeForm> {
    call.blame_delay_on(Some(SLOW_TRACE));
    let mut stream = tracing::stop(tab).await?;
    if stream.has_lost_data() {
        call.note("The trace filled its buffer, and its end is missing. Record for less time.");
    }
    tab.check_origin()?;
    interception::check_frames(tab)?;
    let (session, id) = (call.session.id.clone(), call.engine.random_id(16));
    while let Some(piece) = stream.next().await? {
        host::analyse(call, Analysis::AppendTrace { session: session.clone(), id: id.clone(), piece })
            .await?;
    }
    let tab = stream.take_subject();
    drop(stream);
    host::analyse(call, Analysis::StoreTrace { session, id, tab, secrets: call.secret_values() }).await
}

/// What would make good figures mislead.
fn caveat(summary: &FreeForm) -> Option<String> {
    if summary.get("navigationStartMs").is_none() {
        return Some(
            "The trace holds no page load, so its figures cover only the time that it watched.".into(),
        );
    }
    let cached = summary.get("cachedResources")?;
    Some(format!(
        "{cached} of {} resources came from the cache. To measure a first visit, record with bypassCache.",
        summary["resources"]
    ))
}
