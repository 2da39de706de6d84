//! Commands to Chromium and calls of the probe. None of them waits on a page that cannot answer.

use std::rc::Rc;

use futures::FutureExt;
use serde::de::DeserializeOwned;
use serde_json::{Value, json};
use wire::{Code, Error, Result};

use super::{Tab, World};
use crate::browser::{Task, first};
use crate::engine::person::Ledger;

const CALL_PROBE: &str = "function (name, given) { return tabwright[name](...JSON.parse(given)); }";
/// The event that says why comes a moment after the commands that it failed.
const CAUSE_MS: f64 = 250.0;

impl Tab {
    /// Goes out at once, whatever state the page is in.
    pub fn command(
        &self,
        session: Option<&str>,
        method: &str,
        parameters: Value,
    ) -> Task<'static, Result<Value>> {
        self.last_look.take();
        let mut target = json!({"tabId": self.id});
        if let Some(session) = session {
            target["sessionId"] = session.into();
        }
        let note = || self.slots.get::<Ledger>().borrow_mut().note(&parameters, self.browser.now());
        let input = method.starts_with("Input.").then(note);
        let sent = self.browser.api("debugger.sendCommand", json!([target, method, parameters]));
        let Some(acknowledged_at) = input else { return sent };
        let browser = self.browser.clone();
        sent.inspect(move |_| acknowledged_at.set(browser.now())).boxed_local()
    }

    /// Goes out at once, and fails as soon as a dialog opens or the tab is lost.
    pub fn send(&self, session: Option<&str>, method: &str, parameters: Value) -> Task<'_, Result<Value>> {
        let sent = self.obstruction().map_or_else(|| Ok(self.command(session, method, parameters)), Err);
        async move {
            match self.unless_obstructed(sent?).await {
                Err(error) if error.code == Code::BrowserOperationFailed => Err(self.explain(error).await),
                outcome => outcome,
            }
        }
        .boxed_local()
    }

    pub async fn unless_obstructed<T>(&self, work: impl Future<Output = Result<T>>) -> Result<T> {
        first(work, self.changed.until(|| self.obstruction().map(Err))).await
    }

    async fn explain(&self, error: Error) -> Error {
        // chrome.debugger gives only words for these.
        let is_lost = ["Detached while", "not attached", "No tab with", "Cannot access", "Target crashed"];
        if !is_lost.iter().any(|words| error.message.contains(words)) {
            return error;
        }
        if self.browser.within(CAUSE_MS, self.changed.until(|| self.obstruction())).await.is_none() {
            self.mark_thrown_off();
        }
        self.obstruction().unwrap_or(error)
    }

    pub fn world(&self, document: u32) -> Result<World> {
        self.state.borrow().frames.world_of(document).cloned().ok_or_else(document_gone)
    }

    pub fn top_world(&self) -> Option<World> {
        let frames = &self.state.borrow().frames;
        frames.world_in(&frames.top).cloned()
    }

    /// Calls a function of `extension/src/probe/api.ts` with an array of arguments. It goes out at once.
    pub fn probe<T: DeserializeOwned + 'static>(
        &self,
        document: u32,
        name: &str,
        arguments: Value,
    ) -> Task<'_, Result<T>> {
        let sent = self.world(document).map(|world| {
            self.send(world.session.as_deref(), "Runtime.callFunctionOn", probe_call(&world, name, arguments))
        });
        let lost = self.changed.until(move || self.world(document).err().map(Err));
        async move { returned(first(sent?, lost).await) }.boxed_local()
    }

    /// As `probe`, for a function that changes nothing in the page.
    pub fn peek<T: DeserializeOwned + 'static>(
        &self,
        document: u32,
        name: &str,
        arguments: Value,
    ) -> Task<'_, Result<T>> {
        let look = self.last_look.get();
        let asked = self.probe(document, name, arguments);
        self.last_look.set(look);
        asked
    }

    /// Runs a function in the probe's world. Its arguments are `Runtime.CallArgument`s.
    pub async fn call_in<T: DeserializeOwned>(
        &self,
        world: &World,
        function: &str,
        arguments: Value,
    ) -> Result<T> {
        returned(
            self.send(world.session.as_deref(), "Runtime.callFunctionOn", call(world, function, arguments))
                .await,
        )
    }

    /// A node as a `Runtime.CallArgument` of that world. `release_objects` frees it.
    pub async fn resolve_node(&self, world: &World, backend_node: &Value) -> Result<Value> {
        let wanted = json!({"backendNodeId": backend_node, "executionContextId": world.context, "objectGroup": "tabwright"});
        let resolved = self.send(world.session.as_deref(), "DOM.resolveNode", wanted).await?;
        Ok(json!({"objectId": resolved["object"]["objectId"]}))
    }

    /// The id of the object that an expression gives in the probe's world.
    pub async fn object(&self, world: &World, expression: &str) -> Result<Value> {
        let wanted = json!({"expression": expression, "uniqueContextId": world.unique_context, "objectGroup": "tabwright"});
        Ok(self.send(world.session.as_deref(), "Runtime.evaluate", wanted).await?["result"]["objectId"]
            .clone())
    }

    pub fn release_objects(&self, world: &World) {
        drop(self.command(
            world.session.as_deref(),
            "Runtime.releaseObjectGroup",
            json!({"objectGroup": "tabwright"}),
        ));
    }

    /// The answers of the hooks in each frame that has been read, and that answers in time.
    pub(in crate::engine) async fn ask_hooks(&self, kind: &str) -> Vec<i8> {
        let documents = self.model().documents();
        let ask =
            |document| self.within_frame_time(self.probe(document, "tellHooks", json!([{ "kind": kind }])));
        futures::future::join_all(documents.into_iter().map(ask)).await.into_iter().flatten().collect()
    }

    pub(in crate::engine) fn tell_hooks_later(self: &Rc<Self>, frame: String, command: Value) {
        let tab = self.clone();
        self.browser.spawn(async move {
            let _ = tab.inject_where_missing().await;
            if let Some(world) = tab.state.borrow().frames.world_in(&frame) {
                let call = probe_call(world, "tellHooks", json!([command]));
                drop(tab.command(world.session.as_deref(), "Runtime.callFunctionOn", call));
            }
        });
    }
}

fn call(world: &World, function: &str, arguments: Value) -> Value {
    json!({
        "functionDeclaration": function,
        "uniqueContextId": world.unique_context,
        "arguments": arguments,
        "returnByValue": true,
        "awaitPromise": true,
        "silent": true,
    })
}

/// The arguments go as text, as chrome.debugger drops every null from an object.
pub(super) fn probe_call(world: &World, name: &str, arguments: Value) -> Value {
    call(world, CALL_PROBE, json!([{ "value": name }, { "value": arguments.to_string() }]))
}

/// The value that a call of a function returned.
pub(super) fn returned<T: DeserializeOwned>(answer: Result<Value>) -> Result<T> {
    // Chromium has many words for a context that is gone, and no other reason to refuse the call.
    let mut answer = answer
        .map_err(|error| if error.code == Code::BrowserOperationFailed { document_gone() } else { error })?;
    let fault =
        |cause: &str| Code::BrowserOperationFailed.error(format!("The page could not be read: {cause:.300}"));
    if let Some(thrown) = answer.get("exceptionDetails") {
        let description = thrown["exception"]["description"].as_str().unwrap_or_default();
        return Err(fault(description.lines().next().unwrap_or_default()));
    }
    let value = answer.pointer_mut("/result/value").map(Value::take).unwrap_or_default();
    serde_json::from_value(value).map_err(|error| fault(&error.to_string()))
}

fn document_gone() -> Error {
    Code::UnexpectedNavigation.error("The page went to another document meanwhile. Look at it again.")
}
