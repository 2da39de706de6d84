//! browser_run: steps or a flow, once or for each row.

use std::rc::Rc;

use engine::call::flow_names::Recall;
use engine::flows::store;
use engine::{Exchange, Request};
use serde_json::{Map, Value, json};
use wire::flows::{FlowRequest, Inputs, flow_name};
use wire::locator::given;
use wire::{Code, Result};

use crate::conforming;
use crate::flows::template;
use crate::reply::draft::Draft;
use crate::reply::sending;
use crate::schema::{self, Schema};
use crate::tools::run_arguments::Run;
use crate::tools::script::Script;
use crate::tools::tool::Addressed;
use crate::tools::watch::Watch;
use crate::tools::{chain, observe, rows, run_reply, saving, session, step};

const TERSE_CHARS: usize = 1500;

pub fn tool_schema() -> Schema {
    let with_steps =
        schema::amend(schema::of::<Addressed<Run>>(), "/properties/steps/items", step::flat_schema().clone());
    schema::amend(with_steps, "/properties/postObserve", observe::view_schema())
}

/// Refuses arguments that do not go together.
fn check(run: &Run) -> Result<()> {
    let (has_steps, has_flow, resumes) =
        (!run.steps.is_empty(), given(&run.flow).is_some(), given(&run.resume).is_some());
    let has_rows = resumes || given(&run.each).is_some();
    let problem = match () {
        () if given(&run.approval_token).is_some() => {
            "Send approvalToken alone: the paused steps are stored."
        }
        () if has_steps && has_flow => "Give steps or flow, and not both.",
        () if !has_steps && !has_flow && !resumes => "browser_run needs steps, a flow, or an approvalToken.",
        () if has_steps && (run.start_at.unwrap_or(0) > 0 || run.update_flow == Some(true)) => {
            "startAt and updateFlow are for a flow."
        }
        () if !has_rows && (run.again == Some(true) || run.on_error == Some(step::OnError::Continue)) => {
            "again and onError are for each. A step has its own onError."
        }
        () if has_rows && run.post_observe.as_ref().is_some_and(|it| *it != json!({})) => {
            "each takes no postObserve. Observe afterwards."
        }
        () => return given(&run.save_flow).map_or(Ok(()), |name| flow_name(name).map(drop)),
    };
    Err(Code::InvalidRequest.error(problem))
}

pub async fn call(request: Request, arguments: Value) -> Result<()> {
    let Addressed::<Run> { request: run, session_id, .. } = conforming::parse(arguments.clone())?;
    if let Some(token) = given(&run.approval_token).filter(|_| run.steps.is_empty()) {
        return request.resume(token, session_id.as_deref());
    }
    check(&run)?;
    if let Some(mut arguments) = step::finalizing(&run.steps) {
        arguments.insert("sessionId".into(), session_id.into());
        return session::finalize(
            request,
            conforming::conform(&session::finalize_schema(), arguments.into(), "")?,
        )
        .await;
    }
    let has_rows = given(&run.each).or(given(&run.resume)).is_some();
    // A malformed call begins no session.
    let own = (!has_rows && !run.steps.is_empty())
        .then(|| script_of_steps(&run).chain(&inputs_of(&run)?))
        .transpose()?;
    let is_terse =
        has_rows || own.is_some_and(|chain| run_reply::is_terse(&chain) && run.post_observe.is_none());
    let exchange =
        sending::open(request, session_id.as_deref(), run.max_chars.or(is_terse.then_some(TERSE_CHARS)))?;
    *exchange.slots.get::<Recall>().borrow_mut() = Recall {
        is_off: given(&run.flow).or(given(&run.save_flow)).is_some()
            || given(&run.memory_mode).is_some_and(|it| it.trim().eq_ignore_ascii_case("off")),
        intent: run.memory_intent.clone().unwrap_or_default(),
    };
    if let Err(error) = begin(&exchange, run, conforming::parse(arguments)?).await {
        sending::send(&exchange, Draft::failed(&exchange, &error), true);
    }
    Ok(())
}

fn inputs_of(run: &Run) -> Result<Inputs> {
    run.inputs.as_ref().map_or(Ok(Inputs::new()), template::inputs_of)
}

fn script_of_steps(run: &Run) -> Script {
    let has_inputs = run.inputs.as_ref().is_some_and(|it| !it.is_empty())
        || given(&run.each).or(given(&run.resume)).is_some();
    Script::of_steps(run.steps.clone(), has_inputs)
}

async fn begin(exchange: &Rc<Exchange>, mut run: Run, mut arguments: Map<String, Value>) -> Result<()> {
    if let Some(id) = given(&run.resume).filter(|_| run.steps.is_empty() && given(&run.flow).is_none()) {
        let mut order: Map<String, Value> =
            store::ledger(exchange, FlowRequest::Recall { run: id.trim().to_owned() }).await?;
        order
            .extend(arguments.into_iter().filter(|(_, it)| *it != json!([]) && *it != json!({}) && it != ""));
        (run, arguments) = (conforming::parse(order.clone().into())?, order);
    }
    let script = match given(&run.flow).map(flow_name).transpose()? {
        Some(name) => {
            Script::of_flow(name.clone(), store::read(exchange, &name).await?, run.start_at.unwrap_or(0))?
        }
        None => script_of_steps(&run),
    };
    match given(&run.each).or(given(&run.resume)) {
        Some(_) => rows::run(exchange, &run, &script, &inputs_of(&run)?, arguments).await,
        None => run_once(exchange, &run, &script, &inputs_of(&run)?).await,
    }
}

async fn run_once(exchange: &Rc<Exchange>, run: &Run, script: &Script, inputs: &Inputs) -> Result<()> {
    let steps = script.chain(inputs)?;
    let ops = chain::check(&steps)?;
    chain::choose_tab(exchange, run.tab.clone().unwrap_or_default()).await?;
    chain::preapprove(exchange, &ops).await?;
    let is_watched = script.flow.is_some() || given(&run.save_flow).is_some();
    let mut watch = is_watched.then(|| Watch::new(exchange, inputs.values().cloned().collect()));
    let outcomes = chain::perform_all(exchange, &steps, watch.as_mut(), true).await;
    let told = match (chain::failure(&outcomes, script.start), given(&run.save_flow)) {
        (None, Some(name)) => Some(
            saving::keep_run(
                exchange,
                name,
                script,
                inputs,
                run.memory_intent.as_deref().unwrap_or_default(),
            )
            .await,
        ),
        (None, None) if run.update_flow == Some(true) => {
            Some(saving::update(exchange, script, inputs).await.map(|it| json!({"updated": it})))
        }
        (Some(_), Some(_)) => Some(Ok(json!({"saved": false}))),
        (Some(_), None) => script.flow.as_ref().map(|_| Ok(where_it_stopped(script, outcomes.len() - 1))),
        (None, None) => None,
    };
    let told = told.map(|it| {
        ("flow".to_owned(), it.unwrap_or_else(|error| json!({"saved": false, "error": error.message})))
    });
    run_reply::reply(exchange, run, &steps, outcomes, Map::from_iter(told)).await;
    Ok(())
}

fn where_it_stopped(script: &Script, index: usize) -> Value {
    let mut step = Value::from(script.steps.get(index).cloned());
    step.as_object_mut().map(|it| it.shift_remove("targets"));
    step.get_mut("target").and_then(Value::as_object_mut).map(|it| it.shift_remove("seen"));
    let mut told = json!({"stoppedAt": step});
    if index + 1 < script.steps.len() {
        told["next"] =
            format!("Do this step yourself, then run the flow with startAt: {}.", script.start + index + 1)
                .into();
    }
    told
}
