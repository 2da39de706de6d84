//! Tabs that a page opens: those that its hooks divert to the background, and real pop-ups.

use std::rc::Rc;

use policy::origin_of;
use serde::Deserialize;
use serde_json::{Value, json};
use wire::Result;

use super::ownership::Parting;
use super::person::Share;
use super::prompts::{Prompt, program_notice};
use super::steps::clipboard::Copied;
use super::tab::{Dialog, Holding, Leaving, StandIn, Tab, Unsaved};
use super::{Engine, Session};

const OWN_OPENER: i64 = 0;
const ITSELF: i64 = -1;
/// Under a policy, the hooks open a real pop-up here, with its address after the mark.
const WAITING_ROOM: &str = "about:blank#tabwright:";

/// See `Report` in `extension/src/hooks/messages.ts`. The page can forge any of it.
#[derive(Deserialize)]
#[serde(tag = "kind", rename_all = "camelCase", rename_all_fields = "camelCase")]
enum Report {
    Open { url: String, handle: Option<i64> },
    Message { handle: i64, data: Value, target_origin: String },
    Close { handle: i64 },
    Unsaved { is_persons: bool },
    Program { url: String },
    Prompt { prompt: Prompt, is_refused: bool },
    Copied(Copied),
    Download,
    Print,
    NeedsOpener,
}

impl Engine {
    pub(super) fn on_hook_report(self: &Rc<Self>, tab: &Rc<Tab>, cdp_session: Option<&str>, call: &Value) {
        let frame = tab.state.borrow().frames.of_page_context(cdp_session, &call["executionContextId"]);
        let report = serde_json::from_str(call["payload"].as_str().unwrap_or_default());
        let (Some((frame, frame_url)), Ok(report), Some(session)) =
            (frame, report, self.session(&tab.holding.session))
        else {
            return;
        };
        match report {
            Report::Open { url, handle } if tab.take_leave_to_open() => {
                let stand_in = handle.map(|handle| StandIn { frame, handle });
                let holding = Holding { opener: Some(tab.id), stand_in, ..Holding::created_in(&session) };
                let (engine, opener) = (self.clone(), tab.clone());
                tab.announce_new_tab(async move { engine.open_for(&session, &opener, holding, url).await });
            }
            Report::Open { .. } => {
                tab.notices.add("The page tried to open more tabs, and was refused.".into())
            }
            Report::Message { handle, data, target_origin } => {
                let Some((other, other_frame, its_handle)) = self.counterpart(tab, &frame, handle) else {
                    return;
                };
                let address = other.state.borrow().frames.url_of(&other_frame);
                if target_origin == "*" || origin_of(&target_origin) == origin_of(&address) {
                    let origin = origin_of(&frame_url);
                    let message =
                        json!({"kind": "message", "handle": its_handle, "data": data, "origin": origin});
                    other.tell_hooks_later(other_frame, message);
                }
            }
            Report::Close { handle } => {
                let closing = match handle {
                    ITSELF => tab.holding.stand_in.as_ref().map(|_| tab.clone()),
                    OWN_OPENER => None,
                    _ => self.counterpart(tab, &frame, handle).map(|(opened, ..)| opened),
                };
                let (Some(closing), engine) = (closing, self.clone()) else { return };
                session.notices.add(format!("Tab {} was closed by its page.", closing.id));
                self.browser.spawn(async move {
                    drop(engine.let_go(&session, &closing, Parting::CloseAnyway).await)
                });
            }
            Report::Unsaved { is_persons } => {
                let unsaved = if is_persons { Unsaved::Persons } else { Unsaved::Agents };
                tab.hold_dialog(Dialog::before_leaving(Leaving::Frame(frame), unsaved));
            }
            // A blocked page could put its text in these.
            Report::Program { .. } | Report::Copied(_) if tab.shows_barred_content() => {}
            Report::Program { url } => tab.notices.add(program_notice(&url)),
            Report::Copied(copied) => copied.keep(&session, tab),
            Report::Prompt { prompt, is_refused } => tab.notices.add(prompt.notice(is_refused)),
            Report::Download => {
                let source = tab.clone();
                tab.queue_download(true, move |starts| {
                    let kind = if starts { "startDownload" } else { "dropDownload" };
                    source.tell_hooks_later(frame, json!({ "kind": kind }));
                });
            }
            Report::Print => tab.notices.add("The page asked to print. No print dialog was opened.".into()),
            Report::NeedsOpener => {
                let opener =
                    tab.holding.stand_in.as_ref().and(tab.holding.opener).and_then(|id| self.tab(id));
                let opener = opener.unwrap_or_else(|| tab.clone());
                let frame = tab.holding.stand_in.as_ref().map_or(frame, |it| it.frame.clone());
                session.notices.add(format!(
                    "The page needs a real link to the window it opened. If it misbehaves, repeat the action \
                     in tab {}: it will then open a real pop-up.",
                    opener.id
                ));
                opener.tell_hooks_later(frame, json!({"kind": "realPopups"}));
            }
        }
    }

    /// The tab and frame behind one of a frame's stand-ins, with the handle by which it knows that frame.
    fn counterpart(&self, tab: &Tab, frame: &str, handle: i64) -> Option<(Rc<Tab>, String, i64)> {
        if handle == OWN_OPENER {
            let stand_in = tab.holding.stand_in.clone()?;
            return Some((self.tab(tab.holding.opener?)?, stand_in.frame, stand_in.handle));
        }
        let wanted = Some(StandIn { frame: frame.to_owned(), handle });
        let is_opened =
            |other: &Rc<Tab>| other.holding.opener == Some(tab.id) && other.holding.stand_in == wanted;
        let opened = self.all_tabs().into_iter().rfind(is_opened)?;
        let top = opened.state.borrow().frames.top.clone();
        Some((opened, top, OWN_OPENER))
    }

    pub(super) fn tell_opener_of_closing(&self, tab: &Tab) {
        let opener = tab.holding.opener.and_then(|id| self.tab(id));
        if let (Some(opener), Some(StandIn { frame, handle })) = (opener, tab.holding.stand_in.clone()) {
            opener.tell_hooks_later(frame, json!({"kind": "closed", "handle": handle}));
        }
    }

    /// Opens blank and attaches first, so that the policy sees the first request.
    async fn open_for(
        self: &Rc<Self>,
        session: &Rc<Session>,
        opener: &Tab,
        holding: Holding,
        url: String,
    ) -> Result<(Rc<Tab>, String)> {
        let origins = opener.origins();
        origins.check(&url)?;
        let tab = self.open_tab(session, holding).await?;
        let _turn = tab.turn().await;
        tab.attach(&origins).await?;
        tab.follow(&url, &opener.url());
        Ok((tab.clone(), url))
    }

    pub(super) fn on_window_opened(self: &Rc<Self>, details: &Value) {
        let opener = details["sourceTabId"].as_i64().and_then(|id| self.tab(id));
        let first_url = details["url"].as_str().filter(|url| !url.is_empty()).unwrap_or("about:blank");
        let held_back = first_url.strip_prefix(WAITING_ROOM).filter(|url| url.starts_with("http"));
        let (url, is_held_back) = (held_back.unwrap_or(first_url).to_owned(), held_back.is_some());
        // What the person opens from a shared tab is their own.
        let Some((opener, id)) =
            opener.filter(|tab| is_held_back || tab.is_being_driven()).zip(details["tabId"].as_i64())
        else {
            return;
        };
        let Some(session) = self.session(&opener.holding.session) else { return };
        let (engine, origins, source) = (self.clone(), opener.origins(), opener.id);
        let holding = Holding { opener: Some(opener.id), ..Holding::created_in(&session) };
        opener.announce_new_tab(async move {
            if let Err(refusal) = origins.check_frame(&url).and_then(|()| engine.make_room(&session)) {
                engine.browser.fire("tabs.remove", json!([id]));
                return Err(match engine.tab(source).filter(|_| !is_held_back) {
                    Some(opener) => opener.refusal_of_window(refusal),
                    None => refusal,
                });
            }
            let tab = engine.hold(&session, id, holding, Share::default(), true);
            tab.put_off_focus();
            let _turn = tab.turn().await;
            let behind =
                async { engine.put_behind(&engine.browser.api("tabs.get", json!([id])).await?).await };
            // It may have closed itself already, and its first call reports any other failure.
            let _ = futures::join!(behind, tab.attach(&origins));
            if is_held_back {
                // With no referrer the page itself navigates, and so keeps its opener.
                tab.follow(&url, "");
            } else if let Err(refusal) = origins.check_frame(&tab.url()) {
                return engine.let_go(&session, &tab, Parting::CloseAnyway).await.and(Err(refusal));
            }
            Ok((tab.clone(), url))
        });
    }
}
