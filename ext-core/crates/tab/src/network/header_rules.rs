//! Extra headers, as rules: unlike CDP's, they are set for each hop of a redirect by where it goes.

use std::cell::RefCell;
use std::collections::BTreeMap;

use chrome::Browser;
use chrome::rules::{self, Condition, DOCUMENTS, OTHERS, Rule, SOCKETS};
use wire::{Result, TabId};

/// Above those of the rules that block.
const FIRST_ID: u32 = 100_000;

/// Headers, and where they may go.
#[derive(Debug, Clone, Default)]
pub struct Addressed {
    pub headers: Vec<(String, String)>,
    pub origins: Vec<String>,
    pub expressions: Vec<String>,
}

/// Chromium holds the rules, so that those of a tab that was left emulated outlive the worker.
pub struct HeaderRules {
    browser: Browser,
    changes: RefCell<BTreeMap<TabId, Addressed>>,
    updating: futures::lock::Mutex<()>,
}

impl HeaderRules {
    pub fn new(browser: Browser) -> Self {
        Self { browser, changes: RefCell::default(), updating: futures::lock::Mutex::default() }
    }

    /// Takes effect with the next `apply`.
    pub fn set(&self, tab: TabId, wanted: Addressed) {
        self.changes.borrow_mut().insert(tab, wanted);
    }

    pub async fn clear_all_but(&self, stays: impl Fn(TabId) -> bool) -> Result<()> {
        let rules = rules::present(&self.browser).await?.into_iter().filter(Rule::sets_headers);
        let tabs = rules.flat_map(|rule| rule.condition.tab_ids).filter(|tab| !stays(*tab));
        tabs.for_each(|tab| self.set(tab, Addressed::default()));
        self.apply().await
    }

    pub async fn apply(&self) -> Result<()> {
        let _updating = self.updating.lock().await;
        let changes = self.changes.take();
        if changes.is_empty() {
            return Ok(());
        }
        let mut rules = rules::present(&self.browser).await?;
        rules.retain(Rule::sets_headers);
        let old: Vec<u32> = rules.iter().map(|rule| rule.id).collect();
        rules.iter_mut().for_each(|rule| rule.condition.tab_ids.retain(|tab| !changes.contains_key(tab)));
        rules.retain(|rule| !rule.condition.tab_ids.is_empty());
        for (tab, new) in changes.iter().flat_map(|(tab, it)| it.rules(*tab).map(|rule| (*tab, rule))) {
            match rules.iter_mut().find(|rule| rule.differs_only_in_tabs(&new)) {
                Some(rule) if rule.condition.tab_ids.contains(&tab) => {}
                Some(rule) => rule.condition.tab_ids.push(tab),
                None => rules.push(new),
            }
        }
        match old.is_empty() && rules.is_empty() {
            true => Ok(()),
            false => self.browser.call(rules::replace(&old, rules, FIRST_ID)).await,
        }
    }
}

impl Addressed {
    fn rules(&self, tab: TabId) -> impl Iterator<Item = Rule> {
        let any = Condition::in_tabs(vec![tab]).of(&[DOCUMENTS, SOCKETS, OTHERS]);
        let mut conditions: Vec<_> = self.origins.iter().flat_map(|origin| any.to_origin(origin)).collect();
        conditions.extend(self.expressions.iter().map(|expression| any.matching(expression)));
        conditions.retain(|_| !self.headers.is_empty());
        conditions.into_iter().map(|condition| Rule::set_headers(&self.headers, condition))
    }
}
