//! handleDialog, show and close: the steps that concern the tab, and not its page.

use policy::Tier;
use policy::risk::Risk;
use serde_json::json;
use wire::step::{Arg, Step};
use wire::{Code, Error, Result};

use super::navigation::ask_to_leave;
use super::{Effect, Operation, named, needs_nothing, value};
use crate::engine::ownership::Parting;
use crate::engine::reply::Output;
use crate::engine::tab::Leaving;
use crate::engine::{Concern, Cx};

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
    if let Some(unsaved) = dialog.unsaved.filter(|_| accept) {
        // A refusal is an answer too, so the dialog must not go on blocking the tab.
        let dismiss = |_: &Error| drop(tab.update(|state| state.dialog.take_if(|it| it.leaving.is_some())));
        cx.allow_leaving(&tab, unsaved).await.inspect_err(dismiss)?;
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
    match leaving {
        Leaving::Step(step) => (named(&step.action)?.run)(cx, &step).await,
        Leaving::Frame(frame) => {
            tab.inject_where_missing().await?;
            let document = tab.state.borrow().frames.world_in(&frame).map(|world| world.document);
            let document =
                document.ok_or_else(|| Code::NoDialog.error("The frame that asked is gone. Look again."))?;
            match tab.probe::<f64>(document, "tellHooks", json!([{"kind": "resumeLeaving"}])).await {
                Err(error) if error.code != Code::UnexpectedNavigation => return Err(error),
                _ => {}
            }
            cx.settle(&mark).await.map(|()| Output::default())
        }
    }
}

async fn show(cx: &Cx) -> Result<Output> {
    cx.bring_to_front(&cx.chosen_tab()?).await.map(|()| Output::default())
}

async fn close(cx: &Cx, step: &Step) -> Result<Output> {
    let (tab, is_persons_wish) = (cx.chosen_tab()?, cx.is_persons_call());
    let found = cx.engine.browser.api("tabs.get", json!([tab.id])).await.unwrap_or_default();
    if is_persons_wish || cx.engine.persons_claim(&tab, &found).await.is_none() {
        if !tab.holding.created {
            let reason = format!("tab {} is the person's own, and closing it may lose their work", tab.id);
            cx.tab().await?;
            cx.approve(vec![Concern { risk: Risk::ClosePersonsTab, reason }]).await?;
        }
        cx.wait_for_saves(&tab).await;
        // A tab that is stuck, or holds a dialog, must still close.
        if tab.obstruction().is_none() {
            ask_to_leave(cx, &tab, step).await?;
        }
    }
    cx.will_write();
    let (engine, session, closing) = (cx.engine.clone(), cx.session.clone(), tab.clone());
    let parting = if is_persons_wish { Parting::CloseAnyway } else { Parting::Close };
    let kept =
        cx.engine.browser.finish(async move { engine.let_go(&session, &closing, parting).await }).await?;
    cx.leave_tab();
    if let Some(next) = cx.session.current().or(cx.engine.tabs_of(&cx.session).last().map(|tab| tab.id)) {
        cx.switch_to(next)?;
        cx.catch_up().await;
    }
    match kept {
        None => Ok(Output::default().with("closedTabId", tab.id)),
        Some(_) => Err(Code::TabLeftToPerson.error(format!(
            "Tab {} stays open, and is no longer in this session. Go on without it.",
            tab.id
        ))),
    }
}
