//! Hands Chromium's events to the tab or the part of the engine that they concern.

use std::rc::Rc;

use serde_json::Value;

use super::Engine;

impl Engine {
    pub fn on_browser_event(self: &Rc<Self>, name: &str, arguments: &Value) {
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
                    _ => {}
                }
            }
            // The Cancel button on Chromium's banner.
            ("debugger.onDetach", Some(_)) if second == "canceled_by_user" => {
                let engine = self.clone();
                self.browser.spawn(async move { engine.stop().await });
            }
            ("debugger.onDetach", Some(tab)) => {
                tab.mark_thrown_off();
                tab.guard_again(tab.origins());
            }
            ("debugger.onDetach", None) => self.end_left_headers(subject["tabId"].as_i64()),
            ("tabs.onRemoved", _) => self.on_tab_closed(subject, "was closed"),
            ("tabs.onReplaced", _) => {
                self.on_tab_closed(second, "was discarded by the browser to save memory")
            }
            ("tabs.onActivated", _) => {
                if let Some((window, tab)) = subject["windowId"].as_i64().zip(subject["tabId"].as_i64()) {
                    self.front.borrow_mut().note_activation(window, tab);
                }
            }
            ("windows.onFocusChanged", _) => {
                self.front.borrow_mut().note_focus(subject.as_i64().unwrap_or(-1))
            }
            ("webNavigation.onCreatedNavigationTarget", None) => self.on_window_opened(subject),
            ("downloads.onChanged", _) => self.on_download_changed(subject),
            _ => {}
        }
    }

    fn on_tab_closed(&self, id: &Value, how: &str) {
        if let Some(tab) = id.as_i64().and_then(|id| self.forget_tab(id))
            && let Some(session) = self.session(&tab.holding.session)
        {
            session.notices.add(format!("Tab {} {how}.", tab.id));
        }
    }
}
