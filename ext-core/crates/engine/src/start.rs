//! The start of a worker, which takes over what an earlier one left.

use std::rc::Rc;

use chrome::storage::{self, Stored};
use chrome::{api, cdp};
use tab::Tab;
use tab::attachment::attach;
use tab::network::egress;
use wire::Result;
use wire::times::sessions::STOP_LOADING_MS;

use crate::person::{attention, control, permissions, presence};
use crate::session::{housekeeping, ownership, profile};
use crate::state::engine::{Engine, SAVED, Saved};

pub async fn start(engine: &Rc<Engine>) -> Result<()> {
    let browser = engine.browser();
    browser.fire(storage::keep_from_pages());
    futures::try_join!(
        profile::load(engine),
        presence::learn_foreground(engine),
        control::load_stop(engine),
        permissions::load(engine),
        engine.activity.restore(),
        engine.surroundings.vault.restore(browser)
    )?;
    restore(engine).await?;
    for tab in engine.all_tabs() {
        egress::restore_seal(&tab).await?;
    }
    take_over_restored_tabs(engine).await;
    attention::show(engine);
    browser.spawn(housekeeping::keep_house(engine.clone()));
    Ok(())
}

async fn restore(engine: &Rc<Engine>) -> Result<()> {
    let stored = SAVED.read::<Saved>(engine.browser()).await?;
    let spent = match &stored {
        Stored::Read(saved) => saved.refs_reserved,
        Stored::Unreadable(record) => record["refsReserved"].as_u64().unwrap_or(0),
        Stored::Absent => 0,
    };
    engine.surroundings.refs.set(spent);
    engine.refs_reserved.set(spent);
    // The tabs of a record that cannot be read stay open, as the person's.
    let Stored::Read(mut saved) = stored else { return Ok(()) };
    for (id, state) in saved.sessions {
        engine.add_session(&id, state, saved.visits.remove(&id).unwrap_or_default())?;
    }
    for (id, holding) in saved.tabs {
        let share = saved.shares.remove(&id).unwrap_or_default();
        if let Some(session) = engine.session(&holding.session)
            && engine.browser().call(api::tab(id)).await.is_ok()
        {
            ownership::take_in(engine, &session, id, holding, share);
        }
    }
    for tab in engine.all_tabs() {
        presence::set_place(&tab, engine.foreground.borrow().place_of(tab.id));
        ownership::check_group(engine, tab);
    }
    engine.sessions_changed();
    Ok(())
}

/// An attachment outlives the worker that made it, with requests paused and frames unknown.
async fn take_over_restored_tabs(engine: &Engine) {
    let with_origins =
        |tab: Rc<Tab>| Some((engine.session(&tab.holding.session)?.rules.origins.clone(), tab));
    let tabs: Vec<_> = engine.all_tabs().into_iter().filter_map(with_origins).collect();
    let guarded = || tabs.iter().filter(|(origins, _)| origins.restricts());
    guarded().for_each(|(origins, tab)| engine.fence().set(tab.id, origins, tab.is_agents_alone()));
    if guarded().next().is_some() {
        // Attaching applies it again, and reports the failure.
        engine.fence().apply().await.unwrap_or_default();
    }
    // Detaching would let a paused navigation or a held request go on, unjudged.
    let paused = tabs.iter().filter(|(origins, tab)| {
        std::mem::take(&mut tab.share.borrow_mut().holds_request) || origins.restricts()
    });
    let stopping = paused.map(|(_, tab)| tab.command(None, cdp::page::stop_loading()));
    engine.browser().within(STOP_LOADING_MS, futures::future::join_all(stopping)).await;
    for (origins, tab) in tabs {
        engine.browser().fire(api::detach_debugger(tab.id));
        attach::guard_again(&tab, origins);
    }
}
