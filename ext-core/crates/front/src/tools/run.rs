//! browser_run: a chain of steps, and its one reply.

use std::rc::Rc;

use engine::call::report;
use engine::{AnyOp, Exchange, Manner, Request, Sequel};
use ops::tabs::claim_tab::ClaimTab;
use ops::tabs::new_tab::NewTab;
use page::view::budget::Section;
use page::view::data::Data;
use schemars::JsonSchema;
use serde::Deserialize;
use serde_json::{Map, Value, json};
use wire::{Code, Error, Result, TabId};

use crate::conforming;
use crate::reply::brevity::{self, Brevity};
use crate::reply::draft::Draft;
use crate::reply::sending::{self, Pausing};
use crate::schema::{self, Schema};
use crate::tools::planned::Planned;
use crate::tools::step::{self, Step};
use crate::tools::tool::Addressed;
use crate::tools::{observe, session};

const TERSE_CHARS: usize = 1500;

#[derive(Clone, Default, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Run {
    #[serde(default)]
    #[schemars(length(min = 1, max = 20))]
    pub steps: Vec<Map<String, Value>>,
    /// Where to run. Default: the session's current tab, or a new one.
    pub tab: Option<TabChoice>,
    /// From an approval_required reply. Send it alone to continue that run.
    pub approval_token: Option<String>,
    /// browser_observe's arguments, run after the steps.
    pub post_observe: Option<Value>,
    /// Which step results to return (default last).
    pub return_mode: Option<ReturnMode>,
    /// Reply size (default 4096).
    #[schemars(range(min = 512, max = 20000))]
    pub max_chars: Option<usize>,
    /// false leaves `page` out.
    pub outline: Option<bool>,
    /// Not available; ignored.
    pub memory_mode: Option<String>,
    pub memory_intent: Option<String>,
}

#[derive(Clone, Default, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct TabChoice {
    pub mode: Option<TabMode>,
    pub tab_id: Option<TabId>,
}

#[derive(Clone, Copy, PartialEq, Eq, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum TabMode {
    Current,
    New,
    Claim,
}

#[derive(Clone, Copy, Default, PartialEq, Eq, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum ReturnMode {
    #[default]
    Last,
    All,
    Summary,
}

struct Performed {
    output: Data,
    /// How the step's own `settle` went.
    settle: Option<Data>,
}

pub fn tool_schema() -> Schema {
    let with_steps =
        schema::amend(schema::of::<Addressed<Run>>(), "/properties/steps/items", step::flat_schema().clone());
    schema::amend(with_steps, "/properties/postObserve", observe::view_schema())
}

pub async fn call(request: Request, arguments: Value) -> Result<()> {
    let Addressed::<Run> { request: mut run, session_id, .. } = conforming::parse(arguments)?;
    match (run.approval_token.as_deref().filter(|token| !token.is_empty()), run.steps.is_empty()) {
        (Some(token), true) => return request.resume(token, session_id.as_deref()),
        (Some(_), false) => {
            return Err(Code::InvalidRequest.error("Send approvalToken alone: the paused steps are stored."));
        }
        (None, true) => {
            return Err(Code::InvalidRequest.error("browser_run needs steps, or an approvalToken."));
        }
        (None, false) => {}
    }
    if let Some(mut arguments) = step::finalizing(&run.steps) {
        arguments.insert("sessionId".into(), session_id.into());
        return session::finalize(
            request,
            conforming::conform(&session::finalize_schema(), arguments.into(), "")?,
        )
        .await;
    }
    let chain = chain(std::mem::take(&mut run.steps))?;
    let exchange = sending::open(
        request,
        session_id.as_deref(),
        run.max_chars.or((is_terse(&chain) && run.post_observe.is_none()).then_some(TERSE_CHARS)),
    )?;
    if run.memory_mode.as_deref().map_or(run.memory_intent.is_some(), |mode| mode != "off") {
        exchange.note_once("Action memory is not available, so the steps ran as given.".into());
    }
    let begun = async {
        let ops = check(&chain)?;
        choose_tab(&exchange, run.tab.clone().unwrap_or_default()).await?;
        engine::preapprove(&exchange, &Vec::from_iter(ops.iter().map(Box::as_ref))).await
    };
    match begun.await {
        Ok(()) => {
            let outcomes = perform_all(&exchange, &chain).await;
            reply(&exchange, &run, &chain, outcomes).await;
        }
        Err(error) => sending::send(&exchange, Draft::failed(&exchange, &error), true),
    }
    Ok(())
}

fn chain(steps: Vec<Map<String, Value>>) -> Result<Vec<Step>> {
    let mut ids = Vec::new();
    let mut link = |given| {
        let step = Step::read(given)?;
        if let Some(unknown) = step.refers_to.iter().find(|id| !ids.contains(*id)) {
            return Err(Code::InvalidRequest
                .error(format!("fromStep {unknown:.64} is not the id of an earlier step.")));
        }
        if let Some(id) = step.manner.id.as_ref().filter(|id| ids.contains(*id)) {
            return Err(Code::InvalidRequest.error(format!("Two steps have the id {id}. Give each its own.")));
        }
        ids.extend(step.manner.id.clone());
        Ok(step)
    };
    steps
        .into_iter()
        .enumerate()
        .map(|(index, given)| link(given).map_err(|error| error.with("step", index)))
        .collect()
}

/// Refuses a chain with a malformed step, before any of it runs.
fn check(chain: &[Step]) -> Result<Vec<Box<dyn AnyOp>>> {
    let check =
        |step: &Step| step.settle.as_ref().map(Planned::checked).transpose().and(step.planned.checked());
    chain
        .iter()
        .enumerate()
        .map(|(index, step)| check(step).map_err(|error| error.with("step", index)))
        .collect()
}

async fn choose_tab(exchange: &Rc<Exchange>, choice: TabChoice) -> Result<()> {
    match (choice.mode, choice.tab_id) {
        (Some(TabMode::New), _) => {
            engine::perform(exchange, &NewTab::default(), &Manner::default()).await.map(drop)
        }
        (Some(TabMode::Claim), Some(tab_id)) => {
            engine::perform(exchange, &ClaimTab { tab_id, records: false }, &Manner::default())
                .await
                .map(drop)
        }
        (Some(TabMode::Claim), None) => Err(Code::InvalidRequest.error("tab.mode claim needs tab.tabId.")),
        (_, Some(id)) => exchange.switch_to(id),
        // Bound now, so that a call beside this one cannot move the chain to another tab.
        (_, None) => exchange.stay_in_current_tab().map(drop).or(Ok(())),
    }
}

async fn perform_all(exchange: &Rc<Exchange>, chain: &[Step]) -> Vec<Result<Performed>> {
    let mut outcomes = Vec::new();
    for (index, step) in chain.iter().enumerate() {
        let so_far = json!({"summary": summary(&outcomes, chain.len()), "pausedAt": index});
        exchange.slots.get::<Pausing>().borrow_mut().so_far = so_far.as_object().cloned().unwrap_or_default();
        if index > 0 {
            exchange.responder().progress(index, chain.len(), step.action.clone());
        }
        exchange.foresee(
            chain
                .iter()
                .skip(index)
                .filter(|it| it.action == step.action)
                .filter_map(|it| it.planned.target())
                .collect(),
            0,
        );
        let sequel = chain.get(index + 1).map(|next| next.planned.entry.spec.sequel).unwrap_or_default();
        let outcome = perform(exchange, step, sequel).await;
        // What follows a refusal or a doubtful write was written for another state of the page.
        let is_final = |error: &Error| {
            exchange.interruption().is_some()
                || matches!(error.code, Code::ApprovalDenied | Code::PersonIsActive)
        };
        let stops = outcome.as_ref().is_err_and(|error| !step.goes_on_after_error || is_final(error));
        outcomes.push(outcome);
        if stops {
            break;
        }
    }
    engine::leave_last_field(exchange).await;
    if outcomes.last().is_some_and(|last| last.as_ref().is_err_and(|error| error.code != Code::Timeout)) {
        report::catch_up(exchange).await;
    }
    outcomes
}

async fn perform(exchange: &Rc<Exchange>, step: &Step, sequel: Sequel) -> Result<Performed> {
    step.preparation.apply(exchange)?;
    let output = step.planned.perform(exchange, &Manner { sequel, ..step.manner.clone() }).await?;
    let Some(settle) = &step.settle else { return Ok(Performed { output, settle: None }) };
    Ok(Performed { output, settle: Some(settle.perform(exchange, &Manner::default()).await?) })
}

fn summary(outcomes: &[Result<Performed>], total: usize) -> String {
    format!("{}/{total} actions completed", outcomes.iter().filter(|outcome| outcome.is_ok()).count())
}

async fn reply(exchange: &Rc<Exchange>, run: &Run, chain: &[Step], outcomes: Vec<Result<Performed>>) {
    let failure = outcomes
        .iter()
        .enumerate()
        .rev()
        .find_map(|(index, it)| Some(it.as_ref().err()?.clone().with("step", index)));
    let is_whole = outcomes.len() == chain.len() && outcomes.last().is_some_and(Result::is_ok);
    let observed = run.post_observe.as_ref().filter(|_| is_whole);
    let shows_page = observed.is_some_and(|view| view["mode"] == "outline");
    // Before the observation, which may read the page again.
    let report = if shows_page { report::report_without_outline(exchange) } else { report::report(exchange) };
    let observation = match observed {
        Some(view) => Some(observe::observe(exchange, view).await),
        None => None,
    };

    let status = match &failure {
        None => "completed",
        Some(_) if outcomes.iter().any(Result::is_ok) => "partial",
        Some(error) => error.status(),
    };
    let mut draft = Draft::new(exchange, failure.is_none(), status);
    draft.set("summary", summary(&outcomes, chain.len()));
    if let Some(error) = &failure {
        draft.set("error", error.to_json());
    }
    add_results(&mut draft, run, chain, outcomes);
    let has_result = observation.is_some() || draft.sections.iter().any(Section::is_asked);
    brevity::add_report(&mut draft, report, brevity_of(run, failure.as_ref(), has_result, chain));
    match observation {
        Some(Ok(output)) => draft.add("observation", output),
        Some(Err(error)) => draft.set("observation", json!({"error": error.to_json()})),
        None => {}
    }
    sending::send(exchange, draft, failure.is_some());
}

fn is_terse(chain: &[Step]) -> bool {
    chain.last().is_some_and(|last| last.planned.entry.spec.is_terse)
}

fn brevity_of(run: &Run, failure: Option<&Error>, has_result: bool, chain: &[Step]) -> Brevity {
    let ends_in_input = chain.last().is_some_and(|last| last.planned.entry.spec.sequel != Sequel::Other);
    match run.outline {
        Some(false) => Brevity::OnlyMessages,
        Some(true) => Brevity::Whole,
        None if failure.is_some_and(|it| it.details.contains_key("candidates"))
            && run.max_chars.is_none() =>
        {
            Brevity::AfterMiss
        }
        None if failure.is_some() => Brevity::Whole,
        None if is_terse(chain) => Brevity::Nothing,
        None if has_result => Brevity::BesideResult,
        None if ends_in_input && run.max_chars.is_none_or(|it| it <= sending::DEFAULT_MAX_CHARS) => {
            Brevity::AfterWrite
        }
        None => Brevity::Whole,
    }
}

/// By default: each failure, and the last result if it says more than that the step was done.
fn add_results(draft: &mut Draft, run: &Run, chain: &[Step], outcomes: Vec<Result<Performed>>) {
    let (mode, count) = (run.return_mode.unwrap_or_default(), outcomes.len());
    let last_failure = outcomes.iter().rposition(Result::is_err);
    let mut results = Vec::new();
    for (index, (step, outcome)) in chain.iter().zip(outcomes).enumerate() {
        let says_more = outcome.as_ref().map_or(true, |it| !it.output.is_empty() || it.settle.is_some());
        let is_shown = match mode {
            ReturnMode::All => true,
            ReturnMode::Last => outcome.is_err() || (says_more && index + 1 == count),
            ReturnMode::Summary => outcome.is_err(),
        };
        if !is_shown {
            continue;
        }
        let mut result = json!({"index": index, "action": step.action, "ok": outcome.is_ok()});
        if let Some(id) = &step.manner.id {
            result["id"] = id.as_str().into();
        }
        match outcome {
            Ok(Performed { output, settle }) => {
                if !output.is_empty() {
                    result["result"] = draft.take(&["results", &results.len().to_string(), "result"], output);
                }
                if let Some(settle) = settle {
                    result["settle"] = settle.fields.into();
                }
            }
            // The last failure stands whole at the top of the reply.
            Err(error) if Some(index) == last_failure => result["error"] = json!({"code": error.code}),
            Err(error) => result["error"] = error.to_json(),
        }
        results.push(result);
    }
    if !results.is_empty() {
        draft.set("results", results);
    }
}
