//! browser_run: a chain of steps, and its one reply.

use policy::Tier;
use serde_json::{Value, json};
use wire::requests::{Addressed, Mode, ReturnMode, Run, TabChoice, TabMode};
use wire::step::{OnError, Step};
use wire::{Code, Error, Result};

use super::operations::{CAPABILITY, finalizing, prepare_for, resolve};
use super::{open, operations, parse};
use crate::engine::reply::Draft;
use crate::engine::steps::{Operation, Performed};
use crate::engine::widgets::focus::{Sequel, leave_at_end};
use crate::engine::{Cx, DEFAULT_TIMEOUT_MS, Request};

pub async fn call(request: Request, arguments: Value) -> Result<()> {
    let Addressed::<Run> { request: run, session_id, .. } = parse(arguments)?;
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
    if let Some(mut arguments) = finalizing(&run.steps) {
        arguments.insert("sessionId".into(), session_id.into());
        return super::session::finalize(request, super::check("browser_finalize", arguments.into())?).await;
    }
    let chain = chain(&run.steps)?;
    let chain: Vec<_> = chain.iter().map(|(operation, step)| (operation, step)).collect();
    let cx = open(request, session_id, run.max_chars)?;
    if run.memory_mode.as_deref().map_or(run.memory_intent.is_some(), |mode| mode != "off") {
        cx.note("Action memory is not available, so the steps ran as given.");
    }
    let begun = async {
        cx.check_chain(&chain)?;
        choose_tab(&cx, run.tab.clone().unwrap_or_default()).await?;
        cx.preapprove(&chain).await
    };
    match begun.await {
        Ok(()) => {
            let outcomes = perform_all(&cx, &chain).await;
            reply(&cx, &run, outcomes).await;
        }
        Err(error) => cx.send(Draft::failed(&cx, &error), true),
    }
    Ok(())
}

fn chain(steps: &[Step]) -> Result<Vec<(Operation, Step)>> {
    let mut ids = Vec::new();
    let link = |(index, step): (usize, &Step)| {
        let invalid = |problem: String| Code::InvalidRequest.error(problem).with("step", index);
        let mut referred =
            [&step.target, &step.to].into_iter().flatten().filter_map(|it| it.from_step.as_ref());
        if let Some(unknown) = referred.find(|id| !id.is_empty() && !ids.contains(*id)) {
            return Err(invalid(format!("fromStep {unknown:.64} is not the id of an earlier step.")));
        }
        if let Some(id) = step.id.as_ref().filter(|id| ids.contains(*id)) {
            return Err(invalid(format!("Two steps have the id {id}. Give each its own.")));
        }
        ids.extend(step.id.clone());
        let operation = operations().find(|it| it.name == step.action);
        let operation =
            operation.ok_or_else(|| invalid(format!("There is no action {:.40}.", step.action)))?;
        let linked =
            step.clone().limited_to(operation.takes).and_then(|step| match step.action == CAPABILITY.name {
                true => resolve(&step),
                false => Ok((*operation, crate::shell::with_own_time(step))),
            });
        linked.map_err(|error| error.with("step", index))
    };
    steps.iter().enumerate().map(link).collect()
}

async fn choose_tab(cx: &Cx, choice: TabChoice) -> Result<()> {
    match (choice.mode, choice.tab_id) {
        (Some(TabMode::New), _) => {
            cx.guarded("new-tab", Tier::Write, DEFAULT_TIMEOUT_MS, cx.new_tab()).await.map(drop)
        }
        (Some(TabMode::Claim), Some(id)) => {
            cx.guarded("claim-tab", Tier::Read, DEFAULT_TIMEOUT_MS, cx.claim(id)).await.map(drop)
        }
        (Some(TabMode::Claim), None) => Err(Code::InvalidRequest.error("tab.mode claim needs tab.tabId.")),
        (_, Some(id)) => cx.switch_to(id).map(drop),
        // Bound now, so that a call beside this one cannot move the chain to another tab.
        (_, None) => cx.chosen_tab().map(drop).or(Ok(())),
    }
}

async fn perform_all(cx: &Cx, chain: &[(&Operation, &Step)]) -> Vec<Result<Performed>> {
    let mut outcomes = Vec::new();
    for (index, (operation, step)) in chain.iter().enumerate() {
        let so_far = json!({"summary": summary(&outcomes, chain.len()), "pausedAt": index});
        cx.so_far.replace(so_far.as_object().cloned().unwrap_or_default());
        if index > 0 {
            cx.responder().progress(index, chain.len(), step.action.clone());
        }
        Sequel::of(chain.get(index + 1).map(|(_, next)| next.action.as_str())).announce(cx);
        let outcome = async {
            prepare_for(cx, step)?;
            cx.perform(operation, step).await
        }
        .await;
        // What follows a refusal or a doubtful write was written for another state of the page.
        let is_final = |error: &Error| {
            cx.interruption().is_some() || matches!(error.code, Code::ApprovalDenied | Code::PersonIsActive)
        };
        let stops =
            outcome.as_ref().is_err_and(|error| step.on_error != Some(OnError::Continue) || is_final(error));
        outcomes.push(outcome);
        if stops {
            break;
        }
    }
    leave_at_end(cx).await;
    if outcomes.last().is_some_and(|last| last.as_ref().is_err_and(|error| error.code != Code::Timeout)) {
        cx.catch_up().await;
    }
    outcomes
}

fn summary(outcomes: &[Result<Performed>], total: usize) -> String {
    format!("{}/{total} actions completed", outcomes.iter().filter(|outcome| outcome.is_ok()).count())
}

async fn reply(cx: &Cx, run: &Run, outcomes: Vec<Result<Performed>>) {
    let failure = outcomes
        .iter()
        .enumerate()
        .rev()
        .find_map(|(index, it)| Some(it.as_ref().err()?.clone().with("step", index)));
    let is_whole = outcomes.len() == run.steps.len() && outcomes.last().is_some_and(Result::is_ok);
    let observed = run.post_observe.as_ref().filter(|_| is_whole);
    let shows_page = observed.is_some_and(|view| view.mode == Mode::Outline);
    // Before the observation, which may read the page again.
    let report = if shows_page { cx.report_without_outline() } else { cx.report() };
    let observation = match observed {
        Some(view) => Some(cx.observe(view).await),
        None => None,
    };

    let status = match &failure {
        None => "completed",
        Some(_) if outcomes.iter().any(Result::is_ok) => "partial",
        Some(error) => error.status(),
    };
    let mut draft = Draft::new(cx, failure.is_none(), status);
    draft.set("summary", summary(&outcomes, run.steps.len()));
    if let Some(error) = &failure {
        draft.set("error", error.to_json());
    }
    add_results(&mut draft, run, outcomes);
    draft.add_report(report);
    match observation {
        Some(Ok(output)) => draft.add("observation", output),
        Some(Err(error)) => draft.set("observation", json!({"error": error.to_json()})),
        None => {}
    }
    cx.send(draft, failure.is_some());
}

/// By default: each failure, and the last result if it says more than that the step was done.
fn add_results(draft: &mut Draft, run: &Run, outcomes: Vec<Result<Performed>>) {
    let (mode, count) = (run.return_mode.unwrap_or_default(), outcomes.len());
    let last_failure = outcomes.iter().rposition(Result::is_err);
    let mut results = Vec::new();
    for (index, (step, outcome)) in run.steps.iter().zip(outcomes).enumerate() {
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
        if let Some(id) = &step.id {
            result["id"] = id.as_str().into();
        }
        match outcome {
            Ok(Performed { output, settle }) => {
                if !output.is_empty() {
                    result["result"] = draft.take(&["results", &results.len().to_string(), "result"], output);
                }
                if let Some(settle) = settle {
                    result["settle"] = settle;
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
