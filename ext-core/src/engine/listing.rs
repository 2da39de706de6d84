//! The browser's tabs, as a session or the popup is shown them.

use serde_json::{Value, json};
use wire::text::clip;
use wire::{Result, redact};

use super::{Cx, Engine, Session};

impl Cx {
    /// Tabs at origins that the policy bars are listed without their title and address.
    pub async fn list_tabs(&self, of_person: bool) -> Result<Vec<Value>> {
        let mut tabs = self.engine.list_tabs(&self.session, of_person).await?;
        let origins = self.rules().origins;
        for tab in &mut tabs {
            let is_barred = origins.check(tab["url"].as_str().unwrap_or_default()).is_err();
            let Value::Object(fields) = tab else { continue };
            if is_barred {
                fields.insert("claimable".into(), false.into());
            }
            if is_barred && origins.restricts() {
                fields.retain(|key, _| key != "url" && key != "title");
            }
        }
        Ok(tabs)
    }
}

impl Engine {
    pub(super) async fn list_tabs(&self, session: &Session, of_person: bool) -> Result<Vec<Value>> {
        let all = self.browser.api("tabs.query", json!([{}])).await?;
        let describe = |found: &Value| {
            let held = self.tab(found["id"].as_i64()?);
            let is_own = held.as_ref().is_some_and(|tab| tab.holding.session == session.id);
            // A page with no title has its address for one.
            let mut listed = json!({
                "id": found["id"],
                "title": clip(&redact::url(found["title"].as_str().unwrap_or_default()), 100),
                "url": clip(&redact::url(url_of(found)), 300),
                "active": found["active"],
                "windowId": found["windowId"],
                "controlled": held.is_some(),
                "claimable": held.is_none() || is_own,
            });
            // Another session's id is the key to it.
            if is_own {
                listed["sessionId"] = session.id.as_str().into();
            }
            (is_own || of_person).then_some(listed)
        };
        Ok(all.as_array().into_iter().flatten().filter_map(describe).collect())
    }
}

pub(super) fn url_of(tab: &Value) -> &str {
    [&tab["url"], &tab["pendingUrl"]]
        .into_iter()
        .filter_map(Value::as_str)
        .find(|url| !url.is_empty())
        .unwrap_or_default()
}
