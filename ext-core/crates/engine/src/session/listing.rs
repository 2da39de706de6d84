//! The browser's tabs, as a session or the popup is shown them.

use chrome::api::{self, TabInfo};
use serde::Serialize;
use ts_rs::TS;
use wire::text::clip;
use wire::{Result, TabId, redact};

use crate::state::engine::Engine;
use crate::state::session::Session;

#[derive(Debug, Clone, Serialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct ListedTab {
    pub id: TabId,
    /// Left out, as the address is, where origin rules bar the tab.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub title: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub url: Option<String>,
    /// In place of those, where the person has not allowed its site.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub host: Option<String>,
    pub active: bool,
    pub window_id: i64,
    pub controlled: bool,
    pub claimable: bool,
    /// Only of the session's own, as another's id is the key to it.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub session_id: Option<String>,
}

/// The session's or, with `of_person`, all.
pub(crate) async fn list(engine: &Engine, session: &Session, of_person: bool) -> Result<Vec<ListedTab>> {
    let describe = |found: TabInfo| {
        let held = engine.tab(found.id);
        let is_own = held.as_ref().is_some_and(|tab| tab.holding.session == session.id);
        (is_own || of_person).then(|| ListedTab {
            id: found.id,
            // A page with no title has its address for one.
            title: Some(clip(&redact::url(&found.title), 100).into()),
            url: Some(clip(&redact::url(found.address()), 300).into()),
            host: None,
            active: found.active,
            window_id: found.window_id,
            controlled: held.is_some(),
            claimable: held.is_none() || is_own,
            session_id: is_own.then(|| session.id.clone()),
        })
    };
    Ok(engine.browser().call(api::all_tabs()).await?.into_iter().filter_map(describe).collect())
}
