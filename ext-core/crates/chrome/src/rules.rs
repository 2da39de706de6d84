//! A session rule of `declarativeNetRequest`.

use serde::{Deserialize, Serialize};
use serde_json::{Value, json};
use wire::Result;
use wire::TabId;

use crate::api::{Api, ask, tell};
use crate::browser::Browser;

/// The tab of a request that a service worker or a shared worker makes.
pub const NO_TAB: TabId = -1;
pub const DOCUMENTS: &[&str] = &["main_frame", "sub_frame"];
pub const SOCKETS: &[&str] = &["websocket", "webtransport"];
pub const OTHERS: &[&str] = &[
    "stylesheet",
    "script",
    "image",
    "font",
    "object",
    "xmlhttprequest",
    "ping",
    "csp_report",
    "media",
    "webbundle",
    "other",
];

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Rule {
    pub id: u32,
    /// The highest that matches decides, and a rule that allows voids the lower ones that set headers.
    priority: u32,
    action: Action,
    pub condition: Condition,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
struct Action {
    #[serde(rename = "type")]
    kind: String,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    request_headers: Vec<Header>,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
struct Header {
    header: String,
    operation: String,
    #[serde(default)]
    value: String,
}

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase", default)]
pub struct Condition {
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub tab_ids: Vec<TabId>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub excluded_tab_ids: Vec<TabId>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub initiator_domains: Vec<String>,
    pub resource_types: Vec<String>,
    #[serde(skip_serializing_if = "String::is_empty")]
    pub url_filter: String,
    #[serde(skip_serializing_if = "String::is_empty")]
    pub regex_filter: String,
    /// Canonical URLs are in lower case, and an expression that ignores case takes more of its small allowance.
    pub is_url_filter_case_sensitive: bool,
}

impl Condition {
    pub fn in_tabs(tab_ids: Vec<TabId>) -> Self {
        Self { tab_ids, ..Self::default() }
    }

    pub fn of(&self, kinds: &[&[&str]]) -> Self {
        let resource_types = kinds.concat().into_iter().map(String::from).collect();
        Self { resource_types, is_url_filter_case_sensitive: true, ..self.clone() }
    }

    pub fn matching(&self, expression: &str) -> Self {
        Self { regex_filter: expression.to_owned(), ..self.clone() }
    }

    /// For an origin of http or https, and for its WebSockets.
    pub fn to_origin(&self, origin: &str) -> [Self; 2] {
        [origin.to_owned(), origin.replacen("http", "ws", 1)]
            .map(|origin| Self { url_filter: format!("|{origin}/"), ..self.clone() })
    }
}

impl Rule {
    fn new(priority: u32, kind: &str, condition: Condition) -> Self {
        Self { id: 0, priority, action: Action { kind: kind.into(), request_headers: Vec::new() }, condition }
    }

    /// Unless a rule of `allow` matches too.
    pub fn block_by_default(condition: Condition) -> Self {
        Self::new(1, "block", condition)
    }

    pub fn allow(condition: Condition) -> Self {
        Self::new(2, "allow", condition)
    }

    pub fn block(condition: Condition) -> Self {
        Self::new(3, "block", condition)
    }

    pub fn set_headers(headers: &[(String, String)], condition: Condition) -> Self {
        let mut rule = Self::new(4, "modifyHeaders", condition);
        let set = |(header, value): (String, String)| Header { header, operation: "set".into(), value };
        rule.action.request_headers = headers.iter().cloned().map(set).collect();
        rule
    }

    pub fn sets_headers(&self) -> bool {
        !self.action.request_headers.is_empty()
    }

    pub fn differs_only_in_tabs(&self, other: &Self) -> bool {
        let (own, others) = (&self.condition, &other.condition);
        (&own.url_filter, &own.regex_filter, &self.action)
            == (&others.url_filter, &others.regex_filter, &other.action)
    }
}

pub async fn present(browser: &Browser) -> Result<Vec<Rule>> {
    let found: Vec<Value> = browser.call(ask("declarativeNetRequest.getSessionRules", json!([]))).await?;
    Ok(found.iter().filter_map(|rule| Rule::deserialize(rule).ok()).collect())
}

/// All at once, or not at all.
pub fn replace(old: &[u32], mut new: Vec<Rule>, first_id: u32) -> Api<()> {
    new.iter_mut().zip(first_id..).for_each(|(rule, id)| rule.id = id);
    tell("declarativeNetRequest.updateSessionRules", json!([{"removeRuleIds": old, "addRules": new}]))
}
