//! Capabilities by name, and the packs that describe them on demand.

use engine::{Call, Op, Output, Spec};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::{Map, Value, json};
use wire::text::quote;
use wire::{Code, Result};

use crate::legacy::declaration::{self, Granular};
use crate::legacy::{acting, parameters, reading, tabs};
use crate::{catalog, schema};

pub const PREFIX: &str = "browser_";
const PACKS: [(&str, &str); 12] = [
    ("core", "The commonest steps."),
    ("navigation", "Loading pages and moving through history."),
    ("forms", "Typing and choosing."),
    ("network", "Requests by filter, with headers and bodies; export as HAR."),
    ("events", "The console and the requests in brief."),
    ("diagnostics", "Profiles, tabs and raw CDP. For traces, observe mode diagnostic."),
    ("downloads", "The session's downloads."),
    ("uploads", "File inputs."),
    ("clipboard", "The system clipboard."),
    ("visual", "Screenshots and boxes."),
    ("advanced", "Inspection, selectors and dragging."),
    ("legacy", "Every granular operation."),
];

const CORE: [&str; 4] = ["navigation.navigate", "navigation.reload", "forms.fill", "forms.type"];

/// The table's names, and the operations that are capabilities by their own.
pub fn all() -> impl Iterator<Item = Granular> {
    let own = catalog::all().map(|entry| entry.spec).filter(|spec| spec.is_capability);
    let own = own.map(|spec| {
        declaration::declare(spec.name, "tabId @own", spec.summary, spec.name, declaration::same)
    });
    [tabs::ALL, acting::ALL, reading::ALL].into_iter().flatten().copied().chain(own)
}

#[derive(serde::Serialize, Deserialize, JsonSchema)]
pub struct DescribePack {
    pack: Option<String>,
}

impl Op for DescribePack {
    const SPEC: &'static Spec = &Spec::read("capabilities", "Describe a pack of capabilities.");
    type Output = Pack;

    async fn run(&self, _: &Call) -> Result<Pack> {
        describe(self.pack.as_deref())
    }
}

#[derive(Serialize)]
pub struct Pack {
    pack: &'static str,
    version: &'static str,
    description: &'static str,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    packs: Vec<&'static str>,
    capabilities: Vec<Value>,
}

impl Output for Pack {
    const PAGED: &'static [&'static str] = &["capabilities"];
}

fn capabilities() -> impl Iterator<Item = (String, Granular)> {
    all().flat_map(|granular| {
        let own = if granular.is_tool() {
            format!("legacy.{PREFIX}{}", granular.name)
        } else {
            granular.name.into()
        };
        granular
            .capabilities
            .iter()
            .map(|name| (*name).to_owned())
            .chain([own])
            .map(move |name| (name, granular))
    })
}

pub fn find(name: &str) -> Result<Granular> {
    let found = capabilities().find(|(own, _)| own.eq_ignore_ascii_case(name));
    found.map(|(_, granular)| granular).ok_or_else(|| {
        let likeness = |own: &String| strsim::jaro_winkler(own, name.get(..80).unwrap_or(name));
        let nearest = capabilities().map(|(own, _)| own).max_by(|a, b| likeness(a).total_cmp(&likeness(b)));
        Code::CapabilityNotFound.error(format!(
            "There is no capability {}. The nearest is {}; observe mode capabilities lists them.",
            quote(name, 60),
            nearest.unwrap_or_default()
        ))
    })
}

/// Observe mode capabilities.
pub fn describe(pack: Option<&str>) -> Result<Pack> {
    let (asked, names) = (pack.map_or("core", str::trim), PACKS.map(|(name, _)| name));
    let (pack, description) =
        PACKS.into_iter().find(|(name, _)| name.eq_ignore_ascii_case(asked)).ok_or_else(|| {
            Code::CapabilityPackNotFound.error(format!(
                "There is no pack {}. Use one of: {}.",
                quote(asked, 40),
                names.join(", ")
            ))
        })?;
    let is_in_pack =
        |name: &str| if pack == "core" { CORE.contains(&name) } else { name.split('.').next() == Some(pack) };
    let entry = |(name, granular): (String, Granular)| {
        let required: Vec<&str> = granular.required().collect();
        let example: Map<String, Value> =
            required.iter().map(|it| ((*it).to_owned(), parameters::example(it))).collect();
        let schema = granular.schema();
        let is_optional = |key: &str| !required.contains(&key) && !granular.ignored().any(|it| it == key);
        let with_choices = |(key, shape): (&String, &Value)| match shape["enum"].as_array() {
            Some(choices) => {
                format!("{key}={}", Vec::from_iter(choices.iter().filter_map(Value::as_str)).join("/"))
            }
            None => key.clone(),
        };
        let properties = schema::properties(&schema);
        let optional: Vec<String> =
            properties.filter(|(key, _)| is_optional(key)).map(with_choices).collect();
        json!({
            "name": name, "description": granular.help, "required": required, "optional": optional,
            "safety": granular.safety(), "example": example,
        })
    };
    let capabilities = capabilities().filter(|(name, _)| is_in_pack(name)).map(entry).collect();
    Ok(Pack {
        pack,
        version: "1",
        description,
        packs: if pack == "core" { names.into() } else { Vec::new() },
        capabilities,
    })
}
