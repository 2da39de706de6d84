//! browser_observe. Its schema is that of the operations that are modes.

use std::rc::Rc;

use engine::call::report::{self, Shown};
use engine::{Exchange, Manner, Output, Request};
use page::view::budget::Line;
use page::view::data::Data;
use schemars::JsonSchema;
use serde::Deserialize;
use serde_json::Value;
use wire::{Code, Result, TabId};

use crate::catalog::{self, Entry};
use crate::conforming;
use crate::legacy::packs;
use crate::reply::draft::Draft;
use crate::reply::sending;
use crate::schema::{self, Schema};
use crate::tools::planned::Planned;
use crate::tools::tool::Addressed;

/// What changed since the last reply is a footnote to what was asked for.
const LATE_CHANGES: usize = 8;

const CAPABILITIES: &str = "capabilities";
/// The host answers it.
const ARTIFACT: &str = "artifact";

/// What any view takes.
#[derive(Deserialize, JsonSchema)]
struct Common {
    mode: String,
    pack: Option<String>,

    #[expect(dead_code, reason = "the host reads it")]
    uri: Option<String>,
}

#[derive(Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
struct Observe {
    #[serde(flatten)]
    common: Common,
    tab_id: Option<TabId>,
    /// From a truncated reply: returns its next part.
    cursor: Option<String>,
    #[schemars(range(min = 512, max = 20000))]
    max_chars: Option<usize>,
}

fn modes() -> impl Iterator<Item = &'static Entry> {
    catalog::all().filter(|entry| entry.spec.is_mode)
}

fn with_modes(common: Schema) -> Schema {
    let names = modes().map(|entry| entry.spec.name).chain([CAPABILITIES, ARTIFACT]);
    schema::amend(
        schema::merged(common, 1, modes().map(Entry::schema)),
        "/properties/mode",
        schema::choices(names),
    )
}

pub fn tool_schema() -> Schema {
    with_modes(schema::of::<Addressed<Observe>>())
}

pub fn view_schema() -> Schema {
    with_modes(schema::of::<Common>())
}

/// Takes what conforms to the schema of a view.
pub async fn observe(exchange: &Rc<Exchange>, view: &Value) -> Result<Data> {
    let mode = modes().find(|entry| view["mode"] == entry.spec.name);
    let mode = mode
        .ok_or_else(|| {
            Code::InvalidRequest.error("Use this mode with browser_observe, in a call of its own.")
        })?
        .spec
        .name;
    let mut arguments = view.as_object().cloned().unwrap_or_default();
    let name = match (mode, view["target"]["requestId"].as_str().filter(|id| !id.is_empty())) {
        ("extract", _) if view["target"].is_null() && view["query"].is_string() => "search",
        ("inspect", Some(id)) => {
            arguments.insert("id".into(), id.into());
            "request"
        }
        _ => mode,
    };
    Planned::new(catalog::named(name)?, arguments)?
        .perform(exchange, &Manner { called: Some(mode), ..Manner::default() })
        .await
}

pub async fn call(request: Request, arguments: Value) -> Result<()> {
    let Addressed::<Observe> { request: observe, session_id, .. } = conforming::parse(arguments.clone())?;
    let exchange = sending::open(request, session_id.as_deref(), observe.max_chars)?;
    if let Some(cursor) = observe.cursor.as_deref().filter(|cursor| !cursor.is_empty()) {
        return sending::send_next_page(&exchange, cursor);
    }
    let is_of_packs = observe.common.mode == CAPABILITIES;
    let observed = async {
        observe.tab_id.map(|id| exchange.switch_to(id)).transpose()?;
        match is_of_packs {
            true => packs::describe(observe.common.pack.as_deref()).map(Output::into_data),
            false => self::observe(&exchange, &arguments).await,
        }
    };
    let observed = observed.await;
    let mut report = report::report_without_outline(&exchange);
    report.view = match report.view {
        Some(Shown::Changes(mut lines)) if !lines.is_empty() => {
            let more = lines.len().saturating_sub(LATE_CHANGES);
            lines.truncate(LATE_CHANGES);
            lines.extend((more > 0).then(|| Line::plain(format!("… {more} more; read the outline"))));
            Some(Shown::Changes(lines))
        }
        _ => None,
    };
    let is_error = observed.is_err();
    let mut draft = match observed {
        Ok(output) => {
            report.url.take_if(|_| output.fields.contains_key("url"));
            let mut draft =
                Draft::new(&exchange, true, if is_of_packs { "capabilities" } else { "observed" });
            draft.add("result", output);
            draft
        }
        Err(error) => Draft::failed(&exchange, &error),
    };
    draft.add_report(report);
    sending::send(&exchange, draft, is_error);
    Ok(())
}
