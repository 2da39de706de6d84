//! Observe mode diagnostic: records a trace and streams it to the host, which analyses it.

use std::rc::Rc;

use page::view::budget;
use policy::Tier;
use serde_json::{Value, json};
use wire::diagnostics::{Analysis, Diagnostic, INSIGHTS, TraceAction, TracedTab};
use wire::frames::{Content, HostRequest};
use wire::step::{Step, WaitUntil};
use wire::{Code, Error, Result};

use super::text;
use crate::engine::reply::Output;
use crate::engine::tab::Readiness;
use crate::engine::{Cx, Tab, steps};

const CATEGORIES: [&str; 7] = [
    "blink.user_timing",
    "devtools.timeline",
    "disabled-by-default-devtools.timeline",
    "disabled-by-default-devtools.timeline.frame",
    "disabled-by-default-layout_shift.debug",
    "loading",
    "v8.execute",
];
const BUFFER_KB: u32 = 100_000;
const MAX_FRAMES: usize = 10_000;
const PIECE_BYTES: u32 = 1 << 20;
const TIMEOUT_MS: u32 = 60_000;
const DURATION_MS: u32 = 3000;
const QUIET_MS: f64 = 1000.0;
const MAX_WAIT_FOR_QUIET_MS: f64 = 10_000.0;
const MAX_WAIT_FOR_PAINT_MS: f64 = 5000.0;
/// An interaction is reported only after the frame that shows it.
const LAST_FRAME_MS: f64 = 250.0;
const SLOW_TRACE: &str = "the trace was still being read. Raise timeoutMs, or record for less time";

#[derive(Default)]
enum Tracing {
    #[default]
    Off,
    Recording,
    Ending,
    /// With the event that said so.
    Ended(Value),
}

/// Gives the tab its cache back, and ends a recording that a failed or cancelled call leaves behind: the
/// browser has only one.
struct Cleanup(Rc<Tab>);

impl Cx {
    pub async fn diagnose(&self, asked: &Diagnostic) -> Result<Output> {
        let insight = asked.insight.as_ref().map(|id| id.trim().to_lowercase());
        if insight.as_deref().is_some_and(|id| !INSIGHTS.contains(&id)) {
            return Err(Code::InvalidRequest.error(format!("insight is one of: {}.", INSIGHTS.join(", "))));
        }
        let usual = if asked.artifact.is_some() { TraceAction::Inspect } else { TraceAction::Record };
        let work = async {
            match asked.action.unwrap_or(usual) {
                TraceAction::Record => self.record(asked).await,
                TraceAction::Start if asked.url.is_some() || asked.reload == Some(true) => {
                    Err(Code::InvalidRequest.error(
                        "start loads no page. Use record, or start and then run a navigate or reload step.",
                    ))
                }
                TraceAction::Start => {
                    self.recorded_tab().await?.start_trace().await.map(|()| json!({"recording": true}))
                }
                TraceAction::Stop => {
                    let tab = self.recorded_tab().await?;
                    self.engine.browser.sleep(LAST_FRAME_MS).await;
                    self.collect_trace(&tab).await
                }
                TraceAction::Inspect => {
                    let lacking =
                        || Code::InvalidRequest.error("inspect needs artifact: the URI of a recorded trace.");
                    let (session, uri) =
                        (self.session.id.clone(), asked.artifact.clone().ok_or_else(lacking)?);
                    self.progress.delay.set(Some(SLOW_TRACE));
                    self.analyse(Analysis::ReadTrace { session, uri, url: asked.url.clone() }).await
                }
            }
        };
        let timeout_ms = asked.timeout_ms.unwrap_or(TIMEOUT_MS).into();
        let report = self.guarded("diagnostic", Tier::Read, timeout_ms, work).await.map_err(|error| {
            if error.code == Code::Timeout { Error { code: Code::TraceTimeout, ..error } } else { error }
        })?;
        let mut output = Output::of(report);
        let Some(Value::Array(mut insights)) = output.fields.shift_remove("insights") else {
            return Ok(output);
        };
        output.fields.get("summary").and_then(caveat).into_iter().for_each(|caveat| self.note(caveat));
        insights.retain(|it| insight.as_deref().is_none_or(|id| it["id"] == id));
        if let Some(id) = insight.filter(|_| insights.is_empty()) {
            self.note(format!("The trace holds nothing to measure {id} by."));
        }
        Ok(output.with_content("insights", budget::Content::Items(insights)))
    }

    async fn record(&self, asked: &Diagnostic) -> Result<Value> {
        let loads = asked.url.is_some() || asked.reload.unwrap_or(asked.duration_ms.is_none());
        if loads {
            self.rules().permit("A trace of a page load", Tier::Write)?;
        }
        if asked.url.is_some() && self.chosen_tab().is_err() {
            self.new_tab().await?;
        }
        let tab = self.recorded_tab().await?;
        tab.start_trace().await?;
        let _cleanup = Cleanup(tab.clone());
        if loads {
            if asked.bypass_cache == Some(true) {
                tab.bypass_cache(true);
            }
            let action = if asked.url.is_some() { "navigate" } else { "reload" };
            let began_at = self.engine.browser.now();
            self.load_unwatched(&tab, action, asked).await?;
            self.wait_for_idle_network(&tab, began_at).await;
            self.wait_for_first_paint(&tab).await;
            let least_ms = f64::from(asked.duration_ms.unwrap_or(0));
            self.engine.browser.sleep((began_at + least_ms - self.engine.browser.now()).max(0.0)).await;
        } else {
            self.engine.browser.sleep(asked.duration_ms.unwrap_or(DURATION_MS).into()).await;
        }
        let analysis = self.collect_trace(&tab).await;
        self.progress.delay.set(None);
        self.catch_up().await;
        analysis
    }

    /// A step that waits would read the page as it loads, and that work would be in the trace.
    async fn load_unwatched(&self, tab: &Tab, action: &str, asked: &Diagnostic) -> Result<()> {
        let moves = tab.state.borrow().loading.moves;
        let step = Step {
            action: action.into(),
            url: asked.url.clone(),
            wait_until: Some(WaitUntil::None),
            ..Step::default()
        };
        self.perform(steps::named(action)?, &step).await?;
        let wanted = match asked.wait_until {
            Some(WaitUntil::None) => Readiness::Committed,
            Some(WaitUntil::DomContentLoaded) => Readiness::Parsed,
            _ => Readiness::Loaded,
        };
        let has_arrived = tab.wait_until(self.time_left(), |state| {
            state.loading.failure.is_some()
                || (state.loading.moves != moves && state.loading.readiness >= wanted)
        });
        if !has_arrived.await? {
            drop(tab.command(None, "Page.stopLoading", json!({})));
            return Err(
                Code::Timeout.error("The page did not load in time. Raise timeoutMs, or use start and stop.")
            );
        }
        tab.state.borrow_mut().loading.failure.take().map_or(Ok(()), Err)
    }

    async fn wait_for_idle_network(&self, tab: &Tab, began_at: f64) {
        let (browser, journal) = (&self.engine.browser, tab.journal());
        let loaded_at = browser.now();
        while browser.now() - loaded_at < MAX_WAIT_FOR_QUIET_MS {
            let is_quiet = {
                let requests = &journal.borrow().requests;
                browser.now() - requests.last_event_at.max(loaded_at) >= QUIET_MS
                    && !requests
                        .iter()
                        .any(|it| it.last.status.is_none() && it.is_open() && it.began_at() >= began_at)
            };
            if is_quiet {
                return;
            }
            browser.sleep(100.0).await;
        }
        self.note("The page's network never went quiet, so the trace ends 10 seconds after the load.");
    }

    /// A busy machine may paint seconds after the load.
    async fn wait_for_first_paint(&self, tab: &Tab) {
        let Some(world) = tab.inject_where_missing().await.ok().and_then(|()| tab.top_world()) else {
            return;
        };
        let (browser, has_painted) =
            (&self.engine.browser, "() => performance.getEntriesByName('first-contentful-paint').length > 0");
        let painted = async {
            while matches!(tab.call_in(&world, has_painted, json!([])).await, Ok(false)) {
                browser.sleep(100.0).await;
            }
        };
        browser.within(MAX_WAIT_FOR_PAINT_MS.min(self.time_left() / 2.0), painted).await;
    }

    async fn collect_trace(&self, tab: &Tab) -> Result<Value> {
        let state = tab.slots.get::<Tracing>();
        if matches!(*state.borrow(), Tracing::Off) {
            return Err(
                Code::InvalidRequest.error("No trace is being recorded in this tab. Start one first.")
            );
        }
        if matches!(*state.borrow(), Tracing::Recording) {
            state.replace(Tracing::Ending);
            tab.command(None, "Tracing.end", json!({})).await?;
        }
        self.progress.delay.set(Some(SLOW_TRACE));
        tab.changed.until(|| (!matches!(*state.borrow(), Tracing::Ending)).then_some(())).await;
        let Tracing::Ended(event) = state.take() else {
            return Err(Code::DebuggerDetached
                .error("The debugger was detached, and the trace is lost. Record again."));
        };
        if event["dataLossOccurred"] == true {
            self.note("The trace filled its buffer, and its end is missing. Record for less time.");
        }
        let (session, id) = (self.session.id.clone(), self.engine.browser.random_id(16));
        let streaming = async {
            tab.check_origin()?;
            tab.check_frames()?;
            loop {
                let read = tab
                    .command(None, "IO.read", json!({"handle": event["stream"], "size": PIECE_BYTES}))
                    .await?;
                let data = text(&read["data"]).to_owned();
                let piece =
                    if read["base64Encoded"] == true { Content::Base64(data) } else { Content::Text(data) };
                self.analyse(Analysis::AppendTrace { session: session.clone(), id: id.clone(), piece })
                    .await?;
                if read["eof"] == true {
                    return Ok::<_, Error>(());
                }
            }
        };
        let streamed = streaming.await;
        tab.close_stream(&event);
        streamed?;
        let (tab, secrets) = (tab.slots.get::<TracedTab>().take(), self.secret_values());
        self.analyse(Analysis::StoreTrace { session, id, tab, secrets }).await
    }

    async fn analyse(&self, analysis: Analysis) -> Result<Value> {
        self.ask_host(HostRequest::Analyse(analysis)).await
    }
}

/// What would make good figures mislead.
fn caveat(summary: &Value) -> Option<String> {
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

impl Tab {
    async fn start_trace(&self) -> Result<()> {
        let state = self.slots.get::<Tracing>();
        if self.is_tracing() {
            return Err(Code::InvalidRequest.error("A trace is being recorded in this tab. Stop it first."));
        }
        self.changed.until(|| (!matches!(*state.borrow(), Tracing::Ending)).then_some(())).await;
        if let Tracing::Ended(unread) = state.take() {
            self.close_stream(&unread);
        }
        let config = json!({
            "includedCategories": CATEGORIES, "excludedCategories": ["*"],
            "recordMode": "recordUntilFull", "traceBufferSizeInKb": BUFFER_KB,
        });
        let started = self.send(
            None,
            "Tracing.start",
            json!({"transferMode": "ReturnAsStream", "traceConfig": config}),
        );
        started.await.map_err(|error| match error.message.contains("already") {
            true => error
                .code
                .error("Another tab, or DevTools, is recording a trace. Call again when it is done."),
            false => error,
        })?;
        state.replace(Tracing::Recording);
        let (top_frame, frames) = {
            let frames = &self.state.borrow().frames;
            (frames.top.clone(), frames.iter().map(|(id, _)| id.clone()).collect())
        };
        self.slots.get::<TracedTab>().replace(TracedTab { top_frame, frames, url: self.url() });
        // An event that names the top frame, and so its process, even if the page does nothing.
        let context = self.top_world().map(|world| world.unique_context);
        let stamp = json!({"expression": "console.timeStamp()", "uniqueContextId": context, "silent": true});
        drop(self.command(None, "Runtime.evaluate", stamp));
        Ok(())
    }

    pub(super) fn on_new_frame(&self, id: &str) {
        let traced = self.slots.get::<TracedTab>();
        if self.is_tracing() && traced.borrow().frames.len() < MAX_FRAMES {
            traced.borrow_mut().frames.push(id.to_owned());
        }
    }

    fn bypass_cache(&self, is_bypassed: bool) {
        for session in self.sessions() {
            drop(self.command(
                session.as_deref(),
                "Network.setCacheDisabled",
                json!({"cacheDisabled": is_bypassed}),
            ));
        }
    }

    fn close_stream(&self, event: &Value) {
        drop(self.command(None, "IO.close", json!({"handle": event["stream"]})));
    }

    pub(super) fn on_trace_complete(&self, event: &Value) {
        self.slots.get::<Tracing>().replace(Tracing::Ended(event.clone()));
    }

    pub(in crate::engine) fn is_tracing(&self) -> bool {
        matches!(*self.slots.get::<Tracing>().borrow(), Tracing::Recording)
    }

    pub(super) fn forget_trace(&self) {
        self.slots.get::<Tracing>().take();
    }
}

impl Drop for Cleanup {
    fn drop(&mut self) {
        self.0.bypass_cache(false);
        let state = self.0.slots.get::<Tracing>();
        if matches!(*state.borrow(), Tracing::Recording) {
            state.replace(Tracing::Ending);
            drop(self.0.command(None, "Tracing.end", json!({})));
        }
    }
}
