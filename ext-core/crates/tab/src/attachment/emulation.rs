//! A tab's environment. Chromium forgets it on detaching, so each attachment sets it up.

use std::rc::Rc;

use chrome::{Task, cdp};
use futures::future::join_all;
use futures::{FutureExt, TryFutureExt};
use wire::diagnostics::Environment;
use wire::times::tabs::UNDO_EMULATION_MS;
use wire::{Error, Result};

use crate::attachment::environment;
use crate::network::fence::Fence;
use crate::network::header_rules::Addressed;
use crate::tab::Tab;

/// For a tab that has joined a session. It holds from the next attachment on.
pub fn pass_on(tab: &Tab, environment: Environment) {
    tab.emulated.borrow_mut().environment = environment;
}

/// What a CDP session that has just begun needs.
pub(crate) fn set_up_environment(tab: &Tab, session: Option<&str>) -> Vec<Task<'static, Result<()>>> {
    let emulated = &tab.emulated;
    let live = if session.is_some() { tab.sessions() } else { Vec::new() };
    emulated.borrow_mut().scripts.retain(|(other, _)| live.contains(other));
    let environment = emulated.borrow().environment.clone();
    let mut tasks = emulate(tab, session, &Environment::default(), &environment);
    let fence = session.is_none().then(|| tab.fence().clone());
    let address = |fence: Rc<Fence>| async move { fence.headers.apply().await };
    tasks.extend(fence.map(|fence| tab.browser().finish(address(fence))));
    tasks
}

pub fn drop_headers(tab: &Tab) {
    if tab.emulated.borrow().environment.headers.is_some() {
        let fence = tab.fence().clone();
        fence.headers.set(tab.id, Addressed::default());
        tab.browser().spawn(async move { fence.headers.apply().await.unwrap_or_default() });
    }
}

/// A worker has a network of its own, and nothing else to emulate.
pub(crate) fn set_up_worker(tab: &Tab, session: &str) {
    let environment = tab.emulated.borrow().environment.clone();
    emulate_network(tab, Some(session), &Environment::default(), &environment);
}

/// Detaching undoes the rest.
pub async fn end_emulation(tab: &Tab) {
    if tab.is_emulated() {
        tab.browser()
            .within(UNDO_EMULATION_MS, join_all(change_environment(tab, &Environment::default())))
            .await;
        tab.fence().headers.apply().await.unwrap_or_default();
    }
}

/// A frame may go at any moment, so only the top frame's failures count.
pub fn change_environment(tab: &Tab, after: &Environment) -> Vec<Task<'static, Result<()>>> {
    let before = std::mem::replace(&mut tab.emulated.borrow_mut().environment, after.clone());
    tab.workers().iter().for_each(|worker| emulate_network(tab, worker.as_deref(), &before, after));
    let in_session = |session: Option<String>| {
        let is_top = session.is_none();
        let judge = move |outcome: Result<()>| if is_top { outcome } else { Ok(()) };
        emulate(tab, session.as_deref(), &before, after)
            .into_iter()
            .map(move |it| it.map(judge).boxed_local())
    };
    tab.sessions().into_iter().flat_map(in_session).collect()
}

fn emulate_network(tab: &Tab, session: Option<&str>, before: &Environment, after: &Environment) {
    environment::network_command(before, after).into_iter().for_each(|command| tab.fire(session, command));
}

fn emulate(
    tab: &Tab,
    session: Option<&str>,
    before: &Environment,
    after: &Environment,
) -> Vec<Task<'static, Result<()>>> {
    let named = |setting: &'static str| {
        move |error: Error| error.code.error(format!("{setting} could not be set: {}", error.message))
    };
    let send = |(setting, command)| tab.command(session, command).map_err(named(setting)).boxed_local();
    let mut tasks: Vec<_> =
        environment::commands(before, after, session.is_none()).into_iter().map(send).collect();
    if (before.geolocation, &before.init_scripts) == (after.geolocation, &after.init_scripts) {
        return tasks;
    }
    for (_, identifier) in
        tab.emulated.borrow_mut().scripts.extract_if(.., |(other, _)| other.as_deref() == session)
    {
        tab.fire(session, cdp::page::remove_script(&identifier));
    }
    let has_lost_position = before.geolocation.is_some() && after.geolocation.is_none();
    let undoing = has_lost_position.then(|| cdp::page::add_script(&environment::position_script(None), true));
    for script in undoing.into_iter().chain(environment::scripts(after)) {
        let (emulated, own) = (tab.emulated.clone(), session.map(str::to_owned));
        let remember = move |identifier| emulated.borrow_mut().scripts.push((own, identifier));
        tasks.push(tab.command(session, script).map_ok(remember).map_err(named("initScripts")).boxed_local());
    }
    tasks
}
