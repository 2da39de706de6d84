//! The events that `extension/src/worker/index.ts` forwards.

use serde::Deserialize;
use serde::de::DeserializeOwned;
use serde_json::Value;
use wire::TabId;

use crate::answer::objects;
use crate::cdp::Notification;
use crate::platform::LinkId;
use crate::presence::HeardInput;

pub enum BrowserEvent {
    InTab(TabId, TabEvent),
    TabRemoved(TabId),
    TabReplaced {
        old: TabId,
        new: TabId,
    },
    TabActivated {
        tab: TabId,
        window: i64,
    },
    WindowFocused(i64),
    WindowOpened {
        tab: TabId,
        opener: TabId,
        url: String,
    },
    DownloadChanged {
        has_new_state: bool,
    },
    PanelOpened(LinkId),
    /// The stored settings or grants have changed.
    PermissionsChanged,
}

pub enum TabEvent {
    Cdp {
        session: Option<String>,
        notification: Notification,
    },
    /// `is_by_person` is the Cancel button on Chromium's banner.
    DebuggerDetached {
        is_by_person: bool,
    },
    /// A question: whether it was the person's.
    Input(HeardInput),
    /// A question: whether to cancel.
    SignInPrompt {
        url: String,
        is_proxy: bool,
    },
    NewDocument {
        frame: i64,
        is_first_news: bool,
    },
    Regrouped,
    Discarded,
}

objects! {
    Details {
        tab_id: TabId,
        source_tab_id: TabId,
        window_id: i64,
        frame_id: i64,
        session_id: Option<String>,
        url: Value,
        is_proxy: bool,
        state: Value,
    }
}

fn read<T: DeserializeOwned>(argument: &Value) -> Option<T> {
    T::deserialize(argument).ok()
}

impl BrowserEvent {
    pub fn parse(name: &str, mut arguments: Value) -> Option<Self> {
        let details = Details::deserialize(&arguments[0]).unwrap_or_default();
        let (tab, frame, url) = (details.tab_id, details.frame_id, read(&details.url).unwrap_or_default());
        let in_tab = |event| Self::InTab(tab, event);
        Some(match name {
            "debugger.onEvent" => {
                let parameters = arguments.get_mut(2).map(Value::take).unwrap_or_default();
                let notification = Notification::new(read(&arguments[1])?, parameters);
                in_tab(TabEvent::Cdp { session: details.session_id, notification })
            }
            "debugger.onDetach" => {
                in_tab(TabEvent::DebuggerDetached { is_by_person: arguments[1] == "canceled_by_user" })
            }
            "presence.onInput" => in_tab(TabEvent::Input(read(&arguments[1])?)),
            "webRequest.onAuthRequired" => in_tab(TabEvent::SignInPrompt { url, is_proxy: details.is_proxy }),
            "webNavigation.onCommitted" => in_tab(TabEvent::NewDocument { frame, is_first_news: true }),
            "webNavigation.onDOMContentLoaded" => {
                in_tab(TabEvent::NewDocument { frame, is_first_news: false })
            }
            "tabs.onRegrouped" => in_tab(TabEvent::Regrouped),
            "tabs.onDiscarded" => in_tab(TabEvent::Discarded),
            "tabs.onRemoved" => Self::TabRemoved(read(&arguments[0])?),
            "tabs.onReplaced" => Self::TabReplaced { old: read(&arguments[1])?, new: read(&arguments[0])? },
            "tabs.onActivated" => Self::TabActivated { tab, window: details.window_id },
            "windows.onFocusChanged" => Self::WindowFocused(read(&arguments[0])?),
            "webNavigation.onCreatedNavigationTarget" => {
                Self::WindowOpened { tab, opener: details.source_tab_id, url }
            }
            "downloads.onChanged" => Self::DownloadChanged { has_new_state: details.state.is_object() },
            "storage.onPermissionsChanged" => Self::PermissionsChanged,
            "panel.onOpened" => Self::PanelOpened(read(&arguments[0])?),
            _ => return None,
        })
    }
}
