//! Hands Chromium's events to the tab or the part of the engine that they concern.

use std::rc::Rc;

use serde::Deserialize;
use serde_json::Value;
use wire::requests::TabId;

use super::Engine;
use crate::browser::LinkId;

impl Engine {
    /// Returns the answer, for the events that are questions.
    pub fn on_browser_event(self: &Rc<Self>, name: &str, arguments: &Value) -> bool {
        let (subject, second) = (&arguments[0], &arguments[1]);
        let tab = subject["tabId"].as_i64().and_then(|id| self.tab(id));
        match (name, tab) {
            ("debugger.onEvent", Some(tab)) => {
                let (method, parameters) = (second.as_str().unwrap_or_default(), &arguments[2]);
                let session = subject["sessionId"].as_str();
                tab.on_event(session, method, parameters);
                self.follow_saves(&tab, session, method, parameters);
                match method {
                    "Runtime.bindingCalled" => self.on_hook_report(&tab, session, parameters),
                    "Page.downloadWillBegin" => self.on_download(&tab, parameters),
                    "Page.javascriptDialogOpening" if parameters["type"] == "beforeunload" => {
                        self.on_leave_dialog(&tab, session)
                    }
                    "Page.frameNavigated" if !parameters["frame"]["parentId"].is_string() => {
                        self.on_page_left(&tab)
                    }
                    _ => {}
                }
            }
            ("presence.onInput", Some(tab)) => return self.on_input(&tab, second),
            // No session holds the tab any longer.
            ("presence.onInput", None) => return true,
            ("webRequest.onAuthRequired", Some(tab)) => return tab.on_sign_in_prompt(subject),
            ("webNavigation.onCommitted", Some(tab)) => self.on_new_document(&tab, &subject["frameId"], true),
            ("webNavigation.onDOMContentLoaded", Some(tab)) => {
                self.on_new_document(&tab, &subject["frameId"], false)
            }
            ("tabs.onRegrouped", Some(tab)) => self.check_group(tab),
            ("tabs.onDiscarded", Some(tab)) => tab.detach(),
            ("panel.onOpened", _) => self.panels.borrow_mut().extend(LinkId::deserialize(subject).ok()),
            // The Cancel button on Chromium's banner.
            ("debugger.onDetach", Some(_)) if second == "canceled_by_user" => {
                let engine = self.clone();
                self.browser.spawn(async move { drop(engine.stop().await) });
            }
            ("debugger.onDetach", Some(tab)) => {
                tab.mark_thrown_off();
                tab.guard_again(tab.origins());
            }
            ("debugger.onDetach", None) => self.end_left_headers(subject["tabId"].as_i64()),
            ("tabs.onRemoved", _) => subject.as_i64().into_iter().for_each(|id| self.on_tab_closed(id)),
            ("tabs.onReplaced", _) => {
                if let Some((old, new)) = second.as_i64().zip(subject.as_i64()) {
                    self.on_tab_replaced(old, new);
                }
            }
            ("tabs.onActivated", _) => {
                if let Some((window, tab)) = subject["windowId"].as_i64().zip(subject["tabId"].as_i64()) {
                    self.front.borrow_mut().note_activation(window, tab);
                    self.update_places();
                }
            }
            ("windows.onFocusChanged", _) => {
                self.front.borrow_mut().note_focus(subject.as_i64().unwrap_or(-1));
                self.update_places();
            }
            ("webNavigation.onCreatedNavigationTarget", None) => self.on_window_opened(subject),
            ("downloads.onChanged", _) => self.on_download_changed(subject),
            _ => {}
        }
        false
    }

    fn on_tab_closed(&self, id: TabId) {
        self.front.borrow_mut().forget_tab(id);
        if let Some(tab) = self.forget_tab(id)
            && let Some(session) = self.session(&tab.holding.session)
        {
            session.notices.add(format!("Tab {id} was closed."));
        }
    }
}
