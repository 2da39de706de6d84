//! The shell's use of the engine: tabs, reads and steps, each through the gate.

use page::NodeId;
use page::files::{Directories, Files};
use policy::Tier;
use serde::{Deserialize, Serialize};
use serde_json::{Map, Value, json};
use wire::requests::TabId;
use wire::step::Step;
use wire::{Code, Result};

use super::Shell;
use super::declaration::Command;
use super::places::{PagePath, Place};
use crate::engine::tab::Look;
use crate::engine::{DEFAULT_TIMEOUT_MS, Tab, steps};

#[derive(Debug, Clone, Default, Serialize, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub struct TabInfo {
    pub id: TabId,
    pub title: String,
    pub url: String,
    #[serde(rename = "windowId")]
    pub window: i64,
    pub active: bool,
    pub in_lane: bool,
    pub in_other_lane: bool,
}

impl TabInfo {
    pub fn matches(&self, part: &str) -> bool {
        [&self.title, &self.url].iter().any(|text| text.to_lowercase().contains(&part.to_lowercase()))
    }
}

/// Whether the shell has acted in a tab, so that `diff` has something to compare with.
#[derive(Default)]
pub struct HasActed(pub bool);

pub fn step(action: &str) -> Step {
    Step { action: action.to_owned(), ..Step::default() }
}

impl Shell<'_> {
    pub(super) fn now(&self) -> f64 {
        self.cx().clock()
    }

    pub(super) async fn chrome(&self, method: &'static str, arguments: Value) -> Result<Value> {
        self.cx().engine.browser.api(method, arguments).await
    }

    /// Refuses a command that the lane's tier does not allow, before it does any part of its work.
    pub(super) async fn admit(&mut self, command: &Command) -> Result<()> {
        self.command = command.name;
        self.reopen_if_closed()?;
        self.leave_closed_tab();
        let cx = self.cx();
        match (cx.interruption().or(cx.check_curfew().err()), cx.rules().permit(command.name, command.tier)) {
            (Some(interruption), _) => Err(interruption),
            (None, Ok(())) => Ok(()),
            // The gate records it.
            (None, Err(refusal)) => {
                cx.guarded(command.name, command.tier, DEFAULT_TIMEOUT_MS, async { Err(refusal) }).await
            }
        }
    }

    /// Other calls may use the tab meanwhile.
    pub(super) async fn pause(&mut self, seconds: f64) -> Result<()> {
        let (cx, ms) = (self.cx(), (seconds * 1000.0).min(self.deadline + 1.0 - self.now()));
        cx.leave_tab();
        let rest = async {
            cx.engine.browser.sleep(ms).await;
            Ok(())
        };
        cx.guarded("pause", Tier::Read, ms + DEFAULT_TIMEOUT_MS, rest).await?;
        self.check_limits()
    }

    pub(super) async fn tabs(&self) -> Result<Vec<TabInfo>> {
        let cx = self.cx();
        let listed = cx.guarded("list-tabs", Tier::Read, DEFAULT_TIMEOUT_MS, cx.list_tabs(true)).await?;
        let read = |tab: &Value| {
            let in_lane = tab.get("sessionId").is_some();
            Some(TabInfo {
                in_lane,
                in_other_lane: tab["controlled"] == true && !in_lane,
                ..TabInfo::deserialize(tab).ok()?
            })
        };
        Ok(listed.iter().filter_map(read).collect())
    }

    pub(super) async fn active_tab(&self) -> Result<TabId> {
        let window = self.chrome("windows.getLastFocused", json!([{"windowTypes": ["normal"]}])).await?;
        let active = self.chrome("tabs.query", json!([{"active": true, "windowId": window["id"]}])).await?;
        active[0]["id"].as_i64().ok_or_else(|| Code::NoTab.error("The person has no tab open. Use open URL."))
    }

    /// Makes sure that a tab is the lane's, and takes it from the person if need be.
    pub(super) async fn adopt(&self, tab: TabId) -> Result<()> {
        let cx = self.cx();
        if let Err(error) = cx.own_tab(tab) {
            if !self.may_claim {
                return Err(error);
            }
            cx.guarded("claim-tab", Tier::Read, DEFAULT_TIMEOUT_MS, cx.claim(tab)).await?;
        }
        Ok(())
    }

    pub(super) fn move_to(&mut self, place: Place) -> Result<()> {
        if let Place::Page(path) = &place {
            self.cx().switch_to(path.tab)?;
        }
        self.state.cwd = place;
        Ok(())
    }

    pub(super) fn tab_with_ref(&self, wanted: page::Ref) -> Option<TabId> {
        let tabs = self.cx().engine.tabs_of(&self.cx().session);
        tabs.iter().find(|tab| tab.model().refs.knows(wanted)).map(|tab| tab.id)
    }

    /// Works on a tab whose model is up to date, in the read tier.
    pub(super) async fn reading<T>(
        &self,
        tab: TabId,
        work: impl AsyncFnOnce(&Tab) -> Result<T>,
    ) -> Result<T> {
        let cx = self.cx();
        cx.switch_to(tab)?;
        let reading = async { work(&*cx.page(Look::AfterAction).await?).await };
        cx.guarded(self.command, Tier::Read, DEFAULT_TIMEOUT_MS, reading).await
    }

    pub(super) async fn with_files<T>(
        &self,
        tab: TabId,
        read: impl FnOnce(&mut Files) -> Result<T>,
    ) -> Result<T> {
        self.reading(tab, async |tab| files_of(tab, read)).await
    }

    pub(super) async fn capture_afresh(&self, tab: TabId) -> Result<()> {
        self.reading(tab, async |tab| {
            tab.model().distrust();
            self.cx().page(Look::Thorough).await.map(drop)
        })
        .await
    }

    /// An element's selector and HTML, without secrets.
    pub(super) async fn markup(&self, tab: TabId, element: NodeId) -> Result<(String, String)> {
        let described =
            self.reading(tab, async |tab| tab.describe(&[element], true).await).await?.pop().flatten();
        Ok(described.map(|it| (it.selector, it.html.unwrap_or_default())).unwrap_or_default())
    }

    /// The tab's URL, and the cookies that go with it.
    pub(super) async fn cookies(&self, tab: TabId) -> Result<(String, Vec<Value>)> {
        let cx = self.cx();
        cx.switch_to(tab)?;
        let reading = async {
            let tab = cx.page(Look::Quick).await?;
            let url = tab.url();
            let found = tab.send(None, "Network.getCookies", json!({"urls": [url]})).await?;
            Ok((url, found["cookies"].as_array().cloned().unwrap_or_default()))
        };
        cx.guarded(self.command, Tier::Sensitive, DEFAULT_TIMEOUT_MS, reading).await
    }

    /// Returns the step's result.
    pub(super) async fn perform(&self, tab: TabId, step: Step) -> Result<Map<String, Value>> {
        self.cx().switch_to(tab)?;
        Ok(self.cx().perform(steps::named(&step.action)?, &step).await?.output.fields)
    }

    /// From here `diff` counts changes.
    pub(super) fn mark(&self, tab: TabId) -> Result<()> {
        let tab = self.cx().own_tab(tab)?;
        tab.model().page.mark();
        tab.slots.get::<HasActed>().replace(HasActed(true));
        Ok(())
    }

    /// Runs a step, and prints what it changed.
    pub(super) async fn act(&mut self, tab: TabId, step: Step, headline: impl AsRef<str>) -> Result<()> {
        self.mark(tab)?;
        self.perform(tab, step).await?;
        self.report(tab, headline);
        Ok(())
    }

    /// Opens a tab for a navigation and enters it. If the page does not load, no tab is left.
    pub(super) async fn open_tab(&mut self, navigation: Step) -> Result<TabId> {
        let cx = self.cx();
        let opening = async {
            cx.rules().origins.check(&steps::web_url(navigation.url.as_deref().unwrap_or_default())?)?;
            cx.new_tab().await
        };
        let tab = cx.guarded("new-tab", Tier::Write, DEFAULT_TIMEOUT_MS, opening).await?.id;
        self.mark(tab)?;
        if let Err(error) = self.perform(tab, navigation).await {
            // The navigation's failure is the one to tell.
            let _ = self.perform(tab, step("close")).await;
            return Err(error);
        }
        self.move_to(Place::Page(PagePath::root(tab)))?;
        self.state.has_opened = true;
        Ok(tab)
    }
}

pub fn files_of<T>(tab: &Tab, read: impl FnOnce(&mut Files) -> Result<T>) -> Result<T> {
    tab.top_document()?;
    let directories = tab.slots.get::<Directories>();
    tab.read(|tree, refs| {
        let empty = || Code::TargetNotFound.error("The tab has no page yet. Wait, or navigate.");
        read(&mut Files::new(tree, refs, &mut directories.borrow_mut()).ok_or_else(empty)?)
    })
}
