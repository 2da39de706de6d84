//! Keeps what a call or a session did as a flow, and brings a healed flow up to date.

use std::rc::Rc;

use engine::flows::recording::{self, OwnTraces, Trace};
use engine::flows::store;
use engine::{Effect, Exchange, Op};
use ops::reading::find::Find;
use policy::secrets::Source;
use serde_json::{Map, Value, json};
use wire::flows::{Flow, Inputs, MAX_FLOW_STEPS, flow_name, placeholder, plain_name};
use wire::text::quote;
use wire::{Code, Locator, Result};

use crate::conforming;
use crate::flows::template;
use crate::flows::writing::Writer;
use crate::tools::script::Script;

fn own_traces(exchange: &Exchange) -> Vec<Rc<Trace>> {
    std::mem::take(&mut exchange.slots.get::<OwnTraces>().borrow_mut().traces)
}

/// The last step may have been answered only after it ended.
async fn with_late_effects(exchange: &Rc<Exchange>, mut traces: Vec<Rc<Trace>>) -> Vec<Rc<Trace>> {
    engine::await_saves(exchange).await;
    if let Some(last) = traces.iter_mut().rfind(|it| it.spec.effect != Effect::None) {
        let mut aftermath = last.aftermath.clone();
        aftermath.requests = last.before.requests_since(exchange);
        *last = Rc::new(Trace { aftermath, ..Trace::clone(last) });
    }
    traces
}

async fn keep(exchange: &Rc<Exchange>, name: &str, flow: Flow, withheld: &[String]) -> Result<Value> {
    let (name, mut steps) = (flow_name(name)?, json!(flow.steps));
    if flow.steps.is_empty() || flow.steps.len() > MAX_FLOW_STEPS {
        return Err(Code::InvalidRequest
            .error(format!("A flow needs 1 to {MAX_FLOW_STEPS} steps that have succeeded.")));
    }
    // A page may show a typed password, and a step may have typed it elsewhere too.
    let typed = |step: &Value| {
        json!([
            step["value"],
            step["url"],
            step["code"],
            step["fields"].as_object().map(|it| Vec::from_iter(it.values()))
        ])
        .to_string()
    };
    let typed = Vec::from_iter(steps.as_array().into_iter().flatten().map(typed)).concat();
    let secrets = exchange.secret_values();
    let is_typed = |secret: &String| {
        let text = json!(secret).to_string();
        let text = text.trim_matches('"');
        text.len() >= LEAST_SOUGHT_SECRET
            && typed.contains(text)
            && !flow.inputs.iter().any(|it| it.contains(text))
    };
    if secrets.iter().any(is_typed) {
        return Err(Code::SecretRefused.error(
            "A step holds a password outside a password field, so no flow was saved. Make it an input.",
        ));
    }
    let known = exchange.secrets();
    for step in steps.as_array_mut().into_iter().flatten() {
        for pointer in
            ["/then", "/target/seen/lead", "/target/seen/section", "/target/seen/dialog", "/target/seen/href"]
        {
            step.pointer_mut(pointer).into_iter().for_each(|it| _ = known.hide_in_json(it, Source::Page));
        }
    }
    let flow = Flow { steps: conforming::parse(steps)?, ..flow };
    let mut told = json!({"name": name, "steps": flow.steps.len(), "inputs": flow.inputs});
    let kept = store::write(exchange, &name, flow).await?;
    told["path"] = kept.path.into();
    kept.replaced.into_iter().for_each(|path| told["replaced"] = path.into());
    if !withheld.is_empty() {
        exchange.note(format!(
            "A flow keeps no password, so it takes {} as an input. A stored secret can stand in its place.",
            withheld.join(", ")
        ));
    }
    recording::begin_anew(exchange);
    Ok(told)
}

/// A shorter one is part of too many words.
const LEAST_SOUGHT_SECRET: usize = 6;

/// For `saveFlow`. `inputs` go by their plain names.
pub async fn keep_run(
    exchange: &Rc<Exchange>,
    name: &str,
    script: &Script,
    inputs: &Inputs,
    description: &str,
) -> Result<Value> {
    let mut traces = with_late_effects(exchange, own_traces(exchange)).await;
    traces.retain(|it| it.spec.name != Find::SPEC.name);
    let value_of = |name: &String| Some((name.clone(), inputs.get(&plain_name(name))?.clone()));
    let inputs = Inputs::from_iter(script.parameters.iter().filter_map(value_of));
    let mut writer = Writer::new(&inputs, false);
    let flow = Flow { description: description.to_owned(), ..writer.flow(&traces, &inputs)? };
    if let Some(lost) =
        inputs.keys().find(|name| !flow.inputs.iter().any(|it| plain_name(it) == plain_name(name)))
    {
        return Err(Code::InvalidRequest.error(format!("The flow would not follow its input {}, so it was not saved. Use it in a value, a url or a target's name.", quote(lost, 64))));
    }
    keep(exchange, name, flow, &writer.withheld).await
}

/// For `save-flow`: the given values become parameters.
pub async fn keep_session(
    exchange: &Rc<Exchange>,
    name: &str,
    given: &Map<String, Value>,
    description: &str,
) -> Result<Value> {
    flow_name(name)?;
    let plain = template::inputs_of(given)?;
    let inputs = Inputs::from_iter(
        given.keys().filter_map(|name| Some((name.trim().to_owned(), plain.get(&plain_name(name))?.clone()))),
    );
    let refuse = |message: String| Err(Code::InvalidRequest.error(message));
    for (name, value) in &inputs {
        if let Some((twin, _)) = inputs.iter().find(|(other, same)| *same == value && *other != name) {
            return refuse(format!(
                "{name} and {twin} have one value, so they cannot be told apart. Use saveFlow on a run with inputs."
            ));
        }
    }
    let Some(traces) = recording::of_session(exchange) else {
        recording::begin_anew(exchange);
        return refuse(format!(
            "This session has done more than {MAX_FLOW_STEPS} steps. Do the task once more, then save it."
        ));
    };
    let mut traces = with_late_effects(exchange, traces).await;
    traces.retain(|it| it.aftermath.failed_request().is_none());
    // Steps that had inputs are kept with the values that they ran with.
    let as_run = |it: &Rc<Trace>| {
        Rc::new(Trace {
            written: it.written.clone().filter(|it| !template::has_parameter(it)),
            ..Trace::clone(it)
        })
    };
    let (traces, mut writer) = (Vec::from_iter(traces.iter().map(as_run)), Writer::new(&inputs, true));
    let flow = Flow { description: description.to_owned(), ..writer.flow(&traces, &inputs)? };
    for step in &flow.steps {
        let texts = step
            .get("fields")
            .and_then(Value::as_object)
            .into_iter()
            .flat_map(Map::values)
            .chain(step.get("value"));
        let is_mixed = |it: &&Value| {
            template::has_parameter(it)
                && it.as_str().is_some_and(|it| placeholder(it).is_none_or(|(_, rest)| !rest.is_empty()))
        };
        texts.filter(is_mixed).for_each(|it| {
            exchange.note(format!(
                "A value became part of a longer text: {:.120}. Edit the file if that is wrong.",
                it.to_string()
            ))
        });
    }
    match inputs.keys().find(|name| !flow.inputs.contains(name) && !flow.steps.is_empty()) {
        Some(unused) => refuse(format!(
            "No step used the value of {}, so no flow was saved. Give it as it was typed.",
            quote(unused, 64)
        )),
        None => keep(exchange, name, flow, &writer.withheld).await,
    }
}

/// Writes the targets that healed into the flow's file. Says whether there were any.
pub async fn update(exchange: &Rc<Exchange>, script: &Script, inputs: &Inputs) -> Result<bool> {
    let Some((name, old)) = &script.flow else { return Ok(false) };
    let (writer, mut flow) = (Writer::new(inputs, false), old.clone());
    let mut steps = flow.steps.iter_mut().skip(script.start);
    for trace in own_traces(exchange) {
        let Some(step) =
            trace.written.as_ref().and_then(|written| steps.find(|it| written.as_object() == Some(it)))
        else {
            continue;
        };
        let renew = |written: &mut Value, used: Option<Locator>| {
            let sighting =
                used.filter(|it| trace.sightings.healed.contains(it)).and_then(|it| trace.sightings.of(&it));
            let own = conforming::parse::<Locator>(written.clone()).ok();
            own.zip(sighting)
                .and_then(|(own, it)| writer.target(&own, Some(it), false))
                .into_iter()
                .for_each(|new| *written = new);
        };
        for (key, written) in step.iter_mut() {
            match written {
                Value::Object(targets) if key == "targets" => targets.iter_mut().for_each(|(key, it)| {
                    renew(it, conforming::parse(trace.arguments["targets"][key].clone()).ok())
                }),
                _ => renew(written, conforming::parse(trace.arguments[key].clone()).ok()),
            }
        }
    }
    if flow == *old {
        return Ok(false);
    }
    store::write(exchange, name, flow).await.map(|_| true)
}
