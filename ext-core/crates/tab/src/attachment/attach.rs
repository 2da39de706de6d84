//! Attaching the debugger to a tab and its frames, and letting go.

use std::rc::Rc;

use chrome::cdp::target::Attached;
use chrome::{Task, api, cdp};
use futures::future::{join_all, try_join_all};
use policy::OriginRules;
use wire::times::tabs::{CHILD_FRAMES_MS, CLOSE_TAB_MS, RELOADING_MS};
use wire::{Code, Error, Result};

use crate::attachment::{emulation, injection, restrictions};
use crate::journal::recording;
use crate::network::{egress, interception, screening};
use crate::pdfs;
use crate::state::frames::Navigation;
use crate::state::live::{Link, State};
use crate::state::loading::Readiness;
use crate::tab::Tab;

pub async fn attach(tab: &Rc<Tab>, origins: &OriginRules) -> Result<()> {
    if let Some(error) = tab.obstruction().filter(|_| tab.is_gone()) {
        return Err(error);
    }
    let (link, has_new_rules) = tab.update(|state| {
        let stricter = state.origins.and(origins);
        (state.link, std::mem::replace(&mut state.origins, stricter) != state.origins)
    });
    match link {
        Link::Attached if has_new_rules => {
            try_join_all(
                tab.sessions().iter().flat_map(|session| interception::intercept(tab, session.as_deref())),
            )
            .await?;
        }
        Link::Attached => {
            let paused = tab.watch.borrow().paused.max(screening::least_paused(tab));
            screening::pause(tab, paused);
            return Ok(());
        }
        // An attempt that was cut short may have set up only part.
        _ => attach_afresh(tab).await.inspect_err(|_| detach(tab))?,
    }
    interception::raise_fence(tab).await.inspect_err(|_| detach(tab))
}

async fn attach_afresh(tab: &Rc<Tab>) -> Result<()> {
    if tab.state.borrow().link == Link::Attaching {
        detach(tab);
    }
    tab.update(|state| state.link = Link::Attaching);
    let found = tab.browser().call(api::tab(tab.id));
    open_debugger(tab).await?;
    let found = found.await?;
    tab.journal.borrow_mut().note_attaching(&found.url, tab.browser().now());
    let commits = tab.commits();
    tab.watch.borrow_mut().paused = screening::least_paused(tab);
    let mut steps = set_up(tab, None);
    if !tab.state.borrow().is_focus_put_off {
        steps.push(tab.command(None, cdp::emulation::focus()));
    }
    if found.frozen {
        tab.fire(None, cdp::page::unfreeze());
    }
    let is_unloaded = found.is_unloaded();
    if is_unloaded {
        tab.notices.add("The browser had discarded this tab to save memory, so it was loaded again.".into());
        tab.browser().fire(api::reload_tab(tab.id));
    }
    let tree = tab.command(None, cdp::page::frame_tree());
    let (_, tree) = tab.unless_obstructed(async { futures::try_join!(try_join_all(steps), tree) }).await?;
    tab.update(|state| {
        state.link = Link::Attached;
        // The events of a document that came meanwhile may be newer than the tree.
        if state.loading.commits != commits {
            return;
        }
        let top = &tree.frame;
        state.frames.describe_tree(&tree);
        state.frames.top = top.id.clone();
        tab.watch.borrow_mut().party.clone_from(&top.domain_and_registry);
        state.loading.url = top.address();
        state.loading.shows_error_page = top.unreachable_url.is_some();
        state.loading.readiness = Readiness::Loaded;
        if top.url.is_empty() && found.pending_url.starts_with("http") {
            let requested = Navigation::RequestedAt(tab.browser().now());
            state.frames.entry(&top.id).navigation.get_or_insert(requested);
        }
    });
    if is_unloaded {
        let is_back = |it: &State| it.loading.commits != commits && it.loading.readiness >= Readiness::Parsed;
        tab.wait_until(RELOADING_MS, |state| is_back(state) || state.loading.failure.is_some()).await?;
    }
    if found.width == Some(0) {
        take_windows_size(tab, found.window_id).await?;
    }
    tab.wait_until(CHILD_FRAMES_MS, |state| state.children.iter().all(|(_, is_set_up)| *is_set_up)).await?;
    recording::note_attached(tab);
    Ok(())
}

async fn open_debugger(tab: &Tab) -> Result<()> {
    let attach = || tab.browser().call(api::attach_debugger(tab.id));
    let is_foreign_frame = |error: &Error| error.message.contains("different extension");
    let evict_and_attach = || async {
        tab.state.borrow_mut().evicts_extension_frames = true;
        tab.browser().within(CHILD_FRAMES_MS, injection::inject(tab, true)).await;
        attach().await
    };
    // In a tab of the person's, the other extension's frame is theirs to keep.
    let outcome = if tab.is_agents_alone() && tab.state.borrow().evicts_extension_frames {
        evict_and_attach().await
    } else {
        match attach().await {
            Err(error) if is_foreign_frame(&error) && tab.is_agents_alone() => evict_and_attach().await,
            outcome => outcome,
        }
    };
    let Err(error) = outcome else { return Ok(()) };
    let is_blank = tab.browser().call(api::tab(tab.id)).await.is_ok_and(|it| it.address() == "about:blank");
    let advice = match is_foreign_frame(&error) {
        true => {
            "Another extension, such as a password manager, has a frame in this page. Ask the person \
         to close it, or open the page in a new tab"
        }
        false => "Chromium keeps debuggers out of its own pages. Open a new tab",
    };
    Err(restrictions::policy_behind(&error, is_blank).unwrap_or_else(|| {
        Code::DebuggerDetached
            .error(format!("Tab {} cannot be attached ({}). {advice}.", tab.id, error.message))
    }))
}

/// A tab that was discarded, or restored at start-up, has no size until it is shown.
async fn take_windows_size(tab: &Tab, window: i64) -> Result<()> {
    let front = tab.browser().call(api::active_tabs(Some(window))).await?.pop().unwrap_or_default();
    let side = |length: Option<u64>, usual| length.filter(|it| *it > 0).unwrap_or(usual);
    tab.send(None, cdp::emulation::visible_size(side(front.width, 1280), side(front.height, 720))).await
}

/// What the top frame and each frame in another process need.
fn set_up(tab: &Tab, session: Option<&str>) -> Vec<Task<'static, Result<()>>> {
    let is_guarded = tab.origins().restricts();
    let source = &tab.surroundings.installation.borrow().hooks;
    let hooks =
        chrome::hooks::script(source, tab.holding.stand_in.is_some(), is_guarded || tab.sites.restricts());
    let commands = [
        // First: a dialog that opens before it can never be answered.
        cdp::page::enable(),
        cdp::runtime::enable(),
        cdp::network::enable(),
        cdp::runtime::enable_log(),
        cdp::runtime::add_binding(),
        cdp::page::add_script(&hooks, true).unanswered(),
        cdp::target::attach_to_children(),
    ];
    let mut steps: Vec<_> = commands.into_iter().map(|command| tab.command(session, command)).collect();
    steps.extend(emulation::set_up_environment(tab, session));
    if is_guarded {
        steps.extend(interception::intercept(tab, session));
    } else {
        steps.push(tab.command(session, cdp::network::intercept(tab.watch.borrow().paused)));
    }
    steps
}

pub(crate) fn adopt_child(tab: &Rc<Tab>, child: &Attached) {
    let session = child.session_id.clone();
    let resume = || tab.fire(Some(&session), cdp::runtime::resume());
    // The PDF viewer is Chromium's own, and nothing of tabwright's belongs in it.
    if child.target_info.url.starts_with("chrome-extension:") {
        return resume();
    }
    if child.target_info.r#type != "iframe" {
        tab.fire(Some(&session), cdp::network::enable());
        tab.fire(Some(&session), cdp::runtime::enable());
        emulation::set_up_worker(tab, &session);
        resume();
        return tab.state.borrow_mut().workers.push(session);
    }
    let steps = set_up(tab, Some(&session));
    let tree = tab.command(Some(&session), cdp::page::frame_tree());
    if tab.state.borrow().holds_choosers {
        tab.fire(Some(&session), cdp::page::hold_back_file_choosers(true));
    }
    resume();
    tab.update(|state| state.children.push((session.clone(), false)));
    let (tab, browser) = (tab.clone(), tab.browser());
    browser.spawn(async move {
        let (_, tree) = futures::join!(join_all(steps), tree);
        tab.update(|state| {
            let Some(child) = state.children.iter_mut().find(|(id, _)| *id == session) else { return };
            child.1 = true;
            tree.iter().for_each(|tree| state.frames.describe_tree(tree));
        });
    });
}

/// A policy and an environment hold between calls too. Until the debugger is back, a tab of the agent's
/// under a policy is off the network.
pub fn guard_again(tab: &Rc<Tab>, origins: OriginRules) {
    if origins.restricts() {
        tab.fence().set(tab.id, &origins, tab.is_agents_alone());
        if tab.origins().restricts() {
            egress::close_exits(tab);
        }
        tab.fence().apply_soon();
    } else if !tab.is_emulated() && !pdfs::is_viewer_starting(tab) {
        return;
    }
    let (tab, browser) = (tab.clone(), tab.browser());
    browser.spawn(async move {
        let _turn = tab.turn().await;
        // The next call tries again, and reports the failure.
        let _ = attach(&tab, &origins).await;
    });
}

/// Detaching would lift an origin policy or an environment, end a trace, and leave a dialog that nobody can answer.
pub fn may_detach(tab: &Tab) -> bool {
    let state = tab.state.borrow();
    state.link == Link::Attached
        && !state.origins.restricts()
        && state.dialog.is_none()
        && !tab.share.borrow().holds_request
        && !tab.is_emulated()
        && !tab.saves.borrow().is_busy(tab.browser().now())
        && !tab.journal.borrow().tracing.is_recording()
}

pub fn detach(tab: &Tab) {
    if tab.state.borrow().link != Link::Detached {
        screening::refuse_all(tab);
        tab.browser().fire(api::detach_debugger(tab.id));
        tab.lose_attachment(Link::Detached);
    }
}

/// `tabs.remove` would ask the page, and its "Leave site?" takes the person's focus.
pub async fn close(tab: &Tab) -> Result<()> {
    screening::refuse_all(tab);
    let quietly = async {
        if tab.state.borrow().link != Link::Attached {
            open_debugger(tab).await?;
        }
        let target = tab.command(None, cdp::target::own_id()).await?;
        let _ = tab.command(None, cdp::target::close(&target)).await;
        while exists(tab).await {
            tab.browser().sleep(10.0).await;
        }
        Ok::<_, Error>(())
    };
    if !matches!(tab.browser().within(CLOSE_TAB_MS, quietly).await, Some(Ok(()))) {
        tab.browser().within(CLOSE_TAB_MS, tab.browser().call(api::remove_tab(tab.id))).await;
    }
    match exists(tab).await {
        true => {
            Err(Code::BrowserOperationFailed
                .error(format!("Tab {} would not close. Tell the person.", tab.id)))
        }
        false => Ok(()),
    }
}

async fn exists(tab: &Tab) -> bool {
    tab.browser().call(api::tab(tab.id)).await.is_ok()
}

/// Chromium has ended the attachment.
pub fn mark_thrown_off(tab: &Tab) {
    let evicted = tab.state.borrow().evicts_extension_frames;
    tab.lose_attachment(Link::ThrownOff);
    if pdfs::is_viewer_starting(tab) {
        pdfs::take_viewer_due(tab);
        tab.state.borrow_mut().evicts_extension_frames = evicted;
    }
}
