//! Sets what a session's tabs emulate.

use futures::future::{join_all, try_join_all};
use policy::risk::Risk;
use policy::{Tier, origin_of};
use tab::attachment::emulation;
use tab::attachment::environment::merged;
use tab::network::egress::{self, Gift};
use wire::diagnostics::Environment;
use wire::text::quote;
use wire::{FreeForm, Result};

use crate::call::approval;
use crate::call::gate::Call;
use crate::session::emulated;
use crate::state::question::Concern;
use crate::state::session::Session;

const REMEMBERED_SITES: usize = 100;

/// Changes the environment of all of the session's tabs, or of none.
pub async fn configure(call: &Call, given: &Environment) -> Result<()> {
    let present = || call.session.state.borrow().environment.clone();
    merged(&present(), given)?;
    if let Some(scripts) = given.init_scripts.as_ref().filter(|scripts| !scripts.is_empty()) {
        call.rules().permit("initScripts", Tier::Script)?;
        let code = scripts.join("\n");
        let reason = format!(
            "initScripts of {} characters would run in every page of this session: {}",
            code.chars().count(),
            quote(&code, 400)
        );
        // A grant for one origin must not cover it.
        approval::approve_on(call, "every site".into(), vec![Concern { risk: Risk::Script, reason }]).await?;
    }
    let before = present();
    let after = merged(&before, given)?;
    let (tabs, current) = (call.engine.tabs_of(&call.session), call.session.current());
    for tab in &tabs {
        call.switch_to(tab.id)?;
        let attached = call.tab().await.and_then(|tab| tab.obstruction().map_or(Ok(()), Err));
        current.into_iter().for_each(|id| drop(call.switch_to(id)));
        attached.map_err(|error| error.with("tabId", tab.id))?;
    }
    if after.init_scripts.is_some() {
        try_join_all(tabs.iter().map(|tab| egress::brace_for(tab, Gift::Content))).await?;
    }
    let set = async |environment: &Environment| {
        call.session.state.borrow_mut().environment = environment.clone();
        call.engine.save();
        let tabs = call.engine.tabs_of(&call.session);
        let changes = tabs.iter().flat_map(|tab| emulation::change_environment(tab, environment));
        let (changed, addressed) =
            futures::join!(join_all(changes.collect::<Vec<_>>()), address_headers(call));
        changed.into_iter().find_map(Result::err).or(addressed.err())
    };
    match set(&after).await {
        Some(error) => {
            set(&before).await;
            Err(error)
        }
        None => Ok(()),
    }
}

/// To be called before the agent itself goes to a URL, or takes a tab that shows it.
pub async fn note_opened(call: &Call, url: &str) -> Result<()> {
    let origin = origin_of(url);
    {
        let opened = &mut call.session.state.borrow_mut().opened;
        if !origin.starts_with("http") || opened.contains(&origin) {
            return Ok(());
        }
        opened.push(origin);
        opened.drain(..opened.len().saturating_sub(REMEMBERED_SITES));
    }
    call.engine.save();
    let has_headers = call.session.state.borrow().environment.headers.is_some();
    if has_headers { address_headers(call).await } else { Ok(()) }
}

pub async fn address_headers(call: &Call) -> Result<()> {
    let wanted = emulated::addressed(&call.session, &call.session.state.borrow().environment);
    for tab in call.engine.tabs_of(&call.session) {
        call.engine.fence().headers.set(tab.id, wanted.clone());
    }
    emulated::apply_headers(&call.engine).await
}

/// As replies show it. `None` if nothing is emulated.
pub fn shown(session: &Session) -> Option<FreeForm> {
    let environment = &session.state.borrow().environment;
    (*environment != Environment::default()).then(|| tab::attachment::environment::shown(environment))
}
