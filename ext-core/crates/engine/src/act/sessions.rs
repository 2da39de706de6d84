//! Naming and ending a session.

use std::rc::Rc;

use chrome::{Task, api};
use policy::Rules;
use wire::choices::KeepStatus;
use wire::diagnostics::Environment;
use wire::frames::{HostRequest, Profile};
use wire::text::quote;
use wire::{Code, Result, TabId};

use crate::call::gate::Call;
use crate::session::{emulated, ownership, profile};
use crate::state::session::Session;

pub async fn name(call: &Call, name: &str) {
    call.session.state.borrow_mut().name = Some(name.trim().to_owned()).filter(|name| !name.is_empty());
    call.engine.save();
    let _grouping = call.session.grouping.lock().await;
    let group = call.session.state.borrow().group;
    if let Some(group) = group {
        // The group is gone if its last tab is; the next one takes the name.
        let _ = call.browser().call(api::label_group(group, &call.session.group_title(), None)).await;
    }
}

/// Says whether there is such a window for the session's new tabs.
pub async fn choose_window(call: &Call, id: i64) -> bool {
    let is_normal = call.browser().call(api::window(id)).await.is_ok_and(|window| window.r#type == "normal");
    call.session.state.borrow_mut().window = Some(id).filter(|_| is_normal);
    is_normal
}

pub async fn label_profile(call: &Call, label: &str) -> Result<()> {
    profile::set_label(&call.engine, label).await
}

/// Refuses a caller that may not end that session. The session's own rules do not matter here.
pub fn permit_ending(call: &Call, session: &Session) -> Result<()> {
    let caller = &call.responder().client.caller;
    Rules::new(&caller.policy)?.permit("Ending another's session", session.tier_to_end(caller))
}

/// Each tab, with how it was kept if it was not closed.
pub type Fates = Vec<(TabId, Result<Option<KeepStatus>>)>;

/// The work of ending a session, for the caller to await. No operation can, as it ends with its session.
/// The kept tabs stay under `environment`.
pub fn end(
    call: &Call,
    session: Rc<Session>,
    keep: Vec<(TabId, KeepStatus)>,
    environment: Option<Environment>,
) -> Result<Task<'static, Fates>> {
    permit_ending(call, &session)?;
    // A mistyped id must not cost the tab that was meant.
    keep.iter().try_for_each(|(id, _)| call.own_tab(*id).map(drop))?;
    let (engine, responder) = (call.engine.clone(), call.responder());
    Ok(Box::pin(async move {
        let status = |id| keep.iter().find(|(kept, _)| *kept == id).map(|(_, status)| *status);
        let mut fates = ownership::end_session(&engine, &session, status).await;
        for (id, fate) in fates.iter_mut().filter(|(_, fate)| matches!(fate, Ok(Some(_)))) {
            if let Some(environment) = &environment
                && let Err(error) = emulated::leave_emulated(&engine, *id, &session, environment).await
            {
                *fate = Err(error);
            }
        }
        // Artifacts expire by themselves too.
        let _ = responder.ask(HostRequest::EraseArtifacts { session: session.id.clone() }).await;
        fates
    }))
}

/// Fails if `asked` is the id or the label of another.
pub fn own_profile(call: &Call, asked: Option<&str>) -> Result<Profile> {
    let profile = call.engine.profile();
    let is_own = |asked: &str| {
        asked == profile.profile_id
            || profile
                .profile_label
                .as_ref()
                .is_some_and(|label| label.to_lowercase() == asked.to_lowercase())
    };
    let Some(other) = asked.map(str::trim).filter(|asked| !is_own(asked)) else { return Ok(profile) };
    let (own, other) = (profile.profile_id, quote(other, 60));
    Err(Code::InvalidRequest
        .error(format!("This session lives in profile {own}. Use another sessionId for {other}.")))
}
