//! Sends a CDP command of the caller's own.

use chrome::cdp;
use policy::origin_of;
use tab::Tab;
use tab::network::egress::{self, Gift};
use tab::state::model::Depth;
use wire::text::quote;
use wire::{Code, FreeForm, Result};

use crate::act::settle;
use crate::call::custody;
use crate::call::gate::Call;
use crate::read::cookies;

pub use chrome::cdp::raw::RawCommand;

const OBJECTS: &str = "tabwright-cdp";

pub async fn send(call: &Call, command: RawCommand) -> Result<FreeForm> {
    let (tab, reads_nodes, runs_script) =
        (call.page(Depth::Quick).await?, command.reads_nodes(), command.runs_script());
    let check =
        || tab.check_origin().and_then(|()| if reads_nodes { check_own_frames(&tab) } else { Ok(()) });
    check()?;
    custody::admit_script(&tab, runs_script || reads_nodes).await?;
    let mark = settle::mark(call, &tab, None);
    if runs_script {
        egress::brace_for(&tab, Gift::Content).await?;
        call.will_write();
    }
    let (answer, cookies) = cookies::watching_cookies(call, &tab, async {
        tab.send(None, command.within(call.time_left().max(1.0), OBJECTS)).await
    })
    .await?;
    let mut answer = answer?;
    call.secrets().hide_in_result(&mut answer);
    cookies.hide_in_result(&mut answer);
    check()?;
    if runs_script {
        tab.fire(None, cdp::runtime::release_group(OBJECTS));
        if let Some(thrown) = answer.get("exceptionDetails") {
            let cause = thrown["exception"]["description"].as_str().or(thrown["text"].as_str());
            let cause = quote(cause.unwrap_or_default(), 300);
            return Err(Code::ScriptFailed.error(format!("The expression threw {cause}.")));
        }
        settle::settle(call, &mark).await?;
    }
    Ok(answer)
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
