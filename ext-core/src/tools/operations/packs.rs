//! Capabilities by name, and the packs that describe them on demand.

use page::view::budget::Content;
use serde_json::{Map, Value, json};
use wire::text::quote;
use wire::{Code, Result};

use super::declaration::Granular;
use super::{PREFIX, all, parameters};
use crate::engine::reply::Output;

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

fn capabilities() -> impl Iterator<Item = (String, &'static Granular)> {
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

pub fn find(name: &str) -> Result<&'static Granular> {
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
pub fn describe(pack: Option<&str>) -> Result<Output> {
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
    let entry = |(name, granular): (String, &Granular)| {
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
        let properties = schema.get("properties").and_then(Value::as_object).into_iter().flatten();
        let optional: Vec<String> =
            properties.filter(|(key, _)| is_optional(key)).map(with_choices).collect();
        json!({
            "name": name, "description": granular.help, "required": required, "optional": optional,
            "safety": granular.safety(), "example": example,
        })
    };
    let entries = capabilities().filter(|(name, _)| is_in_pack(name)).map(entry).collect();
    let mut output =
        Output::default().with("pack", pack).with("version", "1").with("description", description);
    if pack == "core" {
        output = output.with("packs", names.as_slice());
    }
    Ok(output.with_content("capabilities", Content::Items(entries)))
}
