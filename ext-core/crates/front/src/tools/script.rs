//! The steps of a call or of a flow, before they have their values.

use serde_json::{Map, Value, json};
use wire::flows::{Flow, Inputs, MAX_FLOW_STEPS, plain_name};
use wire::text::quote;
use wire::{Code, Result};

use crate::flows::template;
use crate::tools::planned::LOCATORS;
use crate::tools::step::{self, Step};
use crate::{catalog, conforming};

pub struct Script {
    pub steps: Vec<Map<String, Value>>,
    /// As they are written.
    pub parameters: Vec<String>,
    /// With its name.
    pub flow: Option<(String, Flow)>,
    /// The first step to run.
    pub start: usize,
}

impl Script {
    /// Without `has_inputs`, braces mean nothing.
    pub fn of_steps(steps: Vec<Map<String, Value>>, has_inputs: bool) -> Self {
        let mut parameters = Vec::new();
        if has_inputs {
            template::names_in(&json!(steps), &mut parameters);
        }
        Self { steps, parameters, flow: None, start: 0 }
    }

    pub fn of_flow(name: String, flow: Flow, start: usize) -> Result<Self> {
        if start >= flow.steps.len() || flow.steps.len() > MAX_FLOW_STEPS {
            let count = flow.steps.len();
            return Err(Code::InvalidRequest.error(format!(
                "{name} has {count} steps. A flow has 1 to {MAX_FLOW_STEPS}, and startAt counts from 0."
            )));
        }
        let (mut parameters, steps) = (Vec::new(), flow.steps[start..].to_vec());
        template::names_in(&json!(steps), &mut parameters);
        parameters.retain(|name| flow.inputs.iter().any(|it| plain_name(it) == plain_name(name)));
        Ok(Self { steps, parameters, flow: Some((name, flow)), start })
    }

    /// The parameters that have no value.
    pub fn lacking(&self, inputs: &Inputs) -> Vec<String> {
        self.parameters.iter().filter(|it| !inputs.contains_key(&plain_name(it))).cloned().collect()
    }

    pub fn chain(&self, inputs: &Inputs) -> Result<Vec<Step>> {
        let lacking = self.lacking(inputs);
        if !lacking.is_empty() {
            return Err(Code::InvalidRequest
                .error(format!("inputs lacks {}, so nothing ran.", quote(&lacking.join(", "), 300))));
        }
        let mut used = inputs.clone();
        used.retain(|name, _| self.parameters.iter().any(|it| plain_name(it) == *name));
        let mut ids = Vec::new();
        let mut link = |written: &Map<String, Value>| {
            let filled = template::fill(written, &used)?;
            let mut step = if self.flow.is_some() { read_of_flow(filled)? } else { Step::read(filled)? };
            if step.planned.entry.spec.is_nesting {
                step.planned.add("inputs", json!(used));
            }
            step.manner.written = Some(written.clone().into());
            if let Some(unknown) = step.refers_to.iter().find(|id| !ids.contains(*id)) {
                return Err(Code::InvalidRequest
                    .error(format!("fromStep {unknown:.64} is not the id of an earlier step.")));
            }
            if let Some(id) = step.manner.id.as_ref().filter(|id| ids.contains(*id)) {
                return Err(
                    Code::InvalidRequest.error(format!("Two steps have the id {id}. Give each its own."))
                );
            }
            ids.extend(step.manner.id.clone());
            Ok(step)
        };
        let steps = self.steps.iter().zip(self.start..);
        steps.map(|(written, index)| link(written).map_err(|error| error.with("step", index))).collect()
    }
}

/// A file may have been edited, so it is checked as a call is.
fn read_of_flow(mut given: Map<String, Value>) -> Result<Step> {
    let [then, tab, targets] = ["then", "tab", "targets"].map(|key| given.shift_remove(key));
    let seen = LOCATORS
        .map(|key| given.get_mut(key).and_then(Value::as_object_mut).and_then(|it| it.shift_remove("seen")));
    let action = given.get("action").and_then(Value::as_str).unwrap_or_default();
    let is_script = catalog::named(action).is_ok_and(|it| it.spec.step.is_none() && it.spec.is_replayable());
    let mut given = if is_script {
        given.into()
    } else {
        conforming::conform(step::flat_schema(), given.into(), "step")?
    };
    for (key, seen) in LOCATORS.into_iter().zip(seen) {
        seen.into_iter().for_each(|seen| given[key]["seen"] = seen);
    }
    let mut step = Step::read(conforming::parse(given)?)?;
    targets.into_iter().for_each(|targets| step.planned.add("targets", targets));
    step.then = conforming::parse::<Option<_>>(then.unwrap_or_default())?.unwrap_or_default();
    step.tab = conforming::parse::<Option<_>>(tab.unwrap_or_default())?.unwrap_or_default();
    Ok(step)
}
