//! Where a session's extra headers may go, and tabs that stay emulated after their session.

use std::rc::Rc;

use chrome::api;
use chrome::cdp::{self, Command};
use futures::future::try_join_all;
use policy::expressions_of;
use tab::attachment::environment;
use tab::network::header_rules::Addressed;
use wire::diagnostics::Environment;
use wire::{Error, FreeForm, Result, TabId};

use crate::state::engine::Engine;
use crate::state::session::Session;

pub fn addressed(session: &Session, environment: &Environment) -> Addressed {
    let Some(headers) = &environment.headers else { return Addressed::default() };
    let text = |(name, value): (&String, &FreeForm)| Some((name.clone(), value.as_str()?.to_owned()));
    let mut origins = session.state.borrow().opened.clone();
    // A site may send its visitors on to its own https.
    let secure = |origin: &String| Some(format!("https://{}", origin.strip_prefix("http://")?));
    origins.extend(origins.iter().filter_map(secure).collect::<Vec<_>>());
    Addressed {
        headers: headers.iter().filter_map(text).collect(),
        origins,
        expressions: expressions_of(environment.header_origins.as_deref().unwrap_or_default())
            .unwrap_or_default(),
    }
}

pub async fn apply_headers(engine: &Engine) -> Result<()> {
    let fence = engine.fence().clone();
    let named = |error: Error| error.code.error(format!("headers could not be set: {}", error.message));
    engine.browser().finish(async move { fence.headers.apply().await }).await.map_err(named)
}

/// A tab that was left emulated has lost its debugger.
pub fn end_left_headers(engine: &Rc<Engine>, tab: TabId) {
    engine.fence().headers.set(tab, Addressed::default());
    let engine = engine.clone();
    engine.browser().clone().spawn(async move { apply_headers(&engine).await.unwrap_or_default() });
}

/// Ends what `leave_emulated` began. Detaching does nothing to another debugger's attachment.
pub async fn end_left_emulation(engine: &Engine) {
    engine.fence().headers.clear_all_but(|id| engine.tab(id).is_some()).await.unwrap_or_default();
    let targets = engine.browser().call(api::debug_targets()).await.unwrap_or_default();
    let left = targets
        .iter()
        .filter(|it| it.attached)
        .filter_map(|it| it.tab_id)
        .filter(|id| engine.tab(*id).is_none());
    left.for_each(|id| engine.browser().fire(api::detach_debugger(id)));
}

/// For a tab that was let go: an attachment that does nothing but emulate, until the tab is closed or
/// claimed, or the person stops it.
pub async fn leave_emulated(
    engine: &Engine,
    id: TabId,
    session: &Session,
    environment: &Environment,
) -> Result<()> {
    engine.browser().call(api::attach_debugger(id)).await?;
    engine.fence().headers.set(id, addressed(session, environment));
    apply_headers(engine).await?;
    let enabling = [cdp::page::enable(), cdp::network::enable()];
    let commands = environment::commands(&Environment::default(), environment, true)
        .into_iter()
        .map(|(_, command)| command);
    let scripts = environment::scripts(environment).map(Command::unanswered);
    let send = |command: Command| engine.browser().call(command.to(id, None));
    try_join_all(enabling.into_iter().chain(commands).chain(scripts).map(send)).await.map(drop)
}
