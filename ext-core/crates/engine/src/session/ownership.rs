//! How tabs join and leave a session, and its tab group.

use std::rc::Rc;

use chrome::api::{self, NO_GROUP, TabInfo};
use chrome::hooks::HookCommand;
use chrome::presence::Place;
use futures::future::join_all;
use tab::attachment::{attach, emulation};
use tab::network::{egress, interception};
use tab::state::holding::{Holding, StandIn};
use tab::state::share::Share;
use tab::{Tab, hooks};
use wire::choices::KeepStatus;
use wire::{Code, Result, TabId};

use crate::person::{attention, leaving, presence};
use crate::session::{emulated, saves};
use crate::state::engine::Engine;
use crate::state::session::Session;

const MAX_TABS: usize = 50;
const DELIVERABLES: &str = "tabwright deliverables";

/// How a tab leaves its session.
#[derive(Clone, Copy)]
pub enum Parting {
    Keep(KeepStatus),
    /// Unless it has become the person's.
    Close,
    /// At the wish of the person or of its own page, or before anyone has seen it.
    CloseAnyway,
}

pub fn make_room(engine: &Engine, session: &Session) -> Result<()> {
    match engine.tabs_of(session).len() < MAX_TABS {
        true => Ok(()),
        false => {
            Err(Code::LimitExceeded.error(format!("A session holds at most {MAX_TABS} tabs. Close one.")))
        }
    }
}

pub async fn open_tab(engine: &Rc<Engine>, session: &Rc<Session>, holding: Holding) -> Result<Rc<Tab>> {
    make_room(engine, session)?;
    let windows = engine.browser().call(api::normal_windows()).await?;
    let usable = windows.iter().filter(|window| !window.incognito).map(|window| window.id).collect();
    let chosen = session.state.borrow().window.filter(|id| windows.iter().any(|window| window.id == *id));
    let window = chosen.or_else(|| engine.foreground.borrow().latest_of(usable));
    let opened = match window {
        Some(window) => Some(engine.browser().call(api::open_blank_tab(window)).await?),
        None => {
            let window = engine.browser().call(api::open_blank_window()).await?;
            engine.foreground.borrow_mut().note_agents_window(window.id);
            window.tabs.into_iter().next()
        }
    };
    let id =
        opened.ok_or_else(|| Code::BrowserOperationFailed.error("Chromium opened no tab. Call again."))?.id;
    if session.ended.get() {
        engine.browser().fire(api::remove_tab(id));
        return Err(Code::Cancelled.error("The session ended."));
    }
    Ok(hold(engine, session, id, holding, Share::default(), true))
}

/// Takes one of the person's tabs, unless a session has come by it meanwhile.
pub async fn claim(engine: &Rc<Engine>, session: &Rc<Session>, found: &TabInfo) -> Result<()> {
    let id = found.id;
    make_room(engine, session)?;
    if engine.tab(id).is_none() {
        let holding = Holding { created: false, ..Holding::created_in(&session.id) };
        // Grouping would unpin a tab, or pull it out of a group of the person's own.
        let is_loose = found.group_id == NO_GROUP && !found.pinned;
        // It may have been left under an earlier session's environment.
        engine.browser().fire(api::detach_debugger(id));
        let share = Share { was_kept_loaded: found.auto_discardable == Some(false), ..Share::default() };
        let tab = hold(engine, session, id, holding, share, is_loose);
        if !found.is_unloaded() {
            let own = engine.clone();
            // No step may come first, as its input would be taken for the person's.
            let turn = tab.turn().await;
            let looking = async move {
                presence::look_for_drafts(&own, &tab).await;
                drop(turn);
                Ok(())
            };
            engine.browser().finish(looking).await?;
        }
    }
    Ok(())
}

pub fn hold(
    engine: &Rc<Engine>,
    session: &Rc<Session>,
    id: TabId,
    holding: Holding,
    share: Share,
    group: bool,
) -> Rc<Tab> {
    let tab = take_in(engine, session, id, holding, share);
    keep_loaded(&tab, true);
    presence::update_places(engine);
    engine.save();
    if group {
        let (engine, session) = (engine.clone(), session.clone());
        // A tab works as well outside its group, as in a pop-up window, which can have none.
        engine
            .browser()
            .clone()
            .spawn(async move { join_group(&engine, &session, id).await.unwrap_or_default() });
    }
    tab
}

async fn join_group(engine: &Engine, session: &Session, id: TabId) -> Result<()> {
    let _grouping = session.grouping.lock().await;
    let known = session.state.borrow().group;
    let group =
        put_in_group(engine, id, known, &session.group_title(), attention::colour_of(session)).await?;
    session.state.borrow_mut().group = Some(group);
    engine.tab(id).inspect(|tab| tab.share.borrow_mut().group = Some(group));
    engine.save();
    Ok(())
}

/// A tab that the person takes out of its session's group is theirs again.
pub fn check_group(engine: &Rc<Engine>, tab: Rc<Tab>) {
    let (engine, Some(session)) = (engine.clone(), engine.session(&tab.holding.session)) else { return };
    engine.browser().clone().spawn(async move {
        let found = {
            let _grouping = session.grouping.lock().await;
            engine.browser().call(api::tab(tab.id)).await
        };
        let group = tab.share.borrow().group;
        if !tab.is_gone() && group.zip(found.ok()).is_some_and(|(group, found)| found.group_id != group) {
            let id = tab.id;
            session.notices.add(format!("The person took tab {id} out of the group, so it is theirs again."));
            // Nothing is left to do if it has closed meanwhile.
            let _ = let_go(&engine, &session, &tab, Parting::Keep(KeepStatus::Handoff)).await;
        }
    });
}

/// Joins `known` if that is in the tab's window. A tab is never moved to another.
async fn put_in_group(
    engine: &Engine,
    id: TabId,
    known: Option<i64>,
    title: &str,
    color: &str,
) -> Result<i64> {
    let window = engine.browser().call(api::tab(id)).await?.window_id;
    let groups = engine.browser().call(api::groups(window, None)).await?;
    if let Some(group) = known.filter(|known| groups.iter().any(|it| it.id == *known)) {
        return engine.browser().call(api::join_group(id, group)).await.map(|()| group);
    }
    let group = engine.browser().call(api::start_group(id, window)).await?;
    engine.browser().call(api::label_group(group, title, Some(color))).await.map(|()| group)
}

/// Ends the session's hold on a tab. Returns how it was kept, if it was not closed.
pub async fn let_go(
    engine: &Engine,
    session: &Session,
    tab: &Tab,
    parting: Parting,
) -> Result<Option<KeepStatus>> {
    forget_tab(engine, tab.id);
    let _grouping = session.grouping.lock().await;
    let wish = if let Parting::Keep(status) = parting { Some(status) } else { None };
    let Ok(found) = engine.browser().call(api::tab(tab.id)).await else { return Ok(wish) };
    let claim =
        if let Parting::Close = parting { leaving::persons_claim(engine, tab, &found).await } else { None };
    if let Some(why) = claim {
        session.notices.add(format!("Tab {} was not closed, as {why}. It is left to the person.", tab.id));
    }
    let (group, joined) = (session.state.borrow().group, tab.share.borrow().group);
    let keep = wish.or(claim.map(|_| KeepStatus::Handoff));
    // Chromium saves a group whose last tab closes, and the saved groups pile up.
    let is_ours =
        [group, joined].contains(&Some(found.group_id)) || (tab.holding.created && joined.is_none());
    if found.group_id != NO_GROUP && is_ours {
        engine.browser().call(api::leave_group(tab.id)).await?;
    }
    let Some(status) = keep else {
        egress::fence_unwatched(tab).await?;
        return attach::close(tab).await.map(|()| None);
    };
    interception::lift_fence(tab);
    emulation::end_emulation(tab).await;
    attach::detach(tab);
    presence::set_place(tab, Place::Free);
    keep_loaded(tab, false);
    if status == KeepStatus::Deliverable {
        // It is handed over all the same in a browser that has no groups, as Vivaldi has none.
        let groups = engine.browser().call(api::groups(found.window_id, Some(DELIVERABLES))).await;
        let known = groups.unwrap_or_default().first().map(|group| group.id);
        let _ = put_in_group(engine, tab.id, known, DELIVERABLES, "blue").await;
    }
    Ok(keep)
}

/// Calls that wait on the tab fail. Its opener becomes current in its place.
pub fn forget_tab(engine: &Engine, id: TabId) -> Option<Rc<Tab>> {
    let tab = engine.tabs.borrow_mut().remove(&id)?;
    tab.mark_gone();
    interception::lift_fence_later(&tab);
    if let Some(session) = engine.session(&tab.holding.session).filter(|it| it.current() == Some(id)) {
        let opener = tab.holding.opener.and_then(|opener| engine.tab(opener));
        session.state.borrow_mut().current =
            opener.filter(|it| it.holding.session == session.id).map(|opener| opener.id);
    }
    let opener = tab.holding.opener.and_then(|id| engine.tab(id));
    if let (Some(opener), Some(StandIn { frame, handle })) = (opener, tab.holding.stand_in.clone()) {
        hooks::tell_later(&opener, frame, HookCommand::Closed { handle });
    }
    engine.save();
    Some(tab)
}

/// Closes the tabs that the session opened and does not keep, unless they have become the person's, and
/// releases the rest. Returns each tab with what became of it.
pub async fn end_session(
    engine: &Rc<Engine>,
    session: &Session,
    keep: impl Fn(TabId) -> Option<KeepStatus>,
) -> Vec<(TabId, Result<Option<KeepStatus>>)> {
    saves::wait_for_all(engine, session).await;
    if session.ended.replace(true) {
        return Vec::new();
    }
    engine.sessions.borrow_mut().remove(&session.id);
    engine.changed.ring();
    let tabs = engine.tabs_of(session);
    let fates =
        join_all(
            tabs.iter().map(|tab| {
                let fate = keep(tab.id).or((!tab.holding.created).then_some(KeepStatus::Handoff));
                async move {
                    (tab.id, let_go(engine, session, tab, fate.map_or(Parting::Close, Parting::Keep)).await)
                }
            }),
        )
        .await;
    engine.sessions_changed();
    fates
}

/// Ends a session that nobody finalized.
pub fn abandon(engine: &Rc<Engine>, session: Rc<Session>) {
    let engine = engine.clone();
    engine.browser().clone().spawn(async move { drop(end_session(&engine, &session, |_| None).await) });
}

/// The tab has its session's environment from its next attachment on.
pub(crate) fn take_in(
    engine: &Engine,
    session: &Session,
    id: TabId,
    holding: Holding,
    share: Share,
) -> Rc<Tab> {
    let tab = Tab::new(&engine.surroundings, id, holding, share, session.sites.clone());
    let environment = session.state.borrow().environment.clone();
    // A claimed tab may have been left with an earlier session's.
    if environment.headers.is_some() || !tab.holding.created {
        engine.fence().headers.set(id, emulated::addressed(session, &environment));
    }
    emulation::pass_on(&tab, environment);
    egress::seal_from_start(&tab, tab.holding.opener.and_then(|id| engine.tab(id)).as_deref());
    engine.tabs.borrow_mut().insert(id, tab.clone());
    tab
}

/// Memory Saver leaves a session's tabs alone.
fn keep_loaded(tab: &Tab, is_kept: bool) {
    if !tab.share.borrow().was_kept_loaded {
        tab.browser().fire(api::keep_tab_loaded(tab.id, is_kept));
    }
}
