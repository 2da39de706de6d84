//! The reply to one chain of steps.

use std::rc::Rc;

use engine::call::report;
use engine::{Exchange, Sequel};
use page::view::budget::Section;
use serde_json::{Map, Value, json};
use wire::{Error, Result};

use crate::reply::brevity::{self, Brevity};
use crate::reply::draft::Draft;
use crate::reply::sending;
use crate::tools::chain::{self, Performed, summary};
use crate::tools::observe;
use crate::tools::run_arguments::{ReturnMode, Run};
use crate::tools::step::Step;

/// `more` are fields about a flow.
pub async fn reply(
    exchange: &Rc<Exchange>,
    run: &Run,
    chain: &[Step],
    outcomes: Vec<Result<Performed>>,
    more: Map<String, Value>,
) {
    let failure = chain::failure(&outcomes, run.start_at.unwrap_or(0));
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
    draft.fields.extend(more);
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

pub fn is_terse(chain: &[Step]) -> bool {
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
        let mut result =
            json!({"index": run.start_at.unwrap_or(0) + index, "action": step.action, "ok": outcome.is_ok()});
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
