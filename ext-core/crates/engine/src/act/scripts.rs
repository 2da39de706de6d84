//! Runs the caller's JavaScript: in the page's own world, or sealed off for the read tier. It never runs
//! in the extension's.

use chrome::cdp::runtime::{Evaluated, Evaluation, RemoteObject};
use chrome::{cdp, probe};
use policy::risk::Risk;
use policy::scrub;
use policy::secrets::{Secrets, Source};
use serde::{Deserialize, Serialize};
use tab::Tab;
use tab::network::egress::{self, Gift};
use tab::state::model::Depth;
use wire::text::quote;
use wire::times::steps::SCRIPT_MS;
use wire::{Code, Error, FreeForm, Result};

use crate::act::settle;
use crate::call::gate::Call;
use crate::call::{approval, custody};
use crate::read::cookies;
use crate::state::question::Concern;

const RESULT_CHARS: usize = 200_000;
const SHOWN_CHARS: usize = 2000;
const OBJECTS: &str = "tabwright-shell";
const SEALED_WORLD: &str = "tabwright read tier";
const NO_GLOBALS: &str =
    " eval runs apart from the page's scripts, so it sees the DOM and none of their globals. js sees them.";
const SHOW: &str = include_str!("page_scripts/show.js");
const SEAL: &str = include_str!("page_scripts/seal.js");
const CALL: &str = include_str!("page_scripts/call.js");
const FUNCTIONS: &str = include_str!("page_scripts/functions.js");

/// What a script returned, or else what it threw.
type ScriptOutcome = std::result::Result<String, String>;

#[derive(Serialize, Deserialize)]
pub struct PageFunction {
    pub name: String,
    arity: u32,
    pub params: String,
}

/// The one function of a script file, as an expression.
fn function(file: &str) -> String {
    format!("({})", file.split_once("export ").map_or(file, |(_, function)| function))
}

/// Code that calls a page's function. The name and the values go in as JSON.
pub fn calling(name: &str, values: &[FreeForm]) -> String {
    format!(
        "{}({}, JSON.parse({}))",
        function(CALL),
        FreeForm::from(name),
        FreeForm::from(FreeForm::from(values).to_string())
    )
}

/// The harm of a script may lie in any part of it, so a question says when it does not show all.
pub(crate) fn whole_code(code: &str) -> String {
    let unshown = code.chars().count().saturating_sub(SHOWN_CHARS);
    let rest = (unshown > 0).then(|| format!(", and {unshown} more characters that are not shown"));
    quote(code, SHOWN_CHARS) + &rest.unwrap_or_default()
}

pub async fn run_in_page(call: &Call, code: &str) -> Result<String> {
    custody::admit_script(&*call.page(Depth::Quick).await?, false).await?;
    let shown_code = whole_code(code.strip_prefix(&function(CALL)).unwrap_or(code));
    let reason = format!("{} can do whatever the page can: {shown_code}", call.name());
    approval::approve(call, vec![Concern { risk: Risk::Script, reason }]).await?;
    let tab = call.page(Depth::Quick).await?;
    custody::admit_script(&tab, true).await?;
    egress::brace_for(&tab, Gift::Content).await?;
    let mark = settle::mark(call, &tab, None);
    call.will_write();
    let result = match shown(call, &tab, evaluate_in_page(&tab, code)).await {
        Err(error) if error.code == Code::DialogOpen => {
            return Ok("(the script waits for a dialog)".to_owned());
        }
        // Its result went with the document.
        Err(error) if error.code == Code::BrowserOperationFailed && mark.is_superseded() => {
            "(the page navigated before the script ended)".to_owned()
        }
        result => result?,
    };
    settle::settle(call, &mark).await.map(|()| result)
}

pub async fn run_sealed(call: &Call, code: &str) -> Result<String> {
    let tab = call.page(Depth::Quick).await?;
    custody::admit_script(&tab, false).await?;
    let context_id = Some(sealed_world(&tab).await?);
    // In a block, `const` and `let` leave nothing behind, and so pass the check.
    let block = format!("{{{code}\n}}");
    let command =
        cdp::runtime::evaluate(&Evaluation { context_id, throw_on_side_effect: true, ..evaluation(&block) });
    let shown = shown(call, &tab, async { written(&tab, tab.send(None, command).await?, true).await }).await;
    let shown = tab.check_origin().and(shown).map_err(explain_missing_global)?;
    if shown == "undefined" && ["window.", "globalThis.", "typeof "].iter().any(|it| code.contains(it)) {
        call.note(NO_GLOBALS.trim());
    }
    // Other reads show no token in an address or a hidden input either.
    let tokens = tab.peek(probe::hidden_tokens(tab.top_document()?)).await?;
    Ok(scrub::addresses(&Secrets::new(tokens.iter().map(String::as_str)).hide(&shown, Source::Page)))
}

pub async fn page_functions(call: &Call) -> Result<Vec<PageFunction>> {
    let (tab, code) = (call.page(Depth::AfterAction).await?, function(FUNCTIONS) + "()");
    let answer = tab
        .send(
            None,
            cdp::runtime::evaluate(&Evaluation {
                return_by_value: true,
                silent: true,
                ..Evaluation::of(&code)
            }),
        )
        .await?;
    serde_json::from_value(answer.result.value.unwrap_or_default())
        .map_err(|_| Code::ScriptFailed.error("The page has replaced what lists its functions. Use js."))
}

/// What a script returned or threw, without cookies and typed secrets.
async fn shown(
    call: &Call,
    tab: &Tab,
    script: impl Future<Output = Result<ScriptOutcome>>,
) -> Result<String> {
    let (outcome, cookies) = cookies::watching_cookies(call, tab, script).await?;
    let hide = |text: String| cookies.hide(&call.secrets().hide(&text, Source::Page));
    outcome?.map(hide).map_err(|thrown| failure(&hide(thrown)))
}

fn evaluation(code: &str) -> Evaluation<'_> {
    Evaluation { object_group: Some(OBJECTS), silent: true, timeout: Some(SCRIPT_MS), ..Evaluation::of(code) }
}

async fn evaluate_in_page(tab: &Tab, code: &str) -> Result<ScriptOutcome> {
    // As in the console: `await` works at the top, and a name can be declared again.
    let evaluate = |code: String| {
        tab.send(
            None,
            cdp::runtime::evaluate(&Evaluation { repl_mode: true, await_promise: true, ..evaluation(&code) }),
        )
    };
    // `{a: 1}` would be a block.
    let is_object = code.starts_with('{') && code.ends_with('}') && !code.contains(';');
    let mut answer = evaluate(if is_object { format!("({code})") } else { code.to_owned() }).await?;
    // Code that does not compile has not run.
    if answer.result.description.as_deref() == Some("SyntaxError: Illegal return statement") {
        answer = evaluate(format!("(async () => {{{code}\n}})()")).await?;
    }
    if let (Some(promise), "promise", None) =
        (&answer.result.object_id, answer.result.subtype.as_str(), &answer.exception_details)
    {
        answer = tab.send(None, cdp::runtime::await_promise(promise)).await?;
    }
    written(tab, answer, false).await
}

/// Prepares the read tier's world in the top frame, and returns its context.
async fn sealed_world(tab: &Tab) -> Result<i64> {
    let world = tab.world(tab.top_document()?)?;
    let secrets = tab.probe(probe::secrets(world.document)).await?;
    if secrets.in_markup {
        return Err(Code::PermissionDenied.error("A secret field's value is in this page's markup, where a script could read it. Use text, find or cat."));
    }
    let context = tab.send(None, cdp::page::create_world(&world.frame, SEALED_WORLD)).await?;
    let sealing = format!("{}({})", function(SEAL), secrets.filled);
    let answer = tab
        .send(
            None,
            cdp::runtime::evaluate(&Evaluation { context_id: Some(context), ..Evaluation::of(&sealing) }),
        )
        .await?;
    // The secrets were looked for in this document, and not in one that has replaced it.
    tab.world(world.document)?;
    thrown(&answer).map_or(Ok(context), |thrown| Err(failure(&thrown)))
}

/// A result as text. It is never fetched by value: that would run its getters outside the side-effect check.
async fn written(tab: &Tab, mut answer: Evaluated, is_sealed: bool) -> Result<ScriptOutcome> {
    if let (Some(object), None) = (&answer.result.object_id, &answer.exception_details) {
        let writing =
            format!("function () {{ 'use strict'; return {}(this, {RESULT_CHARS}); }}", function(SHOW));
        answer = tab.send(None, cdp::runtime::call_on(object, &writing, is_sealed)).await?;
    }
    tab.fire(None, cdp::runtime::release_group(OBJECTS));
    let RemoteObject { value, description, .. } = &answer.result;
    let text = value.as_ref().and_then(FreeForm::as_str).or(description.as_deref()).map(str::to_owned);
    let text = text.unwrap_or_else(|| value.as_ref().map_or("undefined".to_owned(), ToString::to_string));
    Ok(thrown(&answer).map_or(Ok(text), Err))
}

fn thrown(answer: &Evaluated) -> Option<String> {
    let RemoteObject { description, value, .. } = answer.exception_details.clone()?.exception;
    description
        .unwrap_or_else(|| value.unwrap_or_default().to_string())
        .split("\n    at ")
        .next()
        .map(str::to_owned)
}

fn explain_missing_global(mut error: Error) -> Error {
    if error.message.contains("ReferenceError") || error.message.contains("properties of undefined") {
        error.message += NO_GLOBALS;
    }
    error
}

fn failure(said: &str) -> Error {
    match said {
        "EvalError: Possible side-effect in debug-evaluate" => Code::ScriptFailed.error(
            "The code may have a side effect, which the read tier refuses. Only read, declare with const, or use js.",
        ),
        _ => Code::ScriptFailed.error(format!("The script threw {}.", quote(said, 500))),
    }
}
