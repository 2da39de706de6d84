//! handleDialog, show and close: the steps that concern the tab, and not its page.

use serde_json::json;

use super::navigation::ask_to_leave;
use super::{Effect, Operation, named, needs_nothing, value};
use crate::engine::reply::Output;
use crate::engine::tab::Leaving;
use crate::engine::{Concern, Cx};
use crate::policy::{Tier, risk::Risk};
use crate::protocol::step::{Arg, Step};
use crate::protocol::{Code, Result};

pub const HANDLE_DIALOG: Operation = Operation {
    name: "handleDialog",
    takes: &[Arg::Value, Arg::PromptText],
    help: "value: accept or dismiss",
    tier: Tier::Write,
    effect: Effect::MayNavigate,
    prepare: |step| {
        let concern = Concern {
            risk: Risk::AcceptDialog,
            reason: "accepting a dialog confirms what the page asks".into(),
        };
        Ok(accepts(step)?.then_some(concern))
    },
    run: |cx, step| Box::pin(handle_dialog(cx, step)),
};

pub const SHOW: Operation = Operation {
    name: "show",
    takes: &[],
    help: "brings the tab to the front, for the person",
    prepare: needs_nothing,
    run: |cx, _| Box::pin(show(cx)),
    ..HANDLE_DIALOG
};

pub const CLOSE: Operation =
    Operation { name: "close", help: "", run: |cx, step| Box::pin(close(cx, step)), ..SHOW };

/// A dialog that a timer opens may come a moment after the step that caused it.
const DIALOG_MS: f64 = 500.0;

fn accepts(step: &Step) -> Result<bool> {
    match value(step)?.trim().to_lowercase().as_str() {
        "accept" => Ok(true),
        "dismiss" => Ok(false),
        _ => Err(Code::InvalidRequest.error("handleDialog takes the value accept or dismiss.")),
    }
}

async fn handle_dialog(cx: &Cx, step: &Step) -> Result<Output> {
    let (tab, accept) = (cx.tab().await?, accepts(step)?);
    let patience = step.timeout_ms.map_or(DIALOG_MS, f64::from);
    tab.wait_until(patience, |state| state.dialog.is_some()).await?;
    let dialog = tab.dialog().ok_or_else(|| {
        Code::NoDialog
            .error("No alert, confirm or prompt is open. A dialog that the page draws has buttons to click.")
    })?;
    if accept {
        tab.check_origin()?;
    }
    let mark = cx.mark(&tab, None);
    tab.update(|state| state.dialog = None);
    cx.will_write();
    let Some(leaving) = dialog.leaving else {
        if step.prompt_text.is_some() {
            tab.brace_for(crate::engine::tab::Gift::Content).await?;
        }
        let text = step.prompt_text.as_ref().unwrap_or(&dialog.default_text);
        let answer = json!({"accept": accept, "promptText": text});
        tab.command(dialog.session.as_deref(), "Page.handleJavaScriptDialog", answer).await?;
        return cx.settle(&mark).await.map(|()| Output::default());
    };
    if !accept {
        return Ok(Output::default());
    }
    tab.ask_hooks("allowLeave").await;
    match leaving {
        Leaving::Step(step) => (named(&step.action)?.run)(cx, &step).await,
        Leaving::To(url) => {
            cx.rules().origins.check(&url)?;
            tab.follow(&url, &tab.url());
            cx.settle(&mark).await.map(|()| Output::default())
        }
    }
}

async fn show(cx: &Cx) -> Result<Output> {
    let (tab, browser) = (cx.chosen_tab()?, &cx.engine.browser);
    let shown = browser.api("tabs.update", json!([tab.id, {"active": true}])).await?;
    browser.api("windows.update", json!([shown["windowId"], {"focused": true}])).await?;
    tab.hand_to_person();
    Ok(Output::default())
}

async fn close(cx: &Cx, step: &Step) -> Result<Output> {
    let tab = cx.chosen_tab()?;
    if !tab.holding.created {
        let reason = format!("tab {} is the person's own, and closing it may lose their work", tab.id);
        cx.tab().await?;
        cx.approve(vec![Concern { risk: Risk::ClosePersonsTab, reason }]).await?;
    }
    cx.wait_for_saves(&tab).await;
    // A tab that is stuck, or holds a dialog, must still close.
    if tab.obstruction().is_none() {
        ask_to_leave(&tab, step).await?;
    }
    cx.will_write();
    let (engine, session, closing) = (cx.engine.clone(), cx.session.clone(), tab.clone());
    cx.engine.browser.finish(async move { engine.let_go(&session, &closing, None).await }).await?;
    cx.leave_tab();
    if let Some(next) = cx.session.current().or(cx.engine.tabs_of(&cx.session).last().map(|tab| tab.id)) {
        cx.switch_to(next)?;
        cx.catch_up().await;
    }
    Ok(Output::default().with("closedTabId", tab.id))
}
