//! A step of browser_run. Its schema and its help are those of the operations that are steps.

use std::sync::LazyLock;

use engine::{Manner, Op};
use ops::reading::settle::Settle;
use schemars::JsonSchema;
use serde::Deserialize;
use serde_json::{Map, Value};
use wire::flows::Expected;
use wire::{Code, Result, locator};

use crate::catalog::{self, Entry};
use crate::conforming;
use crate::legacy::resolving::{self, Preparation};
use crate::schema::{self, Schema};
use crate::shell::calls::ShellStep;
use crate::tools::planned::{self, Planned};

static SHELL: Entry = Entry::of::<ShellStep>();
const CAPABILITY: &str = "capability";

/// What a step of any action takes.
#[derive(Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
struct Common {
    action: String,

    #[schemars(length(min = 1, max = 64))]
    id: Option<String>,

    #[schemars(range(min = 250, max = 60000))]
    timeout_ms: Option<u32>,

    #[schemars(with = "Option<Settle>")]
    settle: Option<Map<String, Value>>,
    on_error: Option<OnError>,

    #[schemars(range(min = 0, max = 3))]
    retry: Option<u8>,
}

#[derive(Clone, Copy, PartialEq, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum OnError {
    Stop,
    Continue,
}

/// It stands for the operation that it names.
#[derive(Deserialize, JsonSchema)]
struct Capability {
    capability: String,
    input: Option<Map<String, Value>>,
}

struct Action {
    name: &'static str,
    help: &'static str,
    schema: &'static Schema,
}

fn entries() -> impl Iterator<Item = &'static Entry> {
    catalog::all().filter(|entry| entry.spec.step.is_some()).chain([&SHELL])
}

fn actions() -> impl Iterator<Item = Action> {
    static NAMING: LazyLock<Schema> = LazyLock::new(schema::of::<Capability>);
    let own = entries().map(|entry| Action {
        name: entry.spec.name,
        help: entry.spec.step.unwrap_or_default(),
        schema: entry.schema(),
    });
    own.chain([Action { name: CAPABILITY, help: "capability, input; observe capabilities", schema: &NAMING }])
}

pub fn flat_schema() -> &'static Schema {
    static FLAT: LazyLock<Schema> = LazyLock::new(|| {
        let merged = schema::merged(schema::of::<Common>(), 2, actions().map(|action| action.schema));
        schema::amend(merged, "/properties/action", schema::choices(actions().map(|action| action.name)))
    });
    &FLAT
}

pub fn help() -> String {
    Vec::from_iter(actions().filter(|it| !it.help.is_empty()).map(|it| format!("{} ({})", it.name, it.help)))
        .join(", ")
}

pub struct Step {
    /// As it was written.
    pub action: String,
    pub planned: Planned,
    pub manner: Manner,
    pub settle: Option<Planned>,
    pub goes_on_after_error: bool,
    /// The ids of the earlier steps that its locators name.
    pub refers_to: Vec<String>,
    pub preparation: Preparation,
    /// A flow's: what must follow, and in which of its tabs it runs.
    pub then: Expected,
    pub tab: usize,
}

impl Step {
    /// Takes what conforms to the flat schema.
    pub fn read(mut given: Map<String, Value>) -> Result<Self> {
        static COMMON: LazyLock<Schema> = LazyLock::new(schema::of::<Common>);
        let common = schema::properties(&COMMON).filter_map(|(name, _)| given.shift_remove_entry(name));
        let Common { action, id, timeout_ms, settle, on_error, retry } =
            conforming::parse(Value::Object(common.collect()))?;
        let refers_to = planned::tidy_locators(&mut given)?
            .iter()
            .filter_map(|it| Some(locator::given(&it.from_step)?.to_owned()))
            .collect();
        // A flow can hold these too.
        let scripts = catalog::all().filter(|entry| entry.spec.is_replayable());
        actions().filter(|it| it.name == action).try_for_each(|action| refuse_unused(&action, &mut given))?;
        let (planned, manner, preparation) =
            match entries().chain(scripts).find(|entry| entry.spec.name == action) {
                Some(entry) => (Planned::new(entry, given)?, Manner::default(), Preparation::default()),
                None => {
                    let lacking = |_| Code::InvalidRequest.error("capability needs capability.");
                    let Capability { capability, input } =
                        conforming::parse(given.into()).map_err(lacking)?;
                    resolving::resolve(&capability, input.map(Value::from))?
                }
            };
        let settle = settle.map(|mut settle| {
            planned::tidy_locators(&mut settle)?;
            Planned::new(catalog::named(Settle::SPEC.name)?, settle)
        });
        let manner = Manner {
            id,
            timeout_ms: timeout_ms.or(manner.timeout_ms),
            retries: retry.unwrap_or(0),
            ..manner
        };
        Ok(Self {
            action,
            planned,
            manner,
            settle: settle.transpose()?,
            goes_on_after_error: on_error == Some(OnError::Continue),
            refers_to,
            preparation,
            then: Expected::default(),
            tab: 0,
        })
    }
}

/// No argument is silently ignored. Those that ask for nothing are taken out.
fn refuse_unused(Action { name, schema, .. }: &Action, given: &mut Map<String, Value>) -> Result<()> {
    let taken: Vec<&str> = schema::properties(schema).map(|(name, _)| name.as_str()).collect();
    given.retain(|name, value| {
        taken.contains(&name.as_str()) || !is_filler(value, &flat_schema()["properties"][name])
    });
    let unused: Vec<&str> = given.keys().map(String::as_str).filter(|name| !taken.contains(name)).collect();
    if unused.is_empty() {
        return Ok(());
    }
    let (unused, taken) = (
        unused.join(", "),
        if taken.is_empty() { "no argument of its own".to_owned() } else { taken.join(", ") },
    );
    Err(Code::InvalidRequest
        .error(format!("{name} does not use {unused}, so nothing ran. It takes {taken}.")))
}

/// Some models fill every field: with nothing, zero, false, or the first of its choices.
pub fn is_filler(value: &Value, shape: &Value) -> bool {
    match value {
        Value::String(text) => text.is_empty() || *value == shape["enum"][0],
        Value::Array(items) => items.iter().all(|item| is_filler(item, &shape["items"])),
        Value::Object(fields) => fields
            .iter()
            .all(|(name, field)| shape["properties"].get(name).is_some_and(|shape| is_filler(field, shape))),
        other => *other == false || other.as_f64() == Some(0.0),
    }
}

/// The input of `finalize`, if that is all that a chain does. A step cannot end its own session.
pub fn finalizing(steps: &[Map<String, Value>]) -> Option<Map<String, Value>> {
    let [step] = steps else { return None };
    let named = step.get(CAPABILITY)?.as_str().filter(|_| step["action"] == CAPABILITY)?;
    resolving::is_finalize(named)
        .then(|| step.get("input").and_then(Value::as_object).cloned().unwrap_or_default())
}
