//! Under an allow list, a page that has had the agent's text or script is sealed: it reaches only listed
//! origins, and those that it had loaded from.

use std::collections::BTreeSet;

use chrome::cdp::Event;
use chrome::cdp::network::{Stage, Traffic};
use chrome::cdp::page::Commit;
use chrome::probe::objects;
use chrome::storage::{Record, Stored};
use futures::future::join_all;
use policy::origin_of;
use serde::{Deserialize, Serialize};
use wire::times::tabs::{VOUCHING_MS, WINDOWS_HELD_MS};
use wire::{Code, Error, Result};

use crate::network::fence::Exits;
use crate::state::live::Link;
use crate::state::seal::{Egress, MAX_ORIGINS, Seal, web_origin};
use crate::tab::Tab;

/// More than Chromium keeps in its back/forward cache.
const EARLIER_PAGES: usize = 12;
const MAX_NOTICES: usize = 5;

#[derive(Serialize, Deserialize)]
struct Saved {
    page: Seal,
}

/// What the agent is about to give a page.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Gift {
    /// A click, or a key that writes nothing.
    Gesture,
    /// Text, a file or a script.
    Content,
}

/// Closes the ways out that `gift` could take. Without origin rules it does nothing.
pub async fn brace_for(tab: &Tab, gift: Gift) -> Result<()> {
    if !tab.state.borrow().origins.restricts() {
        return Ok(());
    }
    let egress = &tab.egress;
    if gift == Gift::Content && tab.origins().has_allow_list() && !egress.borrow().page.is_sealed {
        if egress.borrow().loader.is_none() {
            learn_what_was_loaded(tab).await;
        }
        seal(tab);
    }
    if egress.borrow_mut().windows_held_until.replace(tab.browser().now() + WINDOWS_HELD_MS).is_none() {
        free_windows_later(tab);
    }
    if !close_exits(tab) {
        return Ok(());
    }
    let fence = tab.fence().clone();
    // The next input must not take rules that failed for rules in place.
    let forget = |_: &Error| _ = tab.fence().close(tab.id, Exits::default());
    tab.browser().finish(async move { fence.apply().await }).await.inspect_err(forget)
}

/// Of a page that is older than the attachment.
async fn learn_what_was_loaded(tab: &Tab) {
    let documents: Vec<u32> =
        tab.state.borrow().frames.iter().filter_map(|(_, it)| Some(it.world.as_ref()?.document)).collect();
    let ask = |document| tab.within_frame_time(tab.probe(objects::origins_loaded_from(document)));
    let found = join_all(documents.into_iter().map(ask)).await;
    found.iter().flatten().flatten().for_each(|url| tab.egress.borrow_mut().page.add(url));
}

fn seal(tab: &Tab) {
    let egress = &tab.egress;
    let page = &mut egress.borrow_mut().page;
    page.own = frame_origins(tab);
    page.own.clone().iter().filter(|it| tab.origins().check(it).is_ok()).for_each(|it| page.add(it));
    page.is_sealed = true;
    tab.browser().fire(record(&key_of(tab)).overwrite(&Saved { page: page.clone() }));
}

/// For a tab whose every document runs the agent's init scripts, or a blank window of a sealed page's.
pub fn seal_from_start(tab: &Tab, opener: Option<&Tab>) {
    let inherited = opener.map(|opener| opener.egress.borrow().page.clone()).filter(|it| it.is_sealed);
    let scripted = tab.has_init_scripts().then(|| Seal { is_sealed: true, ..Seal::default() });
    tab.egress.borrow_mut().page = scripted.or(inherited).unwrap_or_default();
}

pub fn forget_seal(tab: &Tab) {
    if tab.egress.borrow().page.is_sealed {
        tab.browser().fire(record(&key_of(tab)).remove());
    }
}

fn frame_origins(tab: &Tab) -> Vec<String> {
    let state = tab.state.borrow();
    let urls = std::iter::once(&state.loading.url).chain(state.frames.iter().map(|(_, frame)| &frame.url));
    urls.filter(|url| url.starts_with("http")).map(|url| origin_of(url)).collect()
}

/// For a tab that is about to close, whose last requests the debugger will not see.
pub async fn fence_unwatched(tab: &Tab) -> Result<()> {
    let closed =
        Exits { is_unwatched: true, holds_windows: false, ..exits(tab, tab.origins().has_allow_list()) };
    if closed.loaded.is_some() && tab.fence().close(tab.id, closed) {
        tab.fence().apply().await
    } else {
        Ok(())
    }
}

/// Says whether the fence has anything to apply.
pub fn close_exits(tab: &Tab) -> bool {
    let has_allow_list = tab.origins().has_allow_list();
    !tab.is_gone() && tab.fence().close(tab.id, exits(tab, has_allow_list))
}

fn exits(tab: &Tab, has_allow_list: bool) -> Exits {
    let egress = &tab.egress;
    let Egress { page, windows_held_until, .. } = &*egress.borrow();
    let (is_sealed, holds_windows) = (page.is_sealed && has_allow_list, windows_held_until.is_some());
    if !is_sealed && !holds_windows {
        return Exits::default();
    }
    let host = |origin: &String| Some(url::Url::parse(origin).ok()?.host_str()?.to_owned());
    let hosts: BTreeSet<String> = frame_origins(tab).iter().chain(&page.own).filter_map(host).collect();
    Exits {
        hosts: hosts.into_iter().collect(),
        loaded: is_sealed.then(|| page.loaded.iter().cloned().collect()),
        is_unwatched: tab.state.borrow().link != Link::Attached,
        holds_windows,
    }
}

/// The rules cannot tell the page's windows from those that the person opens from the same site.
fn free_windows_later(tab: &Tab) {
    let (egress, fence, browser, id) =
        (tab.egress.clone(), tab.fence().clone(), tab.browser().clone(), tab.id);
    tab.browser().spawn(async move {
        let left = || egress.borrow().windows_held_until.map_or(0.0, |until| until - browser.now());
        while left() > 0.0 {
            browser.sleep(left()).await;
        }
        egress.borrow_mut().windows_held_until = None;
        if fence.free_windows(id) {
            // The next input applies it again, and reports the failure.
            fence.apply().await.unwrap_or_default();
        }
    });
}

/// For a window that the page opened by itself, and that is seen only after it began to load.
pub fn refusal_of_window(tab: &Tab, refusal: Error) -> Error {
    if refusal.code != Code::UrlPolicyBlocked || tab.egress.borrow().windows_held_until.is_some() {
        return refusal;
    }
    let message = "The page opened a window at an address that the origin rules refuse. The window was closed, \
        but its first request may have left. Tell the person.";
    Error { message: message.into(), ..refusal }
}

/// After the tab's state has taken a new top document.
pub fn fence_new_page(tab: &Tab) {
    if tab.state.borrow().origins.restricts() {
        if tab.origins().has_allow_list()
            && tab.url().starts_with("http")
            && tab.egress.borrow().page.is_sealed
        {
            seal(tab);
        }
        if close_exits(tab) {
            tab.fence().apply_soon();
        }
    }
}

/// Whether a subresource's request may leave. `None` until it is known which page made it.
pub fn may_send_to(tab: &Tab, url: &str) -> Option<bool> {
    let (egress, origin) = (&tab.egress, web_origin(url));
    let Egress { page, earlier, .. } = &mut *egress.borrow_mut();
    let origins = &tab.state.borrow().origins;
    if !origins.has_allow_list() || page.loaded.contains(&origin) || origins.check_frame(url).is_ok() {
        return Some(true);
    }
    if !page.is_sealed && (earlier.is_empty() || page.loaded.len() >= MAX_ORIGINS) {
        page.add(url);
        return Some(true);
    }
    (page.is_sealed && !tab.is_navigating()).then_some(false)
}

pub async fn await_leave_to_send(tab: &Tab, url: &str) -> bool {
    tab.browser().within(VOUCHING_MS, tab.changed.until(|| may_send_to(tab, url))).await.unwrap_or(false)
}

pub fn note_withheld(tab: &Tab, url: &str) {
    let (egress, origin) = (&tab.egress, web_origin(url));
    let refused = &mut egress.borrow_mut().refused;
    if refused.len() < MAX_NOTICES && refused.insert(origin.clone()) {
        tab.notices.add(format!(
            "A request to {origin:.100} was blocked: it is not on the allow list, and the page had not loaded \
             from it before it got your text or script."
        ));
    }
}

fn key_of(tab: &Tab) -> String {
    format!("sealed.{}", tab.id)
}

fn record(key: &str) -> Record<'_> {
    Record::passing(key, 1)
}

/// After a restart of the worker.
pub async fn restore_seal(tab: &Tab) -> Result<()> {
    if let Stored::Read(Saved { page }) = record(&key_of(tab)).read(tab.browser()).await? {
        tab.egress.borrow_mut().page = page;
        tab.fence().close(tab.id, exits(tab, true));
    }
    Ok(())
}

/// To be called before the tab's state takes the event.
pub(crate) fn watch(tab: &Tab, session: Option<&str>, event: &Event) {
    if !tab.state.borrow().origins.has_allow_list() {
        return;
    }
    match event {
        Event::Committed(commit) if commit.is_top() => begin_page(tab, commit),
        Event::Network(event) => match (event.stage, event.r#type.as_str()) {
            (Stage::RequestWillBeSent, "Preflight" | "Document") => {}
            (Stage::RequestWillBeSent, _) => vouch(tab, session, event, &event.request.url),
            (Stage::WebSocketCreated, _) => vouch(tab, session, event, &event.url),
            _ => {}
        },
        _ => {}
    }
}

fn begin_page(tab: &Tab, commit: &Commit) {
    let (egress, origin) = (&tab.egress, origin_of(&commit.frame.url));
    // A blank document is still its opener's to write in.
    if origin == "about:" {
        return;
    }
    forget_seal(tab);
    let egress = &mut *egress.borrow_mut();
    egress.earlier.extend(Some(std::mem::take(&mut egress.page)).filter(|page| page.is_sealed));
    egress.earlier.drain(..egress.earlier.len().saturating_sub(EARLIER_PAGES));
    let is_restored = commit.is_restored();
    let restored = egress.earlier.iter().rfind(|page| is_restored && page.own.first() == Some(&origin));
    egress.page = restored.cloned().unwrap_or_default();
    egress.page.is_sealed |= tab.has_init_scripts();
    egress.loader = Some(commit.frame.loader_id.clone()).filter(|_| !is_restored);
    egress.leaving = tab.sessions().into_iter().chain(tab.workers()).flatten().collect();
    egress.refused.clear();
}

/// A page that is leaving still sends, and the page after it has not loaded from there.
fn vouch(tab: &Tab, session: Option<&str>, event: &Traffic, url: &str) {
    let (egress, frames) = (&tab.egress, &tab.state.borrow().frames);
    let egress = &mut *egress.borrow_mut();
    let is_present = match event.frame_id.as_deref() {
        _ if egress.leaving.iter().any(|leaving| Some(leaving.as_str()) == session) => false,
        Some(frame) if frame == frames.top && session.is_none() => {
            egress.loader.as_ref().is_none_or(|loader| event.loader_id.as_ref() == Some(loader))
        }
        Some(frame) => session.is_some() || frames.get(frame).is_some(),
        None => true,
    };
    if is_present {
        egress.page.add(url);
    }
}
