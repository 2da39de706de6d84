//! Runs the caller's JavaScript: in the page's own world, or sealed off for the read tier. It never runs
//! in the extension's.

use policy::risk::Risk;
use policy::secrets::{Secrets, Source};
use policy::{Tier, scrub};
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};
use wire::requests::TabId;
use wire::text::quote;
use wire::{Code, Error, Result};

use super::Shell;
use crate::engine::tab::{Gift, Look};
use crate::engine::{Concern, Tab};

const TIMEOUT_MS: f64 = 30_000.0;
const RESULT_CHARS: usize = 200_000;
const OBJECTS: &str = "tabwright-shell";
const SEALED_WORLD: &str = "tabwright read tier";

const SHOW: &str = include_str!("scripts/show.js");
const SEAL: &str = include_str!("scripts/seal.js");
const CALL: &str = include_str!("scripts/call.js");
const FUNCTIONS: &str = include_str!("scripts/functions.js");

/// What a script returned, or else what it threw.
type Outcome = std::result::Result<String, String>;

#[derive(Serialize, Deserialize)]
pub struct PageFunction {
    pub name: String,
    arity: u32,
    pub params: String,
}

/// See `Secrets` in `extension/src/probe/act/secrets.ts`.
#[derive(Default, Deserialize)]
#[serde(rename_all = "camelCase")]
struct SecretFields {
    filled: bool,
    in_markup: bool,
}

/// The one function of a script file, as an expression.
fn function(file: &str) -> String {
    format!("({})", file.split_once("export ").map_or(file, |(_, function)| function))
}

/// Code that calls a page's function. The name and the values go in as JSON.
pub fn calling(name: &str, values: &[Value]) -> String {
    format!("{}({}, JSON.parse({}))", function(CALL), json!(name), json!(json!(values).to_string()))
}

impl Shell<'_> {
    pub(super) async fn run_in_page(&self, tab: TabId, code: &str) -> Result<String> {
        let cx = self.cx();
        cx.switch_to(tab)?;
        let running = async {
            cx.page(Look::Quick).await?;
            let reason = format!(
                "{} can do whatever the page can: {}",
                self.command,
                quote(code.strip_prefix(&function(CALL)).unwrap_or(code), 400)
            );
            cx.approve(vec![Concern { risk: Risk::Script, reason }]).await?;
            let tab = cx.page(Look::Quick).await?;
            tab.brace_for(Gift::Content).await?;
            let mark = cx.mark(&tab, None);
            cx.will_write();
            let result = match self.shown(&tab, evaluate_in_page(&tab, code)).await {
                Err(error) if error.code == Code::DialogOpen => {
                    return Ok("(the script waits for a dialog)".to_owned());
                }
                // Its result went with the document.
                Err(error) if error.code == Code::BrowserOperationFailed && mark.is_superseded() => {
                    "(the page navigated before the script ended)".to_owned()
                }
                result => result?,
            };
            cx.settle(&mark).await.map(|()| result)
        };
        cx.guarded(self.command, Tier::Script, TIMEOUT_MS, running).await
    }

    pub(super) async fn run_sealed(&self, tab: TabId, code: &str) -> Result<String> {
        let cx = self.cx();
        cx.switch_to(tab)?;
        let running = async {
            let tab = cx.page(Look::Quick).await?;
            let world = sealed_world(&tab).await?;
            // In a block, `const` and `let` leave nothing behind, and so pass the check.
            let wanted = json!({
                "expression": format!("{{{code}\n}}"), "contextId": world, "throwOnSideEffect": true,
                "objectGroup": OBJECTS, "silent": true, "timeout": TIMEOUT_MS,
            });
            let evaluating =
                async { written(&tab, tab.send(None, "Runtime.evaluate", wanted).await?, true).await };
            let shown = self.shown(&tab, evaluating).await;
            let shown = tab.check_origin().and(shown)?;
            // Other reads show no token in an address or a hidden input either.
            let tokens: Vec<String> = tab.peek(tab.top_document()?, "hiddenTokens", json!([])).await?;
            Ok(scrub::addresses(&Secrets::new(tokens.iter().map(String::as_str)).hide(&shown, Source::Page)))
        };
        cx.guarded(self.command, Tier::ReadScript, TIMEOUT_MS, running).await
    }

    /// What a script returned or threw, without cookies and typed secrets.
    async fn shown(&self, tab: &Tab, script: impl Future<Output = Result<Outcome>>) -> Result<String> {
        let (outcome, cookies) = self.cx().watching_cookies(tab, script).await?;
        let hide = |text: String| cookies.hide(&self.cx().secrets().hide(&text, Source::Page));
        outcome?.map(hide).map_err(|thrown| failure(&hide(thrown)))
    }

    pub(super) async fn page_functions(&self, tab: TabId) -> Result<Vec<PageFunction>> {
        let wanted = json!({"expression": function(FUNCTIONS) + "()", "returnByValue": true, "silent": true});
        let mut answer =
            self.reading(tab, async |tab| tab.send(None, "Runtime.evaluate", wanted).await).await?;
        let listed = answer.pointer_mut("/result/value").map(Value::take).unwrap_or_default();
        serde_json::from_value(listed)
            .map_err(|_| Code::ScriptFailed.error("The page has replaced what lists its functions. Use js."))
    }
}

async fn evaluate_in_page(tab: &Tab, code: &str) -> Result<Outcome> {
    // As in the console: `await` works at the top, and a name can be declared again.
    let evaluate = |expression: String| {
        let wanted = json!({
            "expression": expression, "replMode": true, "awaitPromise": true,
            "objectGroup": OBJECTS, "silent": true, "timeout": TIMEOUT_MS,
        });
        tab.send(None, "Runtime.evaluate", wanted)
    };
    // `{a: 1}` would be a block.
    let is_object = code.starts_with('{') && code.ends_with('}') && !code.contains(';');
    let mut answer = evaluate(if is_object { format!("({code})") } else { code.to_owned() }).await?;
    // Code that does not compile has not run.
    if answer["result"]["description"] == "SyntaxError: Illegal return statement" {
        answer = evaluate(format!("(async () => {{{code}\n}})()")).await?;
    }
    if answer["result"]["subtype"] == "promise" && answer.get("exceptionDetails").is_none() {
        answer = tab
            .send(None, "Runtime.awaitPromise", json!({"promiseObjectId": answer["result"]["objectId"]}))
            .await?;
    }
    written(tab, answer, false).await
}

/// Prepares the read tier's world in the top frame, and returns its context.
async fn sealed_world(tab: &Tab) -> Result<Value> {
    let world = tab.world(tab.top_document()?)?;
    let secrets: SecretFields = tab.probe(world.document, "secrets", json!([])).await?;
    if secrets.in_markup {
        return Err(Code::PermissionDenied
            .error("A secret field's value is in this page's markup, where a script could read it. Use text, find or cat."));
    }
    let wanted = json!({"frameId": world.frame, "worldName": SEALED_WORLD});
    let context = tab.send(None, "Page.createIsolatedWorld", wanted).await?["executionContextId"].take();
    let sealing =
        json!({"expression": format!("{}({})", function(SEAL), secrets.filled), "contextId": context});
    let answer = tab.send(None, "Runtime.evaluate", sealing).await?;
    // The secrets were looked for in this document, and not in one that has replaced it.
    tab.world(world.document)?;
    thrown(&answer).map_or(Ok(context), |thrown| Err(failure(&thrown)))
}

/// A result as text. It is never fetched by value: that would run its getters outside the side-effect check.
async fn written(tab: &Tab, mut answer: Value, is_sealed: bool) -> Result<Outcome> {
    if let (Some(object), None) = (answer["result"].get("objectId"), thrown(&answer)) {
        let writing =
            format!("function () {{ 'use strict'; return {}(this, {RESULT_CHARS}); }}", function(SHOW));
        let wanted = json!({
            "objectId": object, "functionDeclaration": writing, "throwOnSideEffect": is_sealed, "silent": true,
        });
        answer = tab.send(None, "Runtime.callFunctionOn", wanted).await?;
    }
    drop(tab.command(None, "Runtime.releaseObjectGroup", json!({"objectGroup": OBJECTS})));
    let result = &answer["result"];
    let text = match result.get("value") {
        Some(Value::String(text)) => text.clone(),
        Some(other) => result["description"].as_str().map_or_else(|| other.to_string(), str::to_owned),
        None => result["description"].as_str().unwrap_or("undefined").to_owned(),
    };
    Ok(thrown(&answer).map_or(Ok(text), Err))
}

fn thrown(answer: &Value) -> Option<String> {
    let exception = &answer.get("exceptionDetails")?["exception"];
    let said =
        exception["description"].as_str().map_or_else(|| exception["value"].to_string(), str::to_owned);
    said.split("\n    at ").next().map(str::to_owned)
}

fn failure(said: &str) -> Error {
    match said {
        "EvalError: Possible side-effect in debug-evaluate" => Code::ScriptFailed.error(
            "The code may have a side effect, which the read tier refuses. Only read, declare with const, or use js.",
        ),
        _ => Code::ScriptFailed.error(format!("The script threw {}.", quote(said, 500))),
    }
}
