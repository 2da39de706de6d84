//! The granular operations. Each is declared once, and serves as a `browser_*` tool of the legacy
//! toolset and as a capability. Each becomes a step, and so passes the gate as any other does.

mod acting;
mod declaration;
mod packs;
mod parameters;
mod reading;
mod shaped;
mod tabs;

use declaration::Granular;
use policy::Tier;
use serde_json::{Map, Value, json};
use wire::step::{Arg, Step};
use wire::{Code, Result};

use super::{Definition, Tool, Toolset, open, parse};
use crate::engine::reply::Draft;
use crate::engine::steps::{Effect, Operation, required};
use crate::engine::{Cx, Request};

pub use packs::describe;

const PREFIX: &str = "browser_";
const FINALIZE: &str = "finalize";

/// Only lists the action: `resolve` puts the capability's own operation in its place.
pub const CAPABILITY: Operation = Operation {
    name: "capability",
    takes: &[Arg::Capability, Arg::Input],
    help: "capability, input; observe capabilities",
    tier: Tier::Read,
    effect: Effect::None,
    prepare: |_| Ok(None),
    run: |_, _| {
        Box::pin(async {
            Err(Code::InvalidRequest.error("A capability runs only as a step of browser_run."))
        })
    },
};

fn all() -> impl Iterator<Item = &'static Granular> {
    [tabs::ALL, acting::ALL, reading::ALL].into_iter().flatten()
}

/// What a `capability` step stands for.
pub fn resolve(step: &Step) -> Result<(Operation, Step)> {
    let name = required(step, &step.capability, "capability")?.trim();
    let granular = packs::find(name)?;
    let input = step.input.clone().unwrap_or_default();
    let input = super::arguments::conform(&granular.schema(), input.into(), "input")?;
    let (operation, inner) = granular.step(input)?;
    let Step { id, settle, on_error, retry, timeout_ms, .. } = step.clone();
    Ok((
        operation,
        Step { id, settle, on_error, retry, timeout_ms: timeout_ms.or(inner.timeout_ms), ..inner },
    ))
}

/// Goes to the tab that an operation's input names, and says which of its arguments have no effect.
pub fn prepare_for(cx: &Cx, step: &Step) -> Result<()> {
    let Some((granular, input)) = Granular::of(step) else { return Ok(()) };
    let ignored: Vec<&str> = granular.ignored().filter(|name| input.contains_key(*name)).collect();
    if !ignored.is_empty() {
        cx.note(format!("Not available, and ignored: {}.", ignored.join(", ")));
    }
    let tab = input.get("tabId").and_then(Value::as_i64).filter(|_| granular.works_in_tab());
    tab.map_or(Ok(()), |id| cx.switch_to(id).map(drop))
}

/// The arguments of browser_finalize, if that is all that a chain does. A step cannot end its own session.
pub fn finalizing(steps: &[Step]) -> Option<Map<String, Value>> {
    let [step] = steps else { return None };
    let named = step.capability.as_deref().filter(|_| step.action == CAPABILITY.name)?;
    (packs::find(named.trim()).ok()?.name == FINALIZE).then(|| step.input.clone().unwrap_or_default())
}

pub fn declare() -> impl Iterator<Item = Tool> {
    all().filter(|granular| granular.is_tool() && granular.name != FINALIZE).map(tool)
}

pub fn tool_named(name: &str) -> Option<Tool> {
    let name = name.strip_prefix(PREFIX)?;
    all().find(|granular| granular.is_tool() && granular.name == name).map(tool)
}

fn tool(granular: &Granular) -> Tool {
    let mut input_schema = granular.schema();
    if let Some(Value::Object(properties)) = input_schema.get_mut("properties") {
        properties.extend(ADDRESS.map(|name| (name.to_owned(), parameters::shape(name))));
    }
    Tool {
        toolset: Some(Toolset::Legacy),
        definition: Definition {
            name: format!("{PREFIX}{}", granular.name),
            description: granular.help.into(),
            input_schema,
            read_only: granular.safety() != "write",
        },
        repeated: &[],
        handler: |request, arguments| Box::pin(call(request, arguments)),
    }
}

/// What a tool takes beside the operation's input.
const ADDRESS: [&str; 4] = ["sessionId", "profile", "maxChars", "approvalToken"];

async fn call(request: Request, arguments: Value) -> Result<()> {
    let mut input: Map<String, Value> = parse(arguments)?;
    let [session, _, max_chars, token] = ADDRESS.map(|name| input.shift_remove(name).unwrap_or_default());
    if let Some(token) = token.as_str().filter(|token| !token.is_empty()) {
        return request.resume(token, session.as_str());
    }
    let (operation, step) = packs::find(&format!("legacy.{}", request.tool))?.step(json!(input))?;
    let cx = open(request, parse(session)?, parse(max_chars)?)?;
    cx.resumption.set("repeat this call with approvalToken");
    let outcome = async {
        cx.check_chain(&[(&operation, &step)])?;
        prepare_for(&cx, &step)?;
        cx.perform(&operation, &step).await
    };
    let outcome = outcome.await;
    let is_error = outcome.is_err();
    let mut draft = match outcome {
        Ok(performed) => {
            let mut draft = Draft::new(&cx, true, "completed");
            if !performed.output.is_empty() {
                draft.add("result", performed.output);
            }
            draft
        }
        Err(error) => Draft::failed(&cx, &error),
    };
    let mut report = if operation.tier == Tier::Read { cx.report_without_outline() } else { cx.report() };
    report.view.take_if(|view| {
        operation.tier == Tier::Read
            && matches!(view, crate::engine::report::View::Changes(lines) if lines.is_empty())
    });
    draft.add_report(report);
    cx.send(draft, is_error);
    Ok(())
}
