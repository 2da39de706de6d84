//! From a capability's name and input to its operation.

use engine::{Exchange, Manner, Op};
use ops::sessions::finalize::Finalize;
use serde_json::{Value, json};
use wire::diagnostics::Environment;
use wire::{Code, Result, TabId};

use crate::catalog::{self, Entry};
use crate::legacy::packs::{self, DescribePack};
use crate::tools::planned::Planned;
use crate::{conforming, schema};

const MAX_STEP_MS: u64 = 60_000;
static DESCRIBE_PACK: Entry = Entry::of::<DescribePack>();

/// What must happen before the operation runs.
#[derive(Default)]
pub struct Preparation {
    tab: Option<TabId>,
    ignored: Vec<&'static str>,
}

impl Preparation {
    /// Goes to the tab that the input names, and says which of its arguments have no effect.
    pub fn apply(&self, exchange: &Exchange) -> Result<()> {
        if !self.ignored.is_empty() {
            exchange.note(format!("Not available, and ignored: {}.", self.ignored.join(", ")));
        }
        self.tab.map_or(Ok(()), |id| exchange.switch_to(id))
    }
}

pub fn is_finalize(name: &str) -> bool {
    packs::find(name.trim()).is_ok_and(|granular| granular.operation == Finalize::SPEC.name)
}

pub fn resolve(name: &str, input: Option<Value>) -> Result<(Planned, Manner, Preparation)> {
    if is_finalize(name) {
        return Err(Code::InvalidRequest.error("finalize must be the only step of its call."));
    }
    let granular = packs::find(name.trim())?;
    let mut input = conforming::conform(&granular.schema(), input.unwrap_or(json!({})), "input")?;
    // Its shape is left out of the tool's schema, to keep that short.
    if let Some(environment) = input.get_mut("environment") {
        *environment = conforming::conform(&schema::of::<Environment>(), environment.take(), "environment")?;
    }
    let arguments = (granular.arguments)(&input);
    let name = arguments["action"].as_str().unwrap_or(granular.operation);
    let entry = if name == DESCRIBE_PACK.spec.name { &DESCRIBE_PACK } else { catalog::named(name)? };
    // A trace keeps its own time.
    let timeout_ms =
        input["timeoutMs"].as_u64().filter(|_| name != "diagnostic").map(|ms| ms.min(MAX_STEP_MS) as u32);
    let manner = Manner {
        timeout_ms,
        called: entry.spec.step.is_none().then_some(granular.name),
        ..Manner::default()
    };
    let preparation = Preparation {
        tab: input["tabId"].as_i64().filter(|_| granular.works_in_tab()),
        ignored: granular.ignored().filter(|name| input.get(name).is_some()).collect(),
    };
    Ok((Planned::new(entry, conforming::parse(arguments)?)?, manner, preparation))
}
