//! The Runtime, Log and Debugger domains: scripts, their objects, and the console.

use serde::{Deserialize, Deserializer, Serialize};
use serde_json::json;
use wire::FreeForm;

use super::command::{Command, command};
use crate::answer::objects;

/// The function through which the probe and the hooks report.
const BINDING: &str = "tabwrightReport";

objects! {
    Context { id: i64, unique_id: String, origin: String, aux_data: ContextPlace }
    ContextPlace { frame_id: Option<String>, is_default: bool }
    BindingCall { execution_context_id: i64, payload: String }
    RemoteObject {
        r#type: String,
        subtype: String,
        description: Option<String>,
        object_id: Option<String>,
        #[serde(deserialize_with = "present")]
        value: Option<FreeForm>,
        preview: Option<Preview>,
    }
    Preview {
        r#type: String,
        subtype: String,
        description: String,
        overflow: bool,
        properties: Vec<PreviewProperty>,
        entries: Vec<PreviewEntry>,
    }
    PreviewProperty { name: String, r#type: String, value: String, value_preview: Option<Preview> }
    PreviewEntry { key: Preview, value: Preview }
    Property { value: RemoteObject }
    CallFrame { function_name: String, script_id: String, url: String, line_number: i64, column_number: i64 }
    StackTrace { call_frames: Vec<CallFrame> }
    Exception {
        text: String,
        exception: RemoteObject,
        stack_trace: StackTrace,
        execution_context_id: Option<i64>,
        script_id: String,
        url: Option<String>,
        line_number: i64,
        column_number: i64,
    }
    Evaluated { result: RemoteObject, exception_details: Option<Exception> }
    ConsoleCall {
        r#type: String,
        args: Vec<RemoteObject>,
        execution_context_id: Option<i64>,
        stack_trace: StackTrace,
        timestamp: f64,
    }
    LogEntry {
        source: String,
        level: String,
        text: String,
        url: String,
        network_request_id: String,
        args: Vec<RemoteObject>,
        stack_trace: StackTrace,
        timestamp: f64,
    }
    ParsedScript {
        script_id: String,
        url: String,
        embedder_name: String,
        #[serde(rename = "sourceMapURL")]
        source_map_url: String,
        #[serde(rename = "hasSourceURL")]
        has_source_url: bool,
        start_line: u32,
        start_column: u32,
        end_line: u32,
        end_column: u32,
    }
}

/// A script's `null` is a value, and its `undefined` is none.
fn present<'d, D: Deserializer<'d>>(given: D) -> Result<Option<FreeForm>, D::Error> {
    FreeForm::deserialize(given).map(Some)
}

/// The parameters of `Runtime.evaluate`.
#[derive(Default, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Evaluation<'e> {
    pub expression: &'e str,
    pub context_id: Option<i64>,
    pub unique_context_id: Option<&'e str>,
    pub object_group: Option<&'e str>,
    pub timeout: Option<f64>,
    pub silent: bool,
    pub repl_mode: bool,
    pub await_promise: bool,
    pub return_by_value: bool,
    pub throw_on_side_effect: bool,
}

impl<'e> Evaluation<'e> {
    pub fn of(expression: &'e str) -> Self {
        Self { expression, ..Self::default() }
    }
}

pub fn enable() -> Command {
    command("Runtime.enable", json!({}))
}

pub fn enable_log() -> Command {
    command("Log.enable", json!({}))
}

pub fn add_binding() -> Command {
    command("Runtime.addBinding", json!({ "name": BINDING }))
}

pub fn resume() -> Command {
    command("Runtime.runIfWaitingForDebugger", json!({}))
}

/// It does nothing, so its answer says only that the renderer has told all that came before.
pub fn round_trip() -> Command {
    command("Runtime.getIsolateId", json!({}))
}

pub fn evaluate(evaluation: &Evaluation) -> Command<Evaluated> {
    command("Runtime.evaluate", json!(evaluation)).giving("")
}

/// The page itself navigates, and leaves no entry in the history.
pub fn replace_location(url: &str) -> Command {
    command("Runtime.evaluate", json!({"expression": format!("location.replace({})", json!(url))}))
}

pub fn await_promise(object: &str) -> Command<Evaluated> {
    command("Runtime.awaitPromise", json!({ "promiseObjectId": object })).giving("")
}

/// With the object as `this`.
pub fn call_on(object: &str, function: &str, refuses_side_effects: bool) -> Command<Evaluated> {
    let call = json!({
        "objectId": object, "functionDeclaration": function, "throwOnSideEffect": refuses_side_effects, "silent": true,
    });
    command("Runtime.callFunctionOn", call).giving("")
}

pub fn own_properties(object: &str) -> Command<Vec<Property>> {
    command("Runtime.getProperties", json!({"objectId": object, "ownProperties": true})).giving("/result")
}

/// Answers with an array of the objects that have this prototype. It takes a collection of garbage.
pub fn instances_of(prototype: &str, group: &str) -> Command<String> {
    command("Runtime.queryObjects", json!({"prototypeObjectId": prototype, "objectGroup": group}))
        .giving("/objects/objectId")
}

pub fn release(object: &str) -> Command {
    command("Runtime.releaseObject", json!({ "objectId": object }))
}

pub fn release_group(group: &str) -> Command {
    command("Runtime.releaseObjectGroup", json!({ "objectGroup": group }))
}

/// Enabling the debugger tells of each script. It is disabled in the same breath, so that nothing pauses.
pub fn list_scripts() -> [Command; 2] {
    ["Debugger.enable", "Debugger.disable"].map(|method| command(method, json!({})))
}
