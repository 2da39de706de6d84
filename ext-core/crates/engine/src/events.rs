//! Hands Chromium's events to the tab or the part of the engine that they concern.

use std::rc::Rc;

use chrome::browser_event::{BrowserEvent, TabEvent};
use chrome::cdp::Event;
use tab::attachment::attach;
use tab::{Tab, prompts};
use wire::TabId;

use crate::person::{control, leaving, permissions, presence};
use crate::session::saves::Saves;
use crate::session::{discards, downloads, emulated, ownership, popups};
use crate::state::engine::Engine;

/// Returns the answer, for the events that are questions.
pub fn on_event(engine: &Rc<Engine>, event: BrowserEvent) -> bool {
    match event {
        BrowserEvent::InTab(id, event) => match (engine.tab(id), event) {
            (Some(tab), event) => return in_held_tab(engine, tab, event),
            (None, TabEvent::Input(_)) => return true,
            (None, TabEvent::DebuggerDetached { .. }) => emulated::end_left_headers(engine, id),
            (None, _) => {}
        },
        BrowserEvent::TabRemoved(id) => on_tab_closed(engine, id),
        BrowserEvent::TabReplaced { old, new } => discards::on_tab_replaced(engine, old, new),
        BrowserEvent::TabActivated { tab, window } => {
            engine.foreground.borrow_mut().note_activation(window, tab);
            presence::update_places(engine);
        }
        BrowserEvent::WindowFocused(window) => {
            engine.foreground.borrow_mut().note_focus(window);
            presence::update_places(engine);
        }
        BrowserEvent::WindowOpened { tab, opener, url } if engine.tab(tab).is_none() => {
            popups::on_window_opened(engine, tab, opener, &url)
        }
        BrowserEvent::WindowOpened { .. } => {}
        BrowserEvent::DownloadChanged { has_new_state } => {
            downloads::on_download_changed(engine, has_new_state)
        }
        BrowserEvent::PermissionsChanged => {
            let own = engine.clone();
            // A failure leaves those in force that were.
            engine.browser().spawn(async move { drop(permissions::load(&own).await) });
        }
        BrowserEvent::PanelOpened(link) => engine.panels.borrow_mut().push(link),
    }
    false
}

fn in_held_tab(engine: &Rc<Engine>, tab: Rc<Tab>, event: TabEvent) -> bool {
    match event {
        TabEvent::Cdp { session, notification } => {
            if let Some(event) =
                tab::attachment::events::on_notification(&tab, session.as_deref(), notification)
            {
                on_cdp_event(engine, &tab, session.as_deref(), &event);
            }
        }
        TabEvent::Input(input) => return presence::on_input(engine, &tab, input),
        TabEvent::SignInPrompt { url, is_proxy } => return prompts::on_sign_in_prompt(&tab, &url, is_proxy),
        TabEvent::NewDocument { frame, is_first_news } => {
            presence::on_new_document(&tab, frame, is_first_news)
        }
        TabEvent::Regrouped => ownership::check_group(engine, tab),
        TabEvent::Discarded => attach::detach(&tab),
        TabEvent::DebuggerDetached { is_by_person: true } => {
            let own = engine.clone();
            engine.browser().spawn(async move { drop(control::stop(&own).await) });
        }
        TabEvent::DebuggerDetached { .. } => {
            attach::mark_thrown_off(&tab);
            attach::guard_again(&tab, tab.origins());
        }
    }
    false
}

fn on_cdp_event(engine: &Rc<Engine>, tab: &Rc<Tab>, cdp_session: Option<&str>, event: &Event) {
    let saves = engine.session(&tab.holding.session).map(|session| Saves::of(tab, &session));
    saves.iter().for_each(|saves| saves.follow(cdp_session, event));
    match event {
        Event::BindingCalled(call) => {
            let frame = tab.state.borrow().frames.of_page_context(cdp_session, call.execution_context_id);
            if let (Some((frame, _)), Ok(report)) = (frame, serde_json::from_str(&call.payload)) {
                saves.iter().for_each(|saves| saves.on_report(frame.clone(), &report));
                popups::on_hook_report(engine, tab, frame, report);
            }
        }
        Event::DownloadBegins(news) => downloads::on_download(engine, tab, news),
        Event::DialogOpening(opening) if opening.r#type == "beforeunload" => {
            leaving::on_leave_dialog(engine, tab, cdp_session)
        }
        // A permission to leave is for one page.
        Event::Committed(commit) if commit.is_top() => tab.share.borrow_mut().may_leave_at = 0.0,
        _ => {}
    }
}

fn on_tab_closed(engine: &Engine, id: TabId) {
    engine.foreground.borrow_mut().forget_tab(id);
    if let Some(tab) = ownership::forget_tab(engine, id)
        && let Some(session) = engine.session(&tab.holding.session)
    {
        session.notices.add(format!("Tab {id} was closed."));
    }
}
