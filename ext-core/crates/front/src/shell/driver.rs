//! The shell's way to the operations.

use engine::{ListedTab, Manner, Op, PageView, Spec};
use ops::files::look::Look;
use ops::navigation::navigate::Navigate;
use ops::tabs::active_tab::ActiveTab;
use ops::tabs::claim_tab::ClaimTab;
use ops::tabs::close::Close;
use ops::tabs::list_tabs::ListTabs;
use ops::tabs::new_tab::NewTab;
use serde::Serialize;
use wire::{Result, TabId};

use crate::shell::context::Shell;
use crate::shell::place::{PagePath, Place};
use crate::shell::reporting;

#[derive(Debug, Clone, Default, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct LaneTab {
    pub id: TabId,
    pub title: String,
    pub url: String,
    #[serde(rename = "windowId")]
    pub window: i64,
    pub active: bool,
    pub in_lane: bool,
    pub in_other_lane: bool,
}

impl LaneTab {
    pub fn matches(&self, part: &str) -> bool {
        [&self.title, &self.url].iter().any(|text| text.to_lowercase().contains(&part.to_lowercase()))
    }
}

/// For an operation that works in no tab.
pub async fn run<O: Op>(shell: &Shell, op: &O) -> Result<O::Output> {
    engine::perform(&shell.exchange, op, &Manner::default()).await
}

pub async fn run_in<O: Op>(shell: &Shell, tab: TabId, op: &O) -> Result<O::Output> {
    shell.exchange.switch_to(tab)?;
    engine::perform(&shell.exchange, op, &manner(shell, O::SPEC)).await
}

/// A step keeps its own name in errors and in the audit log. Any other operation takes the command's.
pub fn manner(shell: &Shell, spec: &Spec) -> Manner {
    Manner {
        sequel: shell.sequel,
        called: (spec.step.is_none() && !spec.is_capability).then_some(shell.command),
        ..Manner::default()
    }
}

pub async fn tabs(shell: &Shell) -> Result<Vec<LaneTab>> {
    let in_lane = |tab: ListedTab| LaneTab {
        id: tab.id,
        title: tab.title.unwrap_or_default(),
        url: tab.url.or(tab.host).unwrap_or_default(),
        window: tab.window_id,
        active: tab.active,
        in_lane: tab.session_id.is_some(),
        in_other_lane: tab.controlled && tab.session_id.is_none(),
    };
    Ok(run(shell, &ListTabs { of_person: true }).await?.tabs.into_iter().map(in_lane).collect())
}

pub async fn active_tab(shell: &Shell) -> Result<TabId> {
    Ok(run(shell, &ActiveTab {}).await?.id)
}

/// Makes sure that a tab is the lane's, and takes it from the person if need be.
pub async fn adopt(shell: &Shell, tab_id: TabId) -> Result<()> {
    match shell.view(tab_id) {
        Err(_) if shell.may_claim => run(shell, &ClaimTab { tab_id, records: false }).await.map(drop),
        view => view.map(drop),
    }
}

pub fn move_to(shell: &mut Shell, place: Place) -> Result<()> {
    if let Place::Page(path) = &place {
        shell.exchange.switch_to(path.tab)?;
    }
    shell.state.cwd = place;
    Ok(())
}

/// With its model up to date.
pub async fn view(shell: &Shell, tab: TabId) -> Result<PageView> {
    run_in(shell, tab, &Look::default()).await.and_then(|()| shell.view(tab))
}

/// Runs a step, and prints what it changed.
pub async fn act<O: Op>(shell: &mut Shell, tab: TabId, op: &O, headline: impl AsRef<str>) -> Result<()> {
    shell.view(tab)?.mark();
    run_in(shell, tab, op).await?;
    reporting::report(shell, tab, headline);
    Ok(())
}

/// Opens a tab for a URL and enters it. If the page does not load, no tab is left.
pub async fn open_tab(shell: &mut Shell, url: String) -> Result<TabId> {
    let tab = run(shell, &NewTab { for_url: Some(url.clone()) }).await?.id;
    shell.view(tab)?.mark();
    if let Err(error) = run_in(shell, tab, &Navigate { url, ..Navigate::default() }).await {
        // The navigation's failure is the one to tell.
        let _ = run_in(shell, tab, &Close {}).await;
        return Err(error);
    }
    move_to(shell, Place::Page(PagePath::root(tab)))?;
    shell.state.has_opened = true;
    Ok(tab)
}
