//! The browser's own prompts, which are in no page: each is told to the agent, and none blocks its tab.

use std::rc::Rc;

use chrome::cdp;
use chrome::cdp::network::{PausedRequest, Ruling};
use chrome::hooks::Prompt;
use policy::origin_of;
use url::Url;
use wire::redact;
use wire::text::quote;

use crate::network::downloads;
use crate::pdfs;
use crate::tab::Tab;

const ASK_THE_PERSON: &str = "If the task needs it, show the tab and ask the person";
/// Chromium itself follows, or refuses, a redirect to one of these.
const OWN_SCHEMES: [&str; 7] = ["http", "https", "about", "blob", "data", "file", "chrome-extension"];

fn wish(prompt: Prompt) -> &'static str {
    match prompt {
        Prompt::Location => "for the person's location",
        Prompt::Notifications => "to show notifications",
        Prompt::Camera => "to use the camera",
        Prompt::Microphone => "to use the microphone",
        Prompt::Clipboard => "to read the clipboard",
        Prompt::Device => "to connect to a device",
        Prompt::Screen => "to see the screen",
        Prompt::Payment => "to open the payment sheet",
        Prompt::Share => "to open the share sheet",
        Prompt::Files => "to open a file picker that takes no upload",
        Prompt::Window => "for the full screen or a floating window",
        Prompt::Passkey => "for a passkey",
        Prompt::Other => "for a permission",
    }
}

pub fn notice(prompt: Prompt, is_refused: bool) -> String {
    let wish = wish(prompt);
    match is_refused {
        true => {
            format!("The page asked {wish}. The browser's prompt was not opened. {ASK_THE_PERSON} to do it.")
        }
        false => {
            format!("The page asked {wish}, and the browser's prompt is waiting. {ASK_THE_PERSON} to answer.")
        }
    }
}

pub fn program_notice(url: &str) -> String {
    let url = quote(&redact::url(url), 160);
    format!(
        "The page tried to open {url} in another program, which was not started. {ASK_THE_PERSON} to do it."
    )
}

pub fn on_file_picker(tab: &Tab) {
    if Rc::strong_count(&tab.picker_awaited) == 1 {
        tab.notices.add(
            "The page opened a file picker, which was held back. Use upload on the control that opened it."
                .into(),
        );
    }
}

/// The address that last asked for basic auth.
#[derive(Default)]
pub struct Challenge(pub Option<String>);

/// Says whether to cancel. Chromium's prompt would hold the request, and all input to the tab.
pub fn on_sign_in_prompt(tab: &Tab, url: &str, is_proxy: bool) -> bool {
    let origin = origin_of(url);
    if !tab.is_unattended() {
        return false;
    }
    // Another extension may hold a proxy's password.
    if is_proxy {
        tab.notices.add(format!("A proxy asked for a user name and password. {ASK_THE_PERSON} to answer."));
        return false;
    }
    tab.slots.get::<Challenge>().replace(Challenge(Some(url.to_owned())));
    tab.notices.add(format!(
        "{origin} asked for a user name and password (HTTP basic auth or the like). The browser's prompt was \
         cancelled. {ASK_THE_PERSON} to reload it and sign in."
    ));
    true
}

/// Holds back a redirect to another program, and has a download wait its turn.
pub(crate) fn judge_response(tab: &Rc<Tab>, session: Option<&str>, paused: &PausedRequest) {
    let is_redirect = paused.response_status_code.is_some_and(|code| (300..400).contains(&code));
    let next =
        paused.response_header("location").filter(|_| is_redirect).and_then(|url| Url::parse(url).ok());
    let is_attachment = paused
        .response_header("content-disposition")
        .is_some_and(|it| it.trim().to_lowercase().starts_with("attachment"));
    let frames_session = session;
    let (own, session, id) = (tab.clone(), session.map(str::to_owned), paused.request_id.clone());
    let release = move |goes_on| {
        own.fire(
            session.as_deref(),
            cdp::network::rule_on(&id, if goes_on { Ruling::Pass } else { Ruling::Abort }),
        )
    };
    match next.filter(|url| !OWN_SCHEMES.contains(&url.scheme())) {
        Some(url) if tab.is_unattended() => {
            tab.notices.add(program_notice(url.as_str()));
            release(false);
        }
        None if tab.is_unattended() && is_attachment && !is_redirect => {
            downloads::queue_download(tab, false, release)
        }
        _ if is_attachment => release(true),
        _ => pdfs::keep_response(tab, frames_session, paused, move || release(true)),
    }
}
