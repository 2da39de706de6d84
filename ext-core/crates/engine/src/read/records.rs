//! What the browser has kept: downloads, and the history.

use chrome::api;
use policy::sites::{Exposure, Standing};
use wire::happenings::Download;
use wire::{Code, Result};

use crate::call::gate::Call;
use crate::session::downloads;

pub use chrome::api::Visit;

/// The session's, the oldest first.
pub async fn downloads(call: &Call) -> Result<Vec<Download>> {
    downloads::of(&call.engine, &call.session).await
}

pub fn forget_downloads(call: &Call) {
    call.session.downloads.take();
}

/// Without the visits to origins that the policy bars.
pub async fn history(call: &Call, text: &str, from_ms: i64, to_ms: Option<i64>) -> Result<Vec<Visit>> {
    if !call.browser().call(api::may_search_history()).await? {
        return Err(Code::PermissionDenied.error(
            "The person has not let agents search their history. They can allow it in tabwright's popup.",
        ));
    }
    let (mut visits, origins) =
        (call.browser().call(api::search_history(text, from_ms, to_ms)).await?, call.rules().origins);
    visits.retain(|visit| {
        origins.check(&visit.url).is_ok() && call.session.sites.standing(&visit.url) != Standing::Blocked
    });
    call.session.sites.expose(Exposure::Read);
    Ok(visits)
}
