//! Opening, claiming, showing, releasing and closing a session's tabs.

use std::rc::Rc;

use chrome::api;
use policy::risk::Risk;
use policy::sites::{Standing, site_of};
use tab::Tab;
use tab::attachment::attach;
use tab::state::dialog::Departure;
use tab::state::holding::Holding;

use wire::choices::KeepStatus;
use wire::times::tabs::ATTACH_MS;
use wire::{Code, Result, TabId};

use crate::act::{departing, environment};
use crate::call::gate::Call;
use crate::call::{approval, report};
use crate::person::sites::{self, Use};
use crate::person::{leaving, showing};
use crate::session::listing::{self, ListedTab};
use crate::session::ownership::{self, Parting};
use crate::state::question::Concern;

/// Opens a blank tab in the background, and switches to it.
pub async fn open(call: &Call) -> Result<Rc<Tab>> {
    let (engine, session) = (call.engine.clone(), call.session.clone());
    let holding = Holding::created_in(&session.id);
    // A cancelled call must leave no tab that nobody owns.
    let tab =
        call.browser().finish(async move { ownership::open_tab(&engine, &session, holding).await }).await?;
    call.enter(tab.id)
}

/// Takes one of the person's tabs, or switches to one of the session's own.
pub async fn claim(call: &Call, id: TabId) -> Result<Rc<Tab>> {
    let id = call.engine.present_id(id);
    if call.engine.tab(id).is_none() {
        let found = call.browser().call(api::tab(id)).await.map_err(|_| {
            Code::TabClosed.error(format!("There is no tab {id}. List the tabs with scope \"user\"."))
        })?;
        call.rules().origins.check(found.address())?;
        sites::enter(call, found.address(), Use::Claiming).await?;
        // It may have gone elsewhere while the person was asked.
        let now = call.browser().call(api::tab(id)).await?;
        if site_of(now.address()) != site_of(found.address()) {
            return Err(approval::changed_meanwhile("The tab went to another site"));
        }
        let found = now;
        environment::note_opened(call, found.address()).await?;
        ownership::claim(&call.engine, &call.session, &found).await?;
    }
    call.enter(id)
}

/// Leaves the tab open, as the person's.
pub async fn release(call: &Call, id: TabId) -> Result<()> {
    let tab = call.own_tab(id)?;
    call.leave_tab();
    ownership::let_go(&call.engine, &call.session, &tab, Parting::Keep(KeepStatus::Handoff)).await.map(drop)
}

/// Attaches to a tab that was just claimed. If that fails, the next call there says why.
pub async fn begin_recording(call: &Call) {
    call.browser().within(ATTACH_MS, call.tab()).await;
}

/// Returns the tabs that it let go of. Those that need their attachment keep it.
pub fn detach_idle_tabs(call: &Call) -> Vec<TabId> {
    call.yield_turn();
    let mut tabs = call.engine.tabs_of(&call.session);
    tabs.retain(|tab| tab.is_free() && attach::may_detach(tab));
    tabs.iter().for_each(|tab| attach::detach(tab));
    tabs.iter().map(|tab| tab.id).collect()
}

/// Fails if the tab is left to the person instead.
pub async fn close(call: &Call) -> Result<TabId> {
    let (tab, is_persons_wish) = (call.chosen_tab()?, call.is_persons_call());
    let found = call.browser().call(api::tab(tab.id)).await.unwrap_or_default();
    if is_persons_wish || leaving::persons_claim(&call.engine, &tab, &found).await.is_none() {
        if !tab.holding.created {
            let reason = format!("tab {} is the person's own, and closing it may lose their work", tab.id);
            call.tab().await?;
            approval::approve(call, vec![Concern { risk: Risk::ClosePersonsTab, reason }]).await?;
        }
        departing::wait_for_saves(call, &tab).await;
        // A tab that is stuck, or holds a dialog, must still close.
        if tab.obstruction().is_none() {
            departing::ask_to_leave(&tab, Departure::Close).await?;
        }
    }
    call.will_write();
    let (engine, session, closing) = (call.engine.clone(), call.session.clone(), tab.clone());
    let parting = if is_persons_wish { Parting::CloseAnyway } else { Parting::Close };
    let kept = call
        .browser()
        .finish(async move { ownership::let_go(&engine, &session, &closing, parting).await })
        .await?;
    call.leave_tab();
    if let Some(next) = call.session.current().or(call.engine.tabs_of(&call.session).last().map(|tab| tab.id))
    {
        call.switch_to(next)?;
        report::catch_up(call).await;
    }
    match kept {
        None => Ok(tab.id),
        Some(_) => Err(Code::TabLeftToPerson.error(format!(
            "Tab {} stays open, and is no longer in this session. Go on without it.",
            tab.id
        ))),
    }
}

pub async fn show(call: &Call) -> Result<()> {
    showing::bring_to_front(call, &call.chosen_tab()?).await
}

/// The session's or, with `of_person`, all. Those at origins that the policy bars come without their title and address.
pub async fn list(call: &Call, of_person: bool) -> Result<Vec<ListedTab>> {
    let (mut tabs, origins) =
        (listing::list(&call.engine, &call.session, of_person).await?, call.rules().origins);
    for tab in tabs.iter_mut().filter(|tab| origins.check(tab.url.as_deref().unwrap_or_default()).is_err()) {
        tab.claimable = false;
        if origins.restricts() {
            (tab.url, tab.title) = (None, None);
        }
    }
    tabs.iter_mut().for_each(|tab| hide_unless_allowed(call, tab));
    Ok(tabs)
}

/// Of the person's other tabs, an agent learns only the host.
fn hide_unless_allowed(call: &Call, tab: &mut ListedTab) {
    let (sites, Some(url)) = (&call.session.sites, tab.url.clone()) else { return };
    let is_shown = match sites.standing(&url) {
        Standing::Open => {
            site_of(&url).is_some()
                || sites.oversight() < policy::sites::Oversight::Sites
                || url == "about:blank"
        }
        Standing::Unasked(_) if tab.session_id.is_none() => false,
        _ => sites.admit_reading(&url, false).is_ok(),
    };
    if !is_shown {
        let is_blocked = sites.standing(&url) == Standing::Blocked;
        tab.claimable &= !is_blocked;
        (tab.url, tab.title, tab.host) = (None, None, site_of(&url).filter(|_| !is_blocked));
    }
}

/// The one that the person has in front.
pub async fn active(call: &Call) -> Result<Option<TabId>> {
    let window = call.browser().call(api::last_focused_normal_window()).await?;
    Ok(call.browser().call(api::active_tabs(Some(window.id))).await?.first().map(|tab| tab.id))
}

pub async fn describe(call: &Call, id: TabId) -> Result<ListedTab> {
    let found = list(call, true).await?.into_iter().find(|tab| tab.id == id);
    found.ok_or_else(|| Code::TabClosed.error(format!("There is no tab {id}. List the tabs.")))
}
