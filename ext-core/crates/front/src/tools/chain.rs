//! Runs steps in order, until one fails.

use std::rc::Rc;

use engine::call::report;
use engine::flows::batch;
use engine::{AnyOp, Exchange, Manner, Sequel};
use ops::tabs::claim_tab::ClaimTab;
use ops::tabs::new_tab::NewTab;
use page::view::data::Data;
use serde_json::json;
use wire::{Code, Error, Result};

use crate::reply::sending::Pausing;
use crate::tools::planned::Planned;
use crate::tools::run_arguments::{TabChoice, TabMode};
use crate::tools::step::Step;
use crate::tools::watch::Watch;

pub struct Performed {
    pub output: Data,
    /// How the step's own `settle` went.
    pub settle: Option<Data>,
}

/// Refuses a chain with a malformed step, before any of it runs.
pub fn check(chain: &[Step]) -> Result<Vec<Box<dyn AnyOp>>> {
    let check =
        |step: &Step| step.settle.as_ref().map(Planned::checked).transpose().and(step.planned.checked());
    chain
        .iter()
        .enumerate()
        .map(|(index, step)| check(step).map_err(|error| error.with("step", index)))
        .collect()
}

pub async fn choose_tab(exchange: &Rc<Exchange>, choice: TabChoice) -> Result<()> {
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

/// Asks at once for what the steps are known to need.
pub async fn preapprove(exchange: &Rc<Exchange>, ops: &[Box<dyn AnyOp>]) -> Result<()> {
    engine::preapprove(exchange, &Vec::from_iter(ops.iter().map(Box::as_ref))).await
}

/// A run over rows tells its own progress.
pub async fn perform_all(
    exchange: &Rc<Exchange>,
    chain: &[Step],
    mut watch: Option<&mut Watch>,
    tells_progress: bool,
) -> Vec<Result<Performed>> {
    let mut outcomes = Vec::new();
    for (index, step) in chain.iter().enumerate() {
        if tells_progress {
            let so_far = json!({"summary": summary(&outcomes, chain.len()), "pausedAt": index});
            exchange.slots.get::<Pausing>().borrow_mut().so_far =
                so_far.as_object().cloned().unwrap_or_default();
            if index > 0 {
                exchange.responder().progress(index, chain.len(), step.action.clone());
            }
        }
        batch::begin_step(exchange, index);
        let alike = chain.iter().skip(index).filter(|it| it.action == step.action);
        exchange.foresee(alike.filter_map(|it| it.planned.target()).collect(), 0);
        let sequel = chain.get(index + 1).map(|next| next.planned.entry.spec.sequel).unwrap_or_default();
        let outcome = match &mut watch {
            Some(watch) => perform_watched(exchange, step, sequel, watch).await,
            None => perform(exchange, step, sequel).await,
        };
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
    if let Some(watch) = watch
        && let Err(error) = watch.finish(exchange, outcomes.iter().all(Result::is_ok)).await
        && let Some(last) = outcomes.last_mut()
    {
        *last = Err(error);
    }
    if outcomes.last().is_some_and(|last| last.as_ref().is_err_and(|error| error.code != Code::Timeout)) {
        report::catch_up(exchange).await;
    }
    outcomes
}

async fn perform_watched(
    exchange: &Rc<Exchange>,
    step: &Step,
    sequel: Sequel,
    watch: &mut Watch,
) -> Result<Performed> {
    watch.before(exchange, step).await?;
    let outcome = perform(exchange, step, sequel).await;
    watch.after(exchange, step, outcome.is_ok()).await.and(outcome)
}

async fn perform(exchange: &Rc<Exchange>, step: &Step, sequel: Sequel) -> Result<Performed> {
    step.preparation.apply(exchange)?;
    let output = step.planned.perform(exchange, &Manner { sequel, ..step.manner.clone() }).await?;
    let Some(settle) = &step.settle else { return Ok(Performed { output, settle: None }) };
    Ok(Performed { output, settle: Some(settle.perform(exchange, &Manner::default()).await?) })
}

pub fn summary(outcomes: &[Result<Performed>], total: usize) -> String {
    format!("{}/{total} actions completed", outcomes.iter().filter(|outcome| outcome.is_ok()).count())
}

/// The last one, with its step. `start` is the number of the chain's first.
pub fn failure(outcomes: &[Result<Performed>], start: usize) -> Option<Error> {
    outcomes
        .iter()
        .enumerate()
        .rev()
        .find_map(|(index, it)| Some(it.as_ref().err()?.clone().with("step", start + index)))
}
