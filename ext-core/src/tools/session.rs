//! browser_session and browser_finalize.

use futures::future::join_all;
use page::view::budget::Content;
use policy::Tier;
use serde_json::{Value, json};
use wire::frames::{HostRequest, Reply};
use wire::requests::{Addressed, Finalize, KeepStatus, ManageSession, Scope, SessionAction};
use wire::text::counted;
use wire::{Code, Result};

use super::{open, parse};
use crate::engine::reply::{Draft, Output};
use crate::engine::{Cx, DEFAULT_TIMEOUT_MS, Request};

pub async fn manage(request: Request, arguments: Value) -> Result<()> {
    let Addressed::<ManageSession> { request: asked, session_id, .. } = parse(arguments)?;
    let cx = open(request, session_id, None)?;
    let tier = if matches!(asked.action, SessionAction::NewTab | SessionAction::Configure)
        || asked.environment.is_some()
    {
        Tier::Write
    } else {
        Tier::Read
    };
    let output = match cx.guarded(asked.action.into(), tier, DEFAULT_TIMEOUT_MS, act(&cx, &asked)).await {
        Ok(output) => output,
        Err(error) => {
            cx.send(Draft::failed(&cx, &error), true);
            return Ok(());
        }
    };
    let mut draft = Draft::new(&cx, true, "ready");
    if asked.action == SessionAction::Open {
        let profile = cx.engine.profile();
        draft.set("plugin", "tabwright");
        draft.set("pluginVersion", profile.extension_version);
        ["protocolVersion", "schemaVersion", "capabilityVersion"]
            .into_iter()
            .for_each(|key| draft.set(key, "1"));
        draft.set("profileId", profile.profile_id);
    }
    if let Some(id) = cx.session.current() {
        draft.set("activeTabId", id);
    }
    if let Some(shown) = cx.shown_environment() {
        draft.set("environment", shown);
    }
    if !output.is_empty() {
        draft.add("result", output);
    }
    cx.leave_tab();
    draft.add_report(cx.report());
    cx.send(draft, false);
    Ok(())
}

async fn act(cx: &Cx, asked: &ManageSession) -> Result<Output> {
    let lacks =
        |field: &str| Code::InvalidRequest.error(format!("{} needs {field}.", <&str>::from(asked.action)));
    if let Some(name) = &asked.name {
        cx.name_session(name).await;
    }
    if let Some(environment) = &asked.environment {
        cx.configure(environment).await?;
    }
    match asked.action {
        SessionAction::Configure => drop(asked.environment.as_ref().ok_or_else(|| lacks("environment"))?),
        SessionAction::Open => {
            let tabs = cx.list_tabs(asked.scope == Some(Scope::User)).await?;
            return Ok(Output::default().with_content("tabs", Content::Items(tabs)));
        }
        SessionAction::NewTab => drop(cx.new_tab().await?),
        SessionAction::ClaimTab => {
            cx.claim(asked.tab_id.ok_or_else(|| lacks("tabId"))?).await?;
            cx.begin_recording().await;
        }
        SessionAction::ReleaseTab => {
            cx.permit_ending(&cx.session).await?;
            cx.release(asked.tab_id.or(cx.session.current()).ok_or_else(|| lacks("tabId"))?).await?
        }
        SessionAction::Name => drop(asked.name.as_ref().ok_or_else(|| lacks("name"))?),
    }
    Ok(Output::default())
}

pub async fn finalize(request: Request, arguments: Value) -> Result<()> {
    let Addressed::<Finalize> { request: Finalize { keep, keep_environment }, session_id, .. } =
        parse(arguments)?;
    let cx = open(request, session_id, None)?;
    cx.permit_ending(&cx.session).await?;
    // A mistyped id must not cost the tab that was meant.
    let checked = async { keep.iter().try_for_each(|kept| cx.own_tab(kept.tab_id).map(drop)) };
    cx.guarded("finalize", Tier::Read, DEFAULT_TIMEOUT_MS, checked).await?;
    let status = |id| keep.iter().find(|kept| kept.tab_id == id).map(|kept| kept.status.unwrap_or_default());
    let mut fates = cx.engine.end_session(&cx.session, |tab| status(tab.id)).await;
    let mut output = Output::default();
    if keep_environment == Some(true) && cx.shown_environment().is_some() {
        let mut environment = cx.session.state.borrow().environment.clone();
        if cx.rules().origins.restricts() && environment.init_scripts.take().is_some() {
            output = output.with("note", "initScripts were not kept: origin rules end with the session.");
        }
        for (id, fate) in fates.iter_mut().filter(|(_, fate)| matches!(fate, Ok(Some(_)))) {
            if let Err(error) = cx.engine.leave_emulated(*id, &cx.session, &environment).await {
                *fate = Err(error);
            }
        }
    }
    let _ = cx.ask_host(HostRequest::EraseArtifacts { session: cx.session.id.clone() }).await;

    let mut list = |key: &str, item: Value| {
        if let Value::Array(items) = output.fields.entry(key).or_insert(json!([])) {
            items.push(item);
        }
    };
    for (id, fate) in &fates {
        match (fate, status(*id)) {
            (Err(error), _) => list("failed", json!({"tabId": id, "message": error.message})),
            (Ok(None), _) => list("closed", json!(id)),
            (Ok(Some(_)), None) => list("released", json!(id)),
            (Ok(Some(status)), Some(_)) => list("kept", json!({"tabId": id, "status": status})),
        }
    }
    let is_ok = fates.iter().all(|(_, fate)| fate.is_ok());
    let mut draft = Draft::new(&cx, is_ok, if is_ok { "finalized" } else { "partial" });
    if !output.is_empty() {
        draft.add("result", output);
    }
    draft.add_report(cx.report());
    cx.send(draft, !is_ok);
    Ok(())
}

/// For a command whose own session ends with it, and which will have no next reply.
pub async fn await_saves(request: Request, _: Value) -> Result<()> {
    let own = request.responder.client.caller.own_session.clone();
    let cx = open(request, Some(own), None)?;
    cx.engine.wait_for_saves(&cx.session).await;
    let mut draft = Draft::default();
    draft.add_report(cx.report());
    cx.send(draft, false);
    Ok(())
}

/// For `tabwright stop` and `uninstall`: ends one session, or every named one, or with `ends_all` every one.
pub async fn stop(request: Request, arguments: Value, ends_all: bool) -> Result<()> {
    let Addressed::<Finalize> { session_id, .. } = parse(arguments)?;
    let mut sessions = request.engine.sessions();
    sessions.retain(|session| {
        session_id.as_ref().map_or(ends_all || !session.state.borrow().is_own, |id| *id == session.id)
    });
    let fates =
        join_all(sessions.iter().map(|session| request.engine.end_session(session, |_| None::<KeepStatus>)))
            .await;
    for session in &sessions {
        drop(request.responder.ask(HostRequest::EraseArtifacts { session: session.id.clone() }));
    }
    let mut text = format!("Ended {}.", counted(sessions.len(), "session"));
    let left = fates.iter().flatten().filter(|(_, fate)| matches!(fate, Ok(Some(_)))).count();
    if left > 0 {
        text += &format!(" Left {} to the person.", counted(left, "tab"));
    }
    request.responder.reply(Reply { text, ..Reply::default() });
    Ok(())
}
