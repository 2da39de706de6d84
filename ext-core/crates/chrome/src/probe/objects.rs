//! Calls that pass an element as an object of Chromium's, and questions that the probe has no function for.

use serde_json::{Value, json};

use super::acting::FileOutcome;
use super::function::{Function, World};
use crate::cdp::dom::Accessible;
use crate::cdp::runtime::{self, Evaluation};
use crate::cdp::{Command, command};

/// Holds the objects that these calls make, until it is released.
pub const GROUP: &str = "tabwright";

fn arguments<'o>(objects: impl IntoIterator<Item = &'o str>) -> Value {
    objects.into_iter().map(|id| json!({ "objectId": id })).collect()
}

/// Answers with the id of the object that the expression gives.
pub fn object(unique_context: &str, expression: &str) -> Command<Option<String>> {
    let wanted = json!({"expression": expression, "uniqueContextId": unique_context, "objectGroup": GROUP});
    command("Runtime.evaluate", wanted).giving("/result/objectId")
}

/// With no object, the hooks know each element that listens for clicks, and tell the probe.
pub fn document_to_search(unique_context: &str) -> Command<Option<String>> {
    object(
        unique_context,
        "dispatchEvent(new Event('tabwright-knows-clicks', {cancelable: true})) && document",
    )
}

pub fn node_of(world: &World, local: u32) -> Command<Option<String>> {
    object(&world.unique_context, &format!("tabwright.nodeOf({local})"))
}

pub fn elements_with_internals(world: &World) -> Command<Option<String>> {
    object(&world.unique_context, "tabwright.elementsWithInternals()")
}

pub fn id_of(document: u32, element: &str) -> Function<u32> {
    Function::new(document, "(element) => tabwright.idOf(element)", arguments([element]))
}

pub fn mark_clickable(document: u32, nodes: &[String]) -> Function<()> {
    let mark = "(...nodes) => nodes.filter((node) => node.nodeType === 1).forEach(tabwright.markClickable)";
    Function::new(document, mark, arguments(nodes.iter().map(String::as_str)))
}

pub fn set_internals(document: u32, element: &str, found: Option<Accessible>) -> Function<()> {
    let found = found.filter(|it| !["", "generic", "none"].contains(&it.role.value.as_str()));
    let found = found.map_or(json!({}), |it| json!({"role": it.role.value, "name": it.name.value}));
    let tell = "(element, found) => tabwright.setInternals(element, found)";
    Function::new(document, tell, json!([{ "objectId": element }, { "value": found }]))
}

pub fn give_files(document: u32, input: &str) -> Function<FileOutcome> {
    Function::new(document, "(input) => tabwright.giveFiles(input)", arguments([input]))
}

pub fn origins_loaded_from(document: u32) -> Function<Vec<String>> {
    let origins = "() => [...new Set(performance.getEntriesByType('resource').map((it) => URL.parse(it.name)?.origin ?? ''))]";
    Function::new(document, origins, json!([]))
}

pub fn has_painted(document: u32) -> Function<bool> {
    Function::new(
        document,
        "() => performance.getEntriesByName('first-contentful-paint').length > 0",
        json!([]),
    )
}

pub fn stop_evicting(world: &World) -> Command<runtime::Evaluated> {
    let unique_context_id = Some(world.unique_context.as_str());
    runtime::evaluate(&Evaluation {
        unique_context_id,
        ..Evaluation::of("globalThis.tabwrightEvicts?.disconnect()")
    })
}

/// Hands the hooks an array of the page's objects, among which they find its code editors.
pub fn adopt_editors(objects: &str) -> Command<runtime::Evaluated> {
    let adopt =
        r#"function () { dispatchEvent(new CustomEvent("tabwright-adopt-editors", {detail: this})); }"#;
    runtime::call_on(objects, adopt, false)
}
