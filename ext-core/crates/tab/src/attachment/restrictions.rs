//! What the browser does not let the extension do, and who can change that.

use chrome::{Browser, api};
use policy::origin_of;
use wire::{Code, Error, Result};

/// A script for such a page would wait for the person's click, and its cookies could not be seen.
pub async fn check_site_access(browser: &Browser, url: &str) -> Result<()> {
    if !browser.call(api::is_withheld(url)).await? {
        return Ok(());
    }
    Err(Code::BrowserRestricted.error(format!(
        "The extension's \"Site access\" leaves out {}. Ask the person to set it to \"On all sites\", or to add \
         that site, in tabwright's details at chrome://extensions.",
        origin_of(url)
    )))
}

/// `chrome.debugger` gives only words. Only a policy keeps it out of a blank tab.
pub fn policy_behind(refusal: &Error, is_blank: bool) -> Option<Error> {
    let says = |words| refusal.message.contains(words);
    let policy = match () {
        () if says("Screenshot capture is restricted") => "DisableScreenshots",
        () if says("Host access is restricted") => "runtime_blocked_hosts in ExtensionSettings",
        () if says("by policy") => "see chrome://policy",
        () if says("Cannot attach to this target") && is_blank => "DeveloperToolsAvailability",
        () => return None,
    };
    Some(Code::BrowserRestricted.error(format!(
        "An administrator's policy ({policy}) keeps extensions from working in this browser's tabs. Tell the \
         person: only their administrator can change it."
    )))
}

pub fn explain_navigation(refusal: Error, url: &str) -> Error {
    if !refusal.message.contains("Not allowed") {
        return refusal;
    }
    Code::BrowserRestricted.error(format!(
        "The browser keeps extensions out of {}: it is the browser's own, or an administrator's policy \
         (runtime_blocked_hosts) lists it. The person must do this part.",
        origin_of(url)
    ))
}
