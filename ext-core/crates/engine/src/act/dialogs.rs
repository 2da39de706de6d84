//! Answers a dialog, and goes on with what it held back.

use chrome::hooks::HookCommand;
use chrome::{cdp, probe};
use tab::attachment::injection;
use tab::network::egress::{self, Gift};
use tab::state::dialog::{Departure, Leaving};
use wire::times::steps::DIALOG_MS;
use wire::{Code, Error, Result, TabId};

use crate::act::{keyboard, navigation, pointer, settle, tabs};
use crate::call::gate::Call;
use crate::person::consent;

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
            Departure::Click(target, button) => {
                Ok(pointer::click(call, &target, button, 1).await.map(|_| None)?)
            }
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
