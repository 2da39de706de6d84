//! Raw CDP, for a fixed list of methods and parameters. It reaches no further than a script in the page.

use page::view::budget::Content;
use policy::risk::Risk;
use policy::{Tier, origin_of};
use serde::Deserialize;
use serde_json::{Map, Value, json};
use wire::step::Step;
use wire::text::quote;
use wire::{Code, Result};

use super::input;
use crate::engine::reply::Output;
use crate::engine::steps::{Effect, Operation};
use crate::engine::tab::{Gift, Look};
use crate::engine::{Concern, Cx, Tab};

const EVALUATE: &str = "Runtime.evaluate";
const OBJECTS: &str = "tabwright-cdp";
/// No parameter names a context, an object, a frame or a backend node: those reach the extension's own
/// world, and other tabs in the same process. None stands for a gesture of the person's.
const METHODS: &[(&str, &str)] = &[
    ("Accessibility.getFullAXTree", "depth"),
    ("Accessibility.getPartialAXTree", "nodeId fetchRelatives"),
    ("Accessibility.queryAXTree", "nodeId accessibleName role"),
    ("CSS.enable", ""),
    ("CSS.getComputedStyleForNode", "nodeId"),
    ("CSS.getMatchedStylesForNode", "nodeId"),
    ("CSS.getPlatformFontsForNode", "nodeId"),
    ("DOM.describeNode", "nodeId depth"),
    ("DOM.enable", ""),
    ("DOM.getAttributes", "nodeId"),
    ("DOM.getBoxModel", "nodeId"),
    ("DOM.getDocument", "depth"),
    ("DOM.getOuterHTML", "nodeId"),
    ("DOM.querySelector", "nodeId selector"),
    ("DOM.querySelectorAll", "nodeId selector"),
    ("Emulation.setEmulatedVisionDeficiency", "type"),
    ("Emulation.setLocaleOverride", "locale"),
    ("Emulation.setTimezoneOverride", "timezoneId"),
    ("Memory.getDOMCounters", ""),
    ("Page.getLayoutMetrics", ""),
    ("Performance.disable", ""),
    ("Performance.enable", "timeDomain"),
    ("Performance.getMetrics", ""),
    (EVALUATE, "expression returnByValue awaitPromise generatePreview replMode silent throwOnSideEffect"),
    ("Runtime.getHeapUsage", ""),
];

pub const SEND: Operation = Operation {
    name: "cdp",
    help: "",
    takes: &[],
    tier: Tier::Script,
    effect: Effect::MayNavigate,
    prepare: |step| {
        let (method, parameters) = command(step)?;
        // The code alone, so that other parameters cannot push it out of sight.
        let shown = parameters["expression"].as_str().map_or_else(|| parameters.to_string(), str::to_owned);
        let reason = format!("raw CDP {method} can do whatever the page can: {}", quote(&shown, 400));
        Ok(Some(Concern { risk: Risk::Script, reason }))
    },
    run: |cx, step| Box::pin(send(cx, step)),
};

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Asked {
    method: String,
    params: Option<Map<String, Value>>,
    params_json: Option<String>,
}

fn command(step: &Step) -> Result<(&'static str, Value)> {
    let Asked { method, params, params_json } = input(step)?;
    let found = METHODS.iter().find(|(allowed, _)| allowed.eq_ignore_ascii_case(method.trim()));
    let (method, takes) = found.ok_or_else(|| {
        Code::PermissionDenied
            .error(format!("Raw CDP does not allow {}.", quote(&method, 60)))
            .with("allowed", Vec::from_iter(METHODS.iter().map(|(allowed, _)| *allowed)))
    })?;
    let mut parameters = match (params, params_json) {
        (Some(_), Some(_)) => return Err(Code::InvalidRequest.error("Give params or paramsJson, not both.")),
        (_, Some(text)) => serde_json::from_str(&text).map_err(|cause| {
            Code::InvalidRequest.error(format!("paramsJson is not a JSON object: {cause}."))
        })?,
        (params, None) => params.unwrap_or_default(),
    };
    let is_taken = |name: &str| takes.split_whitespace().any(|taken| taken == name);
    parameters.retain(|name, value| !value.is_null() && (is_taken(name) || *value != false));
    match parameters.keys().find(|name| !is_taken(name)) {
        Some(name) => Err(Code::PermissionDenied
            .error(format!("Raw CDP does not allow the parameter {} of {method}.", quote(name, 40)))
            .with("allowed", Vec::from_iter(takes.split_whitespace()))),
        None => Ok((method, parameters.into())),
    }
}

async fn send(cx: &Cx, step: &Step) -> Result<Output> {
    let ((method, mut parameters), tab) = (command(step)?, cx.page(Look::Quick).await?);
    let reads_nodes = ["Accessibility.", "CSS.", "DOM."].iter().any(|domain| method.starts_with(domain));
    let check =
        || tab.check_origin().and_then(|()| if reads_nodes { check_own_frames(&tab) } else { Ok(()) });
    check()?;
    let mark = cx.mark(&tab, None);
    if method == EVALUATE {
        (parameters["objectGroup"], parameters["timeout"]) = (OBJECTS.into(), cx.time_left().max(1.0).into());
        tab.brace_for(Gift::Content).await?;
        cx.will_write();
    }
    let (answer, cookies) =
        cx.watching_cookies(&tab, async { tab.send(None, method, parameters).await }).await?;
    let mut answer = answer?;
    cx.secrets().hide_in_result(&mut answer);
    cookies.hide_in_result(&mut answer);
    check()?;
    if method == EVALUATE {
        drop(tab.command(None, "Runtime.releaseObjectGroup", json!({ "objectGroup": OBJECTS })));
        if let Some(thrown) = answer.get("exceptionDetails") {
            let cause = thrown["exception"]["description"].as_str().or(thrown["text"].as_str());
            let cause = quote(cause.unwrap_or_default(), 300);
            return Err(Code::ScriptFailed.error(format!("The expression threw {cause}.")));
        }
        cx.settle(&mark).await?;
    }
    let text = answer.to_string();
    Ok(match text.len() <= cx.max_chars.get() / 2 {
        true => Output::of(answer),
        false => Output::default().with_content("json", Content::Text(text)),
    })
}

/// The DOM domain enters each frame in the page's process, and the approval was for one origin.
fn check_own_frames(tab: &Tab) -> Result<()> {
    let (origin, frames) = (origin_of(&tab.url()), &tab.state.borrow().frames);
    let is_in_reach = |context: &Option<(Option<String>, i64)>| !matches!(context, Some((Some(_), _)));
    let mut nearby = frames.iter().map(|(_, frame)| frame).filter(|frame| is_in_reach(&frame.page_context));
    match nearby.any(|frame| frame.url.starts_with("http") && origin_of(&frame.url) != origin) {
        true => Err(Code::PermissionDenied.error(
            "This method would also read a frame of another origin. Use Runtime.evaluate, or inspect.",
        )),
        false => Ok(()),
    }
}
