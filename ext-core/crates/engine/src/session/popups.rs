//! Tabs that a page opens: those that its hooks divert to the background, and real pop-ups.

use std::rc::Rc;

use chrome::api;
use chrome::hooks::{Copied, HookCommand, HookReport, ITSELF, OWN_OPENER};
use policy::origin_of;
use tab::attachment::{attach, wakefulness};
use tab::network::downloads::queue_download;
use tab::network::{egress, interception};
use tab::state::dialog::{Dialog, Leaving, Unsaved};
use tab::state::holding::{Holding, StandIn};
use tab::state::share::Share;
use tab::{Tab, hooks, opening, prompts};
use wire::times::steps::COPYING_MS;
use wire::{Result, TabId};

use crate::person::presence;
use crate::session::ownership::{self, Parting};
use crate::state::engine::Engine;
use crate::state::session::Session;

/// Under a policy, the hooks open a real pop-up here, with its address after the mark.
const WAITING_ROOM: &str = "about:blank#tabwright:";

pub fn on_hook_report(engine: &Rc<Engine>, tab: &Rc<Tab>, frame: String, report: HookReport) {
    let Some(session) = engine.session(&tab.holding.session) else { return };
    match report {
        HookReport::Open { url, handle } if opening::take_leave_to_open(tab) => {
            let stand_in = handle.map(|handle| StandIn { frame, handle });
            let holding = Holding { opener: Some(tab.id), stand_in, ..Holding::created_in(&session.id) };
            let (engine, opener) = (engine.clone(), tab.clone());
            opening::announce_new_tab(tab, async move {
                open_for(&engine, &session, &opener, holding, url).await
            });
        }
        HookReport::Open { .. } => {
            tab.notices.add("The page tried to open more tabs, and was refused.".into())
        }
        HookReport::Message { handle, data, target_origin } => {
            let Some((other, other_frame, its_handle)) = counterpart(engine, tab, &frame, handle) else {
                return;
            };
            let address = other.state.borrow().frames.url_of(&other_frame);
            if target_origin == "*" || origin_of(&target_origin) == origin_of(&address) {
                let origin = origin_of(&tab.state.borrow().frames.url_of(&frame));
                let message = HookCommand::Message { handle: its_handle, data, origin };
                hooks::tell_later(&other, other_frame, message);
            }
        }
        HookReport::Close { handle } => {
            let closing = match handle {
                ITSELF => tab.holding.stand_in.as_ref().map(|_| tab.clone()),
                OWN_OPENER => None,
                _ => counterpart(engine, tab, &frame, handle).map(|(opened, ..)| opened),
            };
            let (Some(closing), engine) = (closing, engine.clone()) else { return };
            session.notices.add(format!("Tab {} was closed by its page.", closing.id));
            engine.browser().clone().spawn(async move {
                drop(ownership::let_go(&engine, &session, &closing, Parting::CloseAnyway).await)
            });
        }
        HookReport::Unsaved { is_persons } => {
            let unsaved = if is_persons { Unsaved::Persons } else { Unsaved::Agents };
            tab.hold_dialog(Dialog::before_leaving(Leaving::Frame(frame), unsaved));
        }
        // A blocked page could put its text in these.
        HookReport::Program { .. } | HookReport::Copied(_) if interception::shows_barred_content(tab) => {}
        HookReport::Program { url } => tab.notices.add(prompts::program_notice(&url)),
        HookReport::Copying => session.copying_until.set(engine.browser().now() + COPYING_MS),
        HookReport::Copied(copied) => {
            keep_copied(&session, tab, copied);
            session.copying_until.take();
            engine.changed.ring();
        }
        HookReport::Prompt { prompt, is_refused } => tab.notices.add(prompts::notice(prompt, is_refused)),
        HookReport::Download => {
            let source = tab.clone();
            queue_download(tab, true, move |starts| {
                hooks::tell_later(
                    &source,
                    frame,
                    if starts { HookCommand::StartDownload } else { HookCommand::DropDownload },
                );
            });
        }
        HookReport::Pdf { url, base64 } => tab::pdfs::keep_blob(tab, url, base64),
        HookReport::Print => tab.notices.add("The page asked to print. No print dialog was opened.".into()),
        HookReport::NeedsOpener => {
            let opener = tab.holding.stand_in.as_ref().and(tab.holding.opener).and_then(|id| engine.tab(id));
            let opener = opener.unwrap_or_else(|| tab.clone());
            let frame = tab.holding.stand_in.as_ref().map_or(frame, |it| it.frame.clone());
            session.notices.add(format!(
                "The page needs a real link to the window it opened. If it misbehaves, repeat the action \
                 in tab {}: it will then open a real pop-up.",
                opener.id
            ));
            hooks::tell_later(&opener, frame, HookCommand::RealPopups);
        }
        _ => {}
    }
}

/// The tab and frame behind one of a frame's stand-ins, with the handle by which it knows that frame.
fn counterpart(engine: &Engine, tab: &Tab, frame: &str, handle: i64) -> Option<(Rc<Tab>, String, i64)> {
    if handle == OWN_OPENER {
        let stand_in = tab.holding.stand_in.clone()?;
        return Some((engine.tab(tab.holding.opener?)?, stand_in.frame, stand_in.handle));
    }
    let wanted = Some(StandIn { frame: frame.to_owned(), handle });
    let is_opened =
        |other: &Rc<Tab>| other.holding.opener == Some(tab.id) && other.holding.stand_in == wanted;
    let opened = engine.all_tabs().into_iter().rfind(is_opened)?;
    let top = opened.state.borrow().frames.top.clone();
    Some((opened, top, OWN_OPENER))
}

/// Opens blank and attaches first, so that the policy sees the first request.
async fn open_for(
    engine: &Rc<Engine>,
    session: &Rc<Session>,
    opener: &Tab,
    holding: Holding,
    url: String,
) -> Result<(Rc<Tab>, String)> {
    let origins = opener.origins();
    origins.check(&url)?;
    let tab = ownership::open_tab(engine, session, holding).await?;
    let _turn = tab.turn().await;
    attach::attach(&tab, &origins).await?;
    opening::follow(&tab, &url, &opener.url());
    Ok((tab.clone(), url))
}

pub fn on_window_opened(engine: &Rc<Engine>, id: TabId, opener: TabId, url: &str) {
    let first_url = if url.is_empty() { "about:blank" } else { url };
    let held_back = first_url.strip_prefix(WAITING_ROOM).filter(|url| url.starts_with("http"));
    let (url, is_held_back) = (held_back.unwrap_or(first_url).to_owned(), held_back.is_some());
    // What the person opens from a shared tab is their own.
    let Some(opener) = engine.tab(opener).filter(|tab| is_held_back || tab.is_being_driven()) else {
        return;
    };
    let Some(session) = engine.session(&opener.holding.session) else { return };
    let (engine, origins, source) = (engine.clone(), opener.origins(), opener.id);
    let holding = Holding { opener: Some(opener.id), ..Holding::created_in(&session.id) };
    opening::announce_new_tab(&opener, async move {
        if let Err(refusal) = origins.check_frame(&url).and_then(|()| ownership::make_room(&engine, &session))
        {
            engine.browser().fire(api::remove_tab(id));
            return Err(match engine.tab(source).filter(|_| !is_held_back) {
                Some(opener) => egress::refusal_of_window(&opener, refusal),
                None => refusal,
            });
        }
        let tab = ownership::hold(&engine, &session, id, holding, Share::default(), true);
        wakefulness::put_off_focus(&tab);
        let _turn = tab.turn().await;
        let behind = async { presence::put_behind(&engine, id).await };
        // It may have closed itself already, and its first call reports any other failure.
        let _ = futures::join!(behind, attach::attach(&tab, &origins));
        if is_held_back {
            // With no referrer the page itself navigates, and so keeps its opener.
            opening::follow(&tab, &url, "");
        } else if let Err(refusal) = origins.check_frame(&tab.url()) {
            return ownership::let_go(&engine, &session, &tab, Parting::CloseAnyway).await.and(Err(refusal));
        }
        Ok((tab.clone(), url))
    });
}

const MAX_COPIED_BYTES: usize = 4_000_000;

fn keep_copied(session: &Session, tab: &Tab, copied: Copied) {
    let is_kept = copied.text.len() + copied.html.len() <= MAX_COPIED_BYTES;
    tab.notices.add(match is_kept {
        true => {
            "Something was copied. clipboardRead gives it, and the person's clipboard is unchanged.".into()
        }
        false => format!("More than {MAX_COPIED_BYTES} bytes were copied, which is too much to keep."),
    });
    session.copied.replace(Some(if is_kept { copied } else { Copied::default() }));
}
