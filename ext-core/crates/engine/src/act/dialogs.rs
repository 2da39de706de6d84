//! Answers a dialog, and goes on with what it held back.

use chrome::hooks::HookCommand;
use chrome::{cdp, probe};

use policy::origin_of;
use policy::risk::{self, Risk};
use tab::Tab;
use tab::attachment::injection;
use tab::network::egress::{self, Gift};
use tab::state::dialog::{Departure, Dialog, Leaving};
use tab::state::watch::Cause;
use wire::text::quote;
use wire::times::steps::DIALOG_MS;
use wire::{Code, Error, Result, TabId};

use crate::act::{confirmation, keyboard, navigation, pointer, repeats, settle, tabs};
use crate::call::approval;
use crate::call::gate::Call;
use crate::person::consent;
use crate::person::sites::{self, Use};
use crate::state::question::{Concern, Detail};

/// Returns the tab, if accepting has closed it.
pub async fn answer(call: &Call, accept: bool, text: Option<&str>) -> Result<Option<TabId>> {
    let (tab, patience) = (call.tab().await?, if call.is_patient() { call.time_left() } else { DIALOG_MS });
    tab.wait_until(patience, |state| state.dialog.is_some()).await?;
    let dialog = tab.dialog().ok_or_else(|| {
        Code::NoDialog
            .error("No alert, confirm or prompt is open. A dialog that the page draws has buttons to click.")
    })?;
    if accept {
        tab.check_origin()?;
    }
    match dialog.leaving.is_none() && accept && matches!(dialog.kind.as_str(), "confirm" | "prompt") {
        true => vet(call, &tab, &dialog, text).await?,
        false => confirmation::forget(&tab),
    }
    if let Some(unsaved) = dialog.unsaved.filter(|_| accept) {
        // A refusal is an answer too, so the dialog must not go on blocking the tab.
        let dismiss = |_: &Error| drop(tab.update(|state| state.dialog.take_if(|it| it.leaving.is_some())));
        consent::allow_leaving(call, &tab, unsaved).await.inspect_err(dismiss)?;
    }
    let mark = settle::mark(call, &tab, None);
    tab.update(|state| state.dialog = None);
    call.will_write();
    let Some(leaving) = dialog.leaving else {
        if text.is_some() {
            egress::brace_for(&tab, Gift::Content).await?;
        }
        tab.command(
            dialog.session.as_deref(),
            cdp::page::answer_dialog(accept, text.or(Some(&dialog.default_text))),
        )
        .await?;
        return settle::settle(call, &mark).await.map(|()| None);
    };
    if !accept {
        return Ok(None);
    }
    match leaving {
        Leaving::Step(departure) => match *departure {
            Departure::Navigation(destination, wait_until) => {
                navigation::go(call, destination, wait_until).await.map(|()| None)
            }
            Departure::Close => tabs::close(call).await.map(Some),
            Departure::Click(target, how) => Ok(pointer::click(call, &target, &how).await.map(|_| None)?),
            Departure::Key(key, target) => {
                Ok(keyboard::press_key(call, &key, target.as_ref()).await.map(|()| None)?)
            }
        },
        Leaving::Frame(frame) => {
            injection::inject_where_missing(&tab).await?;
            let document = tab.state.borrow().frames.world_in(&frame).map(|world| world.document);
            let document =
                document.ok_or_else(|| Code::NoDialog.error("The frame that asked is gone. Look again."))?;
            match tab.probe(probe::tell_hooks(document, &HookCommand::ResumeLeaving)).await {
                Err(error) if error.code != Code::UnexpectedNavigation => return Err(error),
                _ => {}
            }
            settle::settle(call, &mark).await.map(|()| None)
        }
    }
}

/// By what the dialog says, unless it confirms the step that was just approved.
async fn vet(call: &Call, tab: &Tab, dialog: &Dialog, text: Option<&str>) -> Result<()> {
    let url = Some(dialog.url.clone()).filter(|it| it.starts_with("http")).unwrap_or_else(|| tab.url());
    let is_public = tab.sites.is_public(&url) && text.is_none();
    sites::enter(call, &url, if is_public { Use::Reading } else { Use::Working }).await?;
    text.iter().for_each(|text| tab.sites.note_text(text));
    let (origin, found, is_each_asked) =
        (origin_of(&url), risk::of_dialog(&dialog.message), approval::asks_every_change(call, &url));
    let confirmed =
        confirmation::covers_dialog(tab, &origin, found, &dialog.message).filter(|_| !is_each_asked);
    let words = format!("accepting the dialog {}", quote(&dialog.message, 300));
    let risk = found.filter(|_| confirmed.is_none()).or(is_each_asked.then_some(Risk::Change));
    let earlier = tab.watch.borrow().cause.clone();
    if let Some(risk) = risk.filter(|risk| approval::needs_asking(call, &origin, *risk)) {
        let mut asking = approval::asking_about(
            call,
            origin,
            &[Concern { risk, reason: format!("{words} {}", risk.effect()) }],
        );
        let details = [("It came after", earlier.words.as_str()), ("It enters", text.unwrap_or_default())];
        asking.details.extend(
            details
                .into_iter()
                .filter(|(_, text)| !text.is_empty())
                .map(|(label, text)| Detail { label, text: text.to_owned() }),
        );
        repeats::obtain(call, tab, asking, None).await?;
    }
    if call.tab().await?.dialog().is_none_or(|now| now.message != dialog.message) {
        return Err(approval::changed_meanwhile("The dialog changed"));
    }
    call.memory.borrow_mut().cause = Cause { words, approved: confirmed.or(found), ..earlier };
    Ok(())
}
