//! Under an allow list, a page that has had the agent's text or script is sealed: it reaches only listed
//! origins, and those that it had loaded from.

use std::cell::RefCell;
use std::collections::BTreeSet;
use std::rc::Rc;

use policy::origin_of;
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};
use wire::{Code, Error, Result};

use super::{Link, Tab};
use crate::engine::Engine;
use crate::engine::fence::Exits;

const VERSION: u32 = 1;
const MAX_ORIGINS: usize = 300;
/// More than Chromium keeps in its back/forward cache.
const EARLIER_PAGES: usize = 12;
const MAX_NOTICES: usize = 5;
/// A request can be paused before the event comes that says which document made it.
const VOUCHING_MS: f64 = 2000.0;
/// An input lets a page open a window for five seconds.
const WINDOWS_HELD_MS: f64 = 6000.0;
const LOADED_BEFORE: &str = "() => [...new Set(performance.getEntriesByType('resource').map((it) => URL.parse(it.name)?.origin ?? ''))]";

#[derive(Default)]
struct Egress {
    page: Page,
    /// Sealed ones, the latest last.
    earlier: Vec<Page>,
    /// Of the top document, if it came while the debugger was attached.
    loader: Option<String>,
    /// The CDP sessions of the last page's frames and workers.
    leaving: Vec<String>,
    refused: BTreeSet<String>,
    windows_held_until: Option<f64>,
}

/// The top document with its frames and workers, which can all pass text to each other.
#[derive(Clone, Default, Serialize, Deserialize)]
struct Page {
    is_sealed: bool,
    /// Its own origin first, once it is sealed.
    own: Vec<String>,
    loaded: BTreeSet<String>,
}

#[derive(Serialize, Deserialize)]
struct Saved {
    version: u32,
    page: Page,
}

/// What the agent is about to give a page.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Gift {
    /// A click, or a key that writes nothing.
    Gesture,
    /// Text, a file or a script.
    Content,
}

impl Page {
    fn add(&mut self, url: &str) {
        let origin = web_origin(url);
        if !self.is_sealed && origin.starts_with("http") && self.loaded.len() < MAX_ORIGINS {
            self.loaded.insert(origin);
        }
    }
}

impl Tab {
    fn egress(&self) -> Rc<RefCell<Egress>> {
        self.slots.get()
    }

    /// Closes the ways out that `gift` could take. Without origin rules it does nothing.
    pub async fn brace_for(&self, gift: Gift) -> Result<()> {
        if !self.state.borrow().origins.restricts() {
            return Ok(());
        }
        let egress = self.egress();
        if gift == Gift::Content && self.origins().has_allow_list() && !egress.borrow().page.is_sealed {
            if egress.borrow().loader.is_none() {
                self.learn_what_was_loaded().await;
            }
            self.seal();
        }
        if egress.borrow_mut().windows_held_until.replace(self.browser.now() + WINDOWS_HELD_MS).is_none() {
            self.free_windows_later();
        }
        if !self.close_exits() {
            return Ok(());
        }
        let fence = self.fence.clone();
        // The next input must not take rules that failed for rules in place.
        let forget = |_: &Error| _ = self.fence.close(self.id, Exits::default());
        self.browser.finish(async move { fence.apply().await }).await.inspect_err(forget)
    }

    /// Of a page that is older than the attachment.
    async fn learn_what_was_loaded(&self) {
        let worlds: Vec<_> =
            self.state.borrow().frames.iter().filter_map(|(_, it)| it.world.clone()).collect();
        let ask =
            |world| self.within_frame_time(self.call_in::<Vec<String>>(world, LOADED_BEFORE, json!([])));
        let found = futures::future::join_all(worlds.iter().map(ask)).await;
        found.iter().flatten().flatten().for_each(|url| self.egress().borrow_mut().page.add(url));
    }

    fn seal(&self) {
        let egress = self.egress();
        let page = &mut egress.borrow_mut().page;
        page.own = self.frame_origins();
        page.own.clone().iter().filter(|it| self.origins().check(it).is_ok()).for_each(|it| page.add(it));
        page.is_sealed = true;
        let saved = Saved { version: VERSION, page: page.clone() };
        self.browser.fire("storage.session.set", json!([{ self.seal_key(): saved }]));
    }

    /// For a tab whose every document runs the agent's init scripts, or a blank window of a sealed page's.
    pub(in crate::engine) fn seal_from_start(&self, opener: Option<&Self>) {
        let inherited = opener.map(|opener| opener.egress().borrow().page.clone()).filter(|it| it.is_sealed);
        let scripted = self.has_init_scripts().then(|| Page { is_sealed: true, ..Page::default() });
        self.egress().borrow_mut().page = scripted.or(inherited).unwrap_or_default();
    }

    fn seal_key(&self) -> String {
        format!("sealed.{}", self.id)
    }

    pub(super) fn forget_seal(&self) {
        if self.egress().borrow().page.is_sealed {
            self.browser.fire("storage.session.remove", json!([self.seal_key()]));
        }
    }

    fn frame_origins(&self) -> Vec<String> {
        let state = self.state.borrow();
        let urls =
            std::iter::once(&state.loading.url).chain(state.frames.iter().map(|(_, frame)| &frame.url));
        urls.filter(|url| url.starts_with("http")).map(|url| origin_of(url)).collect()
    }

    /// For a tab that is about to close, whose last requests the debugger will not see.
    pub(in crate::engine) async fn fence_unwatched(&self) -> Result<()> {
        let exits =
            Exits { is_unwatched: true, holds_windows: false, ..self.exits(self.origins().has_allow_list()) };
        if exits.loaded.is_some() && self.fence.close(self.id, exits) {
            self.fence.apply().await
        } else {
            Ok(())
        }
    }

    /// Says whether the fence has anything to apply.
    pub(super) fn close_exits(&self) -> bool {
        let has_allow_list = self.origins().has_allow_list();
        !self.is_gone() && self.fence.close(self.id, self.exits(has_allow_list))
    }

    fn exits(&self, has_allow_list: bool) -> Exits {
        let egress = self.egress();
        let Egress { page, windows_held_until, .. } = &*egress.borrow();
        let (is_sealed, holds_windows) = (page.is_sealed && has_allow_list, windows_held_until.is_some());
        if !is_sealed && !holds_windows {
            return Exits::default();
        }
        let host = |origin: &String| Some(url::Url::parse(origin).ok()?.host_str()?.to_owned());
        let hosts: BTreeSet<String> = self.frame_origins().iter().chain(&page.own).filter_map(host).collect();
        Exits {
            hosts: hosts.into_iter().collect(),
            loaded: is_sealed.then(|| page.loaded.iter().cloned().collect()),
            is_unwatched: self.state.borrow().link != Link::Attached,
            holds_windows,
        }
    }

    /// The rules cannot tell the page's windows from those that the person opens from the same site.
    fn free_windows_later(&self) {
        let (egress, fence, browser, id) = (self.egress(), self.fence.clone(), self.browser.clone(), self.id);
        self.browser.spawn(async move {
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
    pub(in crate::engine) fn refusal_of_window(&self, refusal: Error) -> Error {
        if refusal.code != Code::UrlPolicyBlocked || self.egress().borrow().windows_held_until.is_some() {
            return refusal;
        }
        let message = "The page opened a window at an address that the origin rules refuse. The window was closed, \
            but its first request may have left. Tell the person.";
        Error { message: message.into(), ..refusal }
    }

    /// To be called before the tab's state takes the event.
    pub(super) fn watch_egress(&self, session: Option<&str>, method: &str, event: &Value) {
        if !self.state.borrow().origins.has_allow_list() {
            return;
        }
        match method {
            "Page.frameNavigated" if !event["frame"]["parentId"].is_string() => self.begin_page(event),
            "Network.requestWillBeSent" if event["type"] != "Preflight" && event["type"] != "Document" => {
                self.vouch(session, event, &event["request"]["url"]);
            }
            "Network.webSocketCreated" => self.vouch(session, event, &event["url"]),
            _ => {}
        }
    }

    fn begin_page(&self, event: &Value) {
        let (egress, origin) = (self.egress(), origin_of(event["frame"]["url"].as_str().unwrap_or_default()));
        // A blank document is still its opener's to write in.
        if origin == "about:" {
            return;
        }
        self.forget_seal();
        let egress = &mut *egress.borrow_mut();
        egress.earlier.extend(Some(std::mem::take(&mut egress.page)).filter(|page| page.is_sealed));
        egress.earlier.drain(..egress.earlier.len().saturating_sub(EARLIER_PAGES));
        let is_restored = event["type"] == "BackForwardCacheRestore";
        let restored = egress.earlier.iter().rfind(|page| is_restored && page.own.first() == Some(&origin));
        egress.page = restored.cloned().unwrap_or_default();
        egress.page.is_sealed |= self.has_init_scripts();
        egress.loader = event["frame"]["loaderId"].as_str().map(str::to_owned).filter(|_| !is_restored);
        egress.leaving = self.sessions().into_iter().chain(self.workers()).flatten().collect();
        egress.refused.clear();
    }

    /// After the tab's state has taken a new top document.
    pub(super) fn fence_new_page(&self) {
        if self.state.borrow().origins.restricts() {
            if self.origins().has_allow_list()
                && self.url().starts_with("http")
                && self.egress().borrow().page.is_sealed
            {
                self.seal();
            }
            if self.close_exits() {
                self.apply_fence_soon();
            }
        }
    }

    /// A page that is leaving still sends, and the page after it has not loaded from there.
    fn vouch(&self, session: Option<&str>, event: &Value, url: &Value) {
        let (egress, frames) = (self.egress(), &self.state.borrow().frames);
        let egress = &mut *egress.borrow_mut();
        let is_present = match event["frameId"].as_str() {
            _ if egress.leaving.iter().any(|leaving| Some(leaving.as_str()) == session) => false,
            Some(frame) if frame == frames.top && session.is_none() => {
                egress.loader.as_ref().is_none_or(|loader| event["loaderId"] == *loader)
            }
            Some(frame) => session.is_some() || frames.get(frame).is_some(),
            None => true,
        };
        if is_present {
            egress.page.add(url.as_str().unwrap_or_default());
        }
    }

    /// Whether a subresource's request may leave. `None` until it is known which page made it.
    pub(super) fn may_send_to(&self, url: &str) -> Option<bool> {
        let (egress, origin) = (self.egress(), web_origin(url));
        let Egress { page, earlier, .. } = &mut *egress.borrow_mut();
        let origins = &self.state.borrow().origins;
        if !origins.has_allow_list() || page.loaded.contains(&origin) || origins.check_frame(url).is_ok() {
            return Some(true);
        }
        if !page.is_sealed && (earlier.is_empty() || page.loaded.len() >= MAX_ORIGINS) {
            page.add(url);
            return Some(true);
        }
        (page.is_sealed && !self.is_navigating()).then_some(false)
    }

    pub(super) async fn await_leave_to_send(&self, url: &str) -> bool {
        self.within(VOUCHING_MS, self.changed.until(|| self.may_send_to(url))).await.unwrap_or(false)
    }

    pub(super) fn note_withheld(&self, url: &str) {
        let (egress, origin) = (self.egress(), web_origin(url));
        let refused = &mut egress.borrow_mut().refused;
        if refused.len() < MAX_NOTICES && refused.insert(origin.clone()) {
            self.notices.add(format!(
                "A request to {origin:.100} was blocked: it is not on the allow list, and the page had not loaded \
                 from it before it got your text or script."
            ));
        }
    }
}

impl Engine {
    pub(in crate::engine) async fn restore_seals(&self) -> Result<()> {
        let tabs = self.all_tabs();
        let keys: Vec<String> = tabs.iter().map(|tab| tab.seal_key()).collect();
        let stored = self.browser.api("storage.session.get", json!([keys])).await?;
        for tab in tabs {
            if let Ok(Saved { version: VERSION, page }) = Saved::deserialize(&stored[tab.seal_key()]) {
                tab.egress().borrow_mut().page = page;
                self.fence.close(tab.id, tab.exits(true));
            }
        }
        Ok(())
    }
}

/// A WebSocket counts as a request to its site.
fn web_origin(url: &str) -> String {
    let origin = origin_of(url);
    origin.strip_prefix("ws").map_or_else(|| origin.clone(), |rest| format!("http{rest}"))
}
