//! The legacy toolset: a tool for each of opencode-chromium's granular operations.

use engine::Request;
use engine::call::report::{self, Shown};
use policy::Tier;
use serde_json::{Map, Value};
use wire::Result;

use crate::conforming;
use crate::legacy::declaration::Granular;
use crate::legacy::packs::{self, PREFIX};
use crate::legacy::{parameters, resolving};
use crate::reply::draft::Draft;
use crate::reply::sending::{self, Pausing};
use crate::tools::tool::{Definition, Tool, Toolset};

/// What a tool takes beside the operation's input.
const ADDRESS: [&str; 4] = ["sessionId", "profile", "maxChars", "approvalToken"];

pub fn declare() -> impl Iterator<Item = Tool> {
    packs::all().filter(|granular| granular.is_tool() && granular.name != "finalize").map(tool)
}

pub fn tool_named(name: &str) -> Option<Tool> {
    let name = name.strip_prefix(PREFIX)?;
    packs::all().find(|granular| granular.is_tool() && granular.name == name).map(tool)
}

fn tool(granular: Granular) -> Tool {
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

async fn call(request: Request, arguments: Value) -> Result<()> {
    let mut input: Map<String, Value> = conforming::parse(arguments)?;
    let [session, _, max_chars, token] = ADDRESS.map(|name| input.shift_remove(name).unwrap_or_default());
    if let Some(token) = token.as_str().filter(|token| !token.is_empty()) {
        return request.resume(token, session.as_str());
    }
    let (planned, manner, preparation) =
        resolving::resolve(&format!("legacy.{}", request.tool), Some(input.into()))?;
    let exchange = sending::open(request, session.as_str(), conforming::parse(max_chars)?)?;
    exchange.slots.get::<Pausing>().borrow_mut().resumption = "repeat this call with approvalToken";
    let outcome = async {
        planned.checked()?;
        preparation.apply(&exchange)?;
        planned.perform(&exchange, &manner).await
    };
    let (outcome, only_reads) = (outcome.await, planned.entry.spec.tier == Tier::Read);
    engine::leave_last_field(&exchange).await;
    let is_error = outcome.is_err();
    let mut draft = match outcome {
        Ok(output) => {
            let mut draft = Draft::new(&exchange, true, "completed");
            if !output.is_empty() {
                draft.add("result", output);
            }
            draft
        }
        Err(error) => Draft::failed(&exchange, &error),
    };
    let mut report =
        if only_reads { report::report_without_outline(&exchange) } else { report::report(&exchange) };
    report.view.take_if(|view| only_reads && matches!(view, Shown::Changes(lines) if lines.is_empty()));
    draft.add_report(report);
    sending::send(&exchange, draft, is_error);
    Ok(())
}
