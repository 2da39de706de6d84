//! The browser's own prompts, which are in no page: each is told to the agent, and none blocks its tab.

use std::rc::Rc;

use policy::origin_of;
use serde::Deserialize;
use serde_json::{Value, json};
use wire::redact;
use wire::text::quote;

use super::{Cx, Tab};

const ASK_THE_PERSON: &str = "If the task needs it, show the tab and ask the person";
/// Chromium itself follows, or refuses, a redirect to one of these.
const OWN_SCHEMES: [&str; 7] = ["http", "https", "about", "blob", "data", "file", "chrome-extension"];

/// See `Prompt` in `extension/src/hooks/messages.ts`.
#[derive(Debug, Clone, Copy, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Prompt {
    Location,
    Notifications,
    Camera,
    Microphone,
    Clipboard,
    Device,
    Screen,
    Payment,
    Share,
    Files,
    Window,
    Passkey,
    Other,
}

impl Prompt {
    fn wish(self) -> &'static str {
        match self {
            Self::Location => "for the person's location",
            Self::Notifications => "to show notifications",
            Self::Camera => "to use the camera",
            Self::Microphone => "to use the microphone",
            Self::Clipboard => "to read the clipboard",
            Self::Device => "to connect to a device",
            Self::Screen => "to see the screen",
            Self::Payment => "to open the payment sheet",
            Self::Share => "to open the share sheet",
            Self::Files => "to open a file picker that takes no upload",
            Self::Window => "for the full screen or a floating window",
            Self::Passkey => "for a passkey",
            Self::Other => "for a permission",
        }
    }

    pub fn notice(self, is_refused: bool) -> String {
        let wish = self.wish();
        match is_refused {
            true => format!(
                "The page asked {wish}. The browser's prompt was not opened. {ASK_THE_PERSON} to do it."
            ),
            false => format!(
                "The page asked {wish}, and the browser's prompt is waiting. {ASK_THE_PERSON} to answer."
            ),
        }
    }
}

pub fn program_notice(url: &str) -> String {
    let url = quote(&redact::url(url), 160);
    format!(
        "The page tried to open {url} in another program, which was not started. {ASK_THE_PERSON} to do it."
    )
}

/// Set while a step is waiting for the tab's file picker.
#[derive(Default)]
struct PickerAwaited(Rc<()>);

/// The pattern for `Fetch.enable` that shows where a navigation is redirected, and which are downloads.
pub fn document_responses() -> Value {
    json!({"resourceType": "Document", "requestStage": "Response"})
}

impl Cx {
    /// While the result lives, a file picker in the tab is the step's own business.
    pub(super) fn awaiting_picker(&self, tab: &Tab) -> Rc<()> {
        tab.slots.get::<PickerAwaited>().borrow().0.clone()
    }
}

impl Tab {
    pub(super) fn on_file_picker(&self) {
        if Rc::strong_count(&self.slots.get::<PickerAwaited>().borrow().0) == 1 {
            self.notices.add(
                "The page opened a file picker, which was held back. Use upload on the control that opened it.".into(),
            );
        }
    }

    /// Says whether to cancel. Chromium's prompt would hold the request, and all input to the tab.
    pub(super) fn on_sign_in_prompt(&self, details: &Value) -> bool {
        let origin = origin_of(details["url"].as_str().unwrap_or_default());
        if !self.is_unattended() {
            return false;
        }
        // Another extension may hold a proxy's password.
        if details["isProxy"] == true {
            self.notices
                .add(format!("A proxy asked for a user name and password. {ASK_THE_PERSON} to answer."));
            return false;
        }
        self.notices.add(format!(
            "{origin} asked for a user name and password (HTTP basic auth or the like). The browser's prompt was \
             cancelled. {ASK_THE_PERSON} to reload it and sign in."
        ));
        true
    }

    /// Takes a `Fetch.requestPaused` of the response stage.
    pub(super) fn judge_response(self: &Rc<Self>, session: Option<&str>, paused: &Value) {
        let header = |name: &str| {
            let mut headers = paused["responseHeaders"].as_array().into_iter().flatten();
            headers.find(|it| it["name"].as_str().is_some_and(|it| it.eq_ignore_ascii_case(name)))?["value"]
                .as_str()
        };
        let (id, is_unattended) = (&paused["requestId"], self.is_unattended());
        let is_redirect =
            paused["responseStatusCode"].as_u64().is_some_and(|code| (300..400).contains(&code));
        let next = header("location").filter(|_| is_redirect).and_then(|url| url::Url::parse(url).ok());
        let is_attachment = header("content-disposition")
            .is_some_and(|it| it.trim().to_lowercase().starts_with("attachment"));
        let go_on = ("Fetch.continueRequest", json!({ "requestId": id }));
        let abort = ("Fetch.failRequest", json!({"requestId": id, "errorReason": "Aborted"}));
        match next.filter(|url| !OWN_SCHEMES.contains(&url.scheme())) {
            Some(url) if is_unattended => {
                self.notices.add(program_notice(url.as_str()));
                drop(self.command(session, abort.0, abort.1));
            }
            None if is_unattended && is_attachment && !is_redirect => {
                let (tab, session) = (self.clone(), session.map(str::to_owned));
                self.queue_download(false, move |starts| {
                    let (method, parameters) = if starts { go_on } else { abort };
                    drop(tab.command(session.as_deref(), method, parameters));
                });
            }
            _ => drop(self.command(session, go_on.0, go_on.1)),
        }
    }
}
