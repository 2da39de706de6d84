//! Network rules that hold without the debugger, which never sees WebSockets and can be thrown off.
//!
//! They leave documents to request interception, which keeps the page in place and names the rule.

use std::cell::RefCell;
use std::collections::BTreeMap;

use serde_json::{Value, json};

use crate::browser::Browser;
use crate::policy::OriginRules;
use crate::protocol::Result;
use crate::protocol::requests::TabId;

/// Chromium takes no more rules with a regular expression.
const MAX_EXPRESSIONS: usize = 1000;

pub struct Fence {
    browser: Browser,
    tabs: RefCell<BTreeMap<TabId, Fenced>>,
    updating: futures::lock::Mutex<()>,
}

struct Fenced {
    blocked: Vec<String>,
    /// No request leaves, as nothing could judge it.
    is_shut: bool,
}

impl Fence {
    pub fn new(browser: Browser) -> Self {
        Self { browser, tabs: RefCell::default(), updating: futures::lock::Mutex::default() }
    }

    /// Takes effect with the next `apply`.
    pub fn set(&self, tab: TabId, origins: &OriginRules, is_shut: bool) {
        self.tabs.borrow_mut().insert(tab, Fenced { blocked: origins.blocked_expressions(), is_shut });
    }

    /// Says whether there is anything to apply.
    pub fn remove(&self, tab: TabId) -> bool {
        self.tabs.borrow_mut().remove(&tab).is_some()
    }

    pub async fn apply(&self) -> Result<()> {
        let _updating = self.updating.lock().await;
        let present = self.browser.api("declarativeNetRequest.getSessionRules", json!([])).await?;
        let old: Vec<&Value> = present.as_array().into_iter().flatten().map(|rule| &rule["id"]).collect();
        let replace = |conditions: Vec<Value>| {
            let rule =
                |(condition, id)| json!({"id": id, "action": {"type": "block"}, "condition": condition});
            let new: Vec<Value> = self.shut_tabs().into_iter().chain(conditions).zip(1..).map(rule).collect();
            let update = json!([{"removeRuleIds": old, "addRules": new}]);
            self.browser.api("declarativeNetRequest.updateSessionRules", update)
        };
        let exact = self.blocked_origins();
        if exact.len() <= MAX_EXPRESSIONS && replace(exact).await.is_ok() {
            return Ok(());
        }
        // Too many expressions, or one too long. Interception still judges all other requests.
        let tabs = self.tabs_that(|fenced| !fenced.blocked.is_empty());
        let sockets = |tabs| json!({"tabIds": tabs, "resourceTypes": ["websocket", "webtransport"]});
        replace(Vec::from_iter(tabs.map(sockets))).await.map(drop)
    }

    fn tabs_that(&self, holds: fn(&Fenced) -> bool) -> Option<Vec<TabId>> {
        let ids = self.tabs.borrow().iter().filter(|(_, it)| holds(it)).map(|(id, _)| *id).collect();
        Some(ids).filter(|ids: &Vec<TabId>| !ids.is_empty())
    }

    /// A rule that names no type covers all but the top document.
    fn shut_tabs(&self) -> Vec<Value> {
        let Some(tabs) = self.tabs_that(|fenced| fenced.is_shut) else { return Vec::new() };
        vec![json!({ "tabIds": tabs }), json!({"tabIds": tabs, "resourceTypes": ["main_frame"]})]
    }

    fn blocked_origins(&self) -> Vec<Value> {
        let fenced = self.tabs.borrow();
        let mut by_expression: BTreeMap<&str, Vec<TabId>> = BTreeMap::new();
        for (tab, Fenced { blocked, .. }) in fenced.iter() {
            blocked.iter().for_each(|expression| by_expression.entry(expression).or_default().push(*tab));
        }
        let condition = |(expression, tabs)| {
            json!({
                "tabIds": tabs, "regexFilter": expression, "isUrlFilterCaseSensitive": true,
                "excludedResourceTypes": ["main_frame", "sub_frame"],
            })
        };
        by_expression.into_iter().map(condition).collect()
    }
}
