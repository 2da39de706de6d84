//! Network rules that hold without the debugger, which can be thrown off, and never sees WebSockets, service
//! workers or the first request of a new window.
//!
//! They leave a tab's documents to request interception, which keeps the page in place and names the rule.

use std::cell::RefCell;
use std::collections::BTreeMap;
use std::rc::Rc;

use chrome::rules::{self, Condition, DOCUMENTS, NO_TAB, OTHERS, Rule, SOCKETS};
use chrome::{Browser, api};
use policy::OriginRules;
use wire::{Result, TabId};

use crate::network::header_rules::HeaderRules;

/// Chromium takes no more rules with a regular expression.
const MAX_EXPRESSIONS: usize = 1000;

pub struct Fence {
    pub headers: HeaderRules,
    browser: Browser,
    tabs: RefCell<BTreeMap<TabId, Fenced>>,
    updating: futures::lock::Mutex<()>,
}

#[derive(Default)]
struct Fenced {
    blocked: Vec<String>,
    /// With an allow list, the expressions for what it allows.
    listed: Option<Vec<String>>,
    /// No request leaves, as nothing could judge it.
    is_shut: bool,
    exits: Exits,
}

/// The ways out of a tab's page that are closed beyond its origin rules.
#[derive(Debug, Clone, Default, PartialEq)]
pub struct Exits {
    /// Of its frames. A worker's or a new window's request is known only by these.
    pub hosts: Vec<String>,
    /// Once the page is sealed, the origins that it may still reach although they are not listed.
    pub loaded: Option<Vec<String>>,
    /// The debugger judges none of its requests.
    pub is_unwatched: bool,
    pub holds_windows: bool,
}

#[derive(Clone, Copy, PartialEq)]
enum Precision {
    Exact,
    /// For too many expressions, or one too long: more is blocked, and interception judges the rest.
    Coarse,
}

impl Fence {
    pub fn new(browser: Browser) -> Self {
        let headers = HeaderRules::new(browser.clone());
        Self { headers, browser, tabs: RefCell::default(), updating: futures::lock::Mutex::default() }
    }

    /// Takes effect with the next `apply`.
    pub fn set(&self, tab: TabId, origins: &OriginRules, is_shut: bool) {
        let mut tabs = self.tabs.borrow_mut();
        let fenced = tabs.entry(tab).or_default();
        (fenced.blocked, fenced.listed) = (origins.blocked_expressions(), origins.listed_expressions());
        fenced.is_shut = is_shut;
    }

    /// Says whether there is anything to apply.
    pub fn close(&self, tab: TabId, exits: Exits) -> bool {
        let mut tabs = self.tabs.borrow_mut();
        let present = &mut tabs.entry(tab).or_default().exits;
        std::mem::replace(present, exits) != *present
    }

    /// Says whether there is anything to apply.
    pub fn free_windows(&self, tab: TabId) -> bool {
        self.tabs.borrow_mut().get_mut(&tab).is_some_and(|it| std::mem::take(&mut it.exits.holds_windows))
    }

    /// Says whether there is anything to apply.
    pub fn remove(&self, tab: TabId) -> bool {
        self.tabs.borrow_mut().remove(&tab).is_some()
    }

    pub async fn apply(&self) -> Result<()> {
        let _updating = self.updating.lock().await;
        let (present, known) = futures::try_join!(rules::present(&self.browser), self.known_tabs())?;
        let old: Vec<u32> = present.iter().filter(|it| !it.sets_headers()).map(|rule| rule.id).collect();
        let exact = self.rules(&known, Precision::Exact);
        let expressions = exact.iter().filter(|rule| !rule.condition.regex_filter.is_empty()).count();
        if expressions <= MAX_EXPRESSIONS && self.browser.call(rules::replace(&old, exact, 1)).await.is_ok() {
            return Ok(());
        }
        self.browser.call(rules::replace(&old, self.rules(&known, Precision::Coarse), 1)).await
    }

    /// The tab's next attachment applies it again, and reports a failure.
    pub fn apply_soon(self: &Rc<Self>) {
        let fence = self.clone();
        self.browser.spawn(async move { fence.apply().await.unwrap_or_default() });
    }

    /// Any other tab is a new window.
    async fn known_tabs(&self) -> Result<Vec<TabId>> {
        if !self.tabs.borrow().values().any(|fenced| fenced.exits.holds_windows) {
            return Ok(Vec::new());
        }
        Ok(self.browser.call(api::all_tabs()).await?.iter().map(|tab| tab.id).chain([NO_TAB]).collect())
    }

    fn rules(&self, known: &[TabId], precision: Precision) -> Vec<Rule> {
        let tabs = self.tabs.borrow();
        let mut by_expression: BTreeMap<&str, Vec<TabId>> = BTreeMap::new();
        let mut rules = Vec::new();
        for (&tab, fenced) in tabs.iter() {
            let own = Condition::in_tabs(vec![tab]);
            if fenced.is_shut {
                rules.push(Rule::block(own.of(&[DOCUMENTS, SOCKETS, OTHERS])));
            }
            match precision {
                Precision::Exact => {
                    fenced.blocked.iter().for_each(|it| by_expression.entry(it).or_default().push(tab))
                }
                Precision::Coarse if fenced.blocked.is_empty() => {}
                Precision::Coarse => rules.push(Rule::block(own.of(&[SOCKETS]))),
            }
            rules.extend(fenced.seal(&own, precision));
            rules.extend(fenced.hold_windows(known, precision));
        }
        let block = |(expression, tabs)| {
            Rule::block(Condition::in_tabs(tabs).of(&[SOCKETS, OTHERS]).matching(expression))
        };
        rules.extend(by_expression.into_iter().map(block));
        rules
    }
}

impl Fenced {
    fn seal(&self, own: &Condition, precision: Precision) -> Vec<Rule> {
        let Some(loaded) = &self.exits.loaded else { return Vec::new() };
        let own = if self.exits.is_unwatched { own.of(&[SOCKETS, OTHERS]) } else { own.of(&[SOCKETS]) };
        let workers = self.begun_here(Condition::in_tabs(vec![NO_TAB])).map(|it| it.of(&[SOCKETS, OTHERS]));
        [own]
            .into_iter()
            .chain(workers)
            .flat_map(|scope| self.only_listed(&scope, loaded, precision))
            .collect()
    }

    fn hold_windows(&self, known: &[TabId], precision: Precision) -> Vec<Rule> {
        let elsewhere = Condition { excluded_tab_ids: known.to_vec(), ..Condition::default() };
        let is_held = self.exits.holds_windows && !known.is_empty();
        let Some(new) = self.begun_here(elsewhere).filter(|_| is_held) else { return Vec::new() };
        let any = new.of(&[DOCUMENTS, SOCKETS, OTHERS]);
        let mut rules: Vec<Rule> = match precision {
            Precision::Exact => self.blocked.iter().map(|it| Rule::block(any.matching(it))).collect(),
            Precision::Coarse => Vec::from_iter((!self.blocked.is_empty()).then(|| Rule::block(any))),
        };
        if self.listed.is_some() {
            rules.extend(self.only_listed(&new.of(&[DOCUMENTS]), &[], precision));
        }
        if let Some(loaded) = &self.exits.loaded {
            rules.extend(self.only_listed(&new.of(&[SOCKETS, OTHERS]), loaded, precision));
        }
        rules
    }

    fn begun_here(&self, scope: Condition) -> Option<Condition> {
        let initiator_domains = self.exits.hosts.clone();
        (!initiator_domains.is_empty()).then_some(Condition { initiator_domains, ..scope })
    }

    fn only_listed(&self, scope: &Condition, loaded: &[String], precision: Precision) -> Vec<Rule> {
        let listed = self.listed.iter().flatten().filter(|_| precision == Precision::Exact);
        let allowed =
            listed.map(|it| scope.matching(it)).chain(loaded.iter().flat_map(|it| scope.to_origin(it)));
        allowed.map(Rule::allow).chain([Rule::block_by_default(scope.clone())]).collect()
    }
}
