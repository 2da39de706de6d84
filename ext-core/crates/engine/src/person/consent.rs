//! Only the person can give up their own unsaved work.

use chrome::api;
use chrome::hooks::HookCommand;
use chrome::presence::Order;
use policy::risk::Risk;
use tab::state::dialog::Unsaved;
use tab::{Tab, hooks};
use wire::text::quote;
use wire::{Result, redact};

use crate::call::approval;
use crate::call::gate::Call;
use crate::person::presence;
use crate::state::question::Concern;

/// Before all the text of the field that has the focus is replaced.
pub async fn allow_overwriting(call: &Call, tab: &Tab, words: &str) -> Result<()> {
    let may_be_theirs = tab.share.borrow().was_typed_in && !call.is_persons_call();
    if may_be_theirs && presence::tell(tab, &Order::IsInDraft).await.has_yes() {
        let reason = format!("filling {words} replaces unsaved text that the person typed");
        approval::approve_by_person(call, Concern { risk: Risk::DiscardPersonsText, reason }, None).await?;
        call.tab().await?;
        presence::tell(tab, &Order::GiveUpDraft).await;
    }
    Ok(())
}

/// Lets the page go in spite of what is unsaved.
pub async fn allow_leaving(call: &Call, tab: &Tab, unsaved: Unsaved) -> Result<()> {
    if unsaved == Unsaved::Persons && !call.is_persons_call() {
        let found = call.browser().call(api::tab(tab.id)).await?;
        let title = quote(&redact::url(&found.title), 80);
        let reason = format!("leaving the page {title} discards unsaved text that the person typed");
        approval::approve_by_person(call, Concern { risk: Risk::DiscardPersonsText, reason }, None).await?;
        call.tab().await?;
    }
    match tab.is_agents_alone() {
        true => drop(hooks::ask(tab, &HookCommand::AllowLeave).await),
        false => drop(presence::tell(tab, &Order::AllowLeave).await),
    }
    tab.share.borrow_mut().may_leave_at = call.browser().now();
    Ok(())
}
