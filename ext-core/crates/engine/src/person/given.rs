//! A tab that the person gives to an agent. That allows its site for the task.

use std::rc::Rc;

use chrome::api;
use policy::sites::{Access, is_within, site_of};
use wire::{Code, Result, TabId};

use crate::call::gate::Call;
use crate::session::ownership;
use crate::state::engine::Engine;
use crate::state::session::Session;

/// With no session it goes to the one that worked last, or else to the next that begins.
pub async fn give(engine: &Rc<Engine>, id: TabId, session: Option<Rc<Session>>) -> Result<()> {
    let found = engine.browser().call(api::tab(id)).await?;
    let site = site_of(found.address())
        .ok_or_else(|| Code::InvalidRequest.error("Agents work only in web pages."))?;
    if engine.settings().blocked.iter().any(|blocked| is_within(&site, blocked)) {
        return Err(Code::UrlPolicyBlocked
            .error(format!("You have blocked {site}. Change that in the settings first.")));
    }
    if engine.tab(id).is_some() {
        return Err(Code::TabNotOwned.error("An agent has this tab already."));
    }
    let agents = engine.sessions().into_iter().filter(|it| !it.state.borrow().connection.is_empty());
    let Some(session) =
        session.or_else(|| agents.max_by(|one, other| one.used_at.get().total_cmp(&other.used_at.get())))
    else {
        engine.given.set(Some(id));
        return Ok(());
    };
    session.sites.visits.borrow_mut().granted.sites.insert(site.clone(), Access::Full);
    ownership::claim(engine, &session, &found).await?;
    session.state.borrow_mut().current.get_or_insert(id);
    session.notices.add(format!("The person has given you their tab {id}, on {site}."));
    engine.save();
    Ok(())
}

/// It becomes the current tab only for an operation that would not navigate it away.
pub async fn take_waiting(call: &Call, may_be_current: bool) {
    let Some(id) = call.engine.given.get().filter(|_| !call.is_persons_call()) else { return };
    call.engine.given.take();
    let before = call.session.current();
    // The tab may have closed since.
    if give(&call.engine, id, Some(call.session.clone())).await.is_ok() && !may_be_current {
        call.session.state.borrow_mut().current = before;
    }
}
