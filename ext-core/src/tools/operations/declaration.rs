//! What a granular operation declares, and how it becomes a step.

use policy::Tier;
use serde_json::{Map, Value, json};
use wire::step::Step;
use wire::{Code, Result};

use super::parameters;
use crate::browser::Task;
use crate::engine::Cx;
use crate::engine::reply::Output;
use crate::engine::steps::{self, Effect, Operation};
use crate::tools::parse;
use crate::tools::schema::Schema;

/// The time within which a trace keeps its own.
const TRACE_MS: u32 = 150_000;
const MAX_STEP_MS: u64 = 60_000;

#[derive(Clone, Copy)]
pub struct Granular {
    /// Of its tool, after `browser_`. With a dot in it, it is a capability alone.
    pub name: &'static str,
    pub capabilities: &'static [&'static str],
    pub help: &'static str,
    /// Names from `parameters`, apart by spaces. `*` follows a required one, and `~` one that is ignored.
    pub takes: &'static str,
    pub does: Does,
}

pub type Handler = for<'c> fn(&'c Cx, Value) -> Task<'c, Result<Output>>;

#[derive(Clone, Copy)]
pub enum Does {
    /// An action of browser_run, and that step's fields for an input.
    Step(&'static str, fn(&Value) -> Value),
    /// The arguments of browser_observe for an input.
    Observe(fn(&Value) -> Value),
    /// It reads the step's `input` itself.
    Operation(&'static Operation),
    Own(Tier, Handler),
}

/// Makes a [`Does::Own`] of an `async fn`.
macro_rules! own {
    ($tier:ident, $function:expr) => {
        Does::Own(policy::Tier::$tier, |cx, input| Box::pin($function(cx, input)))
    };
}
pub(super) use own;

pub const fn declare(name: &'static str, takes: &'static str, help: &'static str, does: Does) -> Granular {
    Granular { name, capabilities: &[], help, takes, does }
}

impl Granular {
    pub const fn also(self, capabilities: &'static [&'static str]) -> Self {
        Self { capabilities, ..self }
    }

    /// The operation that a step was made from, with its input.
    pub fn of(step: &Step) -> Option<(&'static Self, &Map<String, Value>)> {
        let name = step.capability.as_deref()?;
        super::all().find(|granular| granular.name == name).zip(step.input.as_ref())
    }

    pub fn is_tool(&self) -> bool {
        !self.name.contains('.')
    }

    /// A required `tabId` names a tab that is not yet the session's.
    pub fn works_in_tab(&self) -> bool {
        !self.required().any(|name| name == "tabId")
    }

    pub fn required(&self) -> impl Iterator<Item = &'static str> + use<> {
        self.takes.split_whitespace().filter_map(|word| word.strip_suffix('*'))
    }

    pub fn ignored(&self) -> impl Iterator<Item = &'static str> + use<> {
        self.takes.split_whitespace().filter_map(|word| word.strip_suffix('~'))
    }

    pub fn schema(&self) -> Schema {
        let mut properties = Map::new();
        for word in self.takes.split_whitespace() {
            parameters::add(&mut properties, word);
        }
        let fields = [
            ("type", json!("object")),
            ("properties", properties.into()),
            ("required", self.required().collect()),
        ];
        fields.into_iter().map(|(key, value)| (key.to_owned(), value)).collect()
    }

    pub fn safety(&self) -> &'static str {
        let tier = match self.does {
            _ if matches!(self.name, "history" | "clipboard_read_text") => return "sensitive-read",
            // They change no page, but do change the browser or the session.
            _ if matches!(self.name, "trace_record" | "claim_tab" | "name_session") => Tier::Write,
            Does::Step(action, _) => steps::named(action).map_or(Tier::Write, |operation| operation.tier),
            Does::Observe(_) => Tier::Read,
            Does::Operation(operation) if operation.tier == Tier::Read => return "sensitive-read",
            Does::Operation(operation) => operation.tier,
            Does::Own(tier, _) => tier,
        };
        if tier == Tier::Read { "read" } else { "write" }
    }

    /// Takes an input that conforms to the schema.
    pub fn step(&self, input: Value) -> Result<(Operation, Step)> {
        let own = |tier| Operation {
            name: self.name,
            help: "",
            takes: &[],
            tier,
            effect: if tier == Tier::Read { Effect::None } else { Effect::MayNavigate },
            prepare: |_| Ok(None),
            run: |cx, step| Box::pin(run(cx, step)),
        };
        let (operation, mut fields) = match self.does {
            Does::Step(action, fields) => {
                let fields = fields(&input);
                (*steps::named(fields["action"].as_str().unwrap_or(action))?, fields)
            }
            Does::Observe(_) => (own(Tier::Read), json!({})),
            Does::Operation(operation) => (*operation, json!({})),
            Does::Own(tier, _) => (own(tier), json!({})),
        };
        fields["action"] = operation.name.into();
        fields["timeoutMs"] = match self.name.starts_with("trace") {
            true => TRACE_MS.into(),
            false => input["timeoutMs"].as_u64().map(|ms| ms.min(MAX_STEP_MS)).into(),
        };
        fields["capability"] = self.name.into();
        fields["input"] = input;
        Ok((operation, parse(fields)?))
    }
}

async fn run(cx: &Cx, step: &Step) -> Result<Output> {
    match Granular::of(step).map(|(granular, input)| (granular.does, json!(input))) {
        Some((Does::Observe(view), input)) => cx.observe(&parse(view(&input))?).await,
        Some((Does::Own(_, handler), input)) => handler(cx, input).await,
        _ => Err(Code::CapabilityNotFound.error("The step names no capability.")),
    }
}

/// The element that an input names, if it names one.
pub fn target(input: &Value) -> Value {
    let node = input.get("nodeId").unwrap_or(&input["containerNodeId"]);
    let target = json!({"nodeId": node, "selector": input["selector"], "x": input["x"], "y": input["y"]});
    if target.as_object().is_some_and(|fields| fields.values().all(Value::is_null)) {
        Value::Null
    } else {
        target
    }
}
