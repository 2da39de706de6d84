//! The live links: to each connected profile, and through it to a tab.

use std::time::{Duration, Instant};

use wire::frames::{PROTOCOL_VERSION, check_versions};

use super::check::Check;
use super::program::compare_with_ours;
use super::task;
use crate::bridge::{self, Greeting};
use crate::client::Settings;
use crate::home::Home;
use crate::util::VERSION;

/// The extension looks for its host every five seconds.
const NEXT_ATTEMPT: Duration = Duration::from_secs(8);
const POLL: Duration = Duration::from_millis(100);

/// The person's profiles. The managed browser proves nothing about theirs.
pub async fn await_profiles(home: &Home, is_one_likely: bool) -> Vec<Greeting> {
    let started = Instant::now();
    loop {
        let found = bridge::discover(home).await.into_iter().map(|it| it.greeting);
        let found: Vec<_> = found.filter(|greeting| !greeting.managed).collect();
        if !found.is_empty() || !is_one_likely || started.elapsed() > NEXT_ATTEMPT {
            return found;
        }
        tokio::time::sleep(POLL).await;
    }
}

/// `settings` makes those of a client of that profile.
pub async fn check(
    greeting: &Greeting,
    settings: impl Fn() -> anyhow::Result<Settings>,
) -> anyhow::Result<Vec<Check>> {
    let profile = &greeting.profile;
    let who = format!(
        "{} (profile {})",
        profile.browser_name,
        profile.profile_label.as_ref().unwrap_or(&profile.profile_id)
    );
    if let Err(error) = check_versions(PROTOCOL_VERSION, profile.protocol) {
        let detail = format!("The extension in {who} is too far from this program's version.");
        return Ok(vec![Check::broken("connection", "protocol-mismatch", detail, error.message)]);
    }
    let reload = "Run `tabwright install`, then reload the extension in chrome://extensions.";
    let host = greeting.host_version.as_deref();
    let connection = if host.is_none_or(|host| compare_with_ours(host).is_lt()) {
        let detail = format!("{who} still runs an older host, of version {}.", host.unwrap_or("unknown"));
        Check::broken("connection", "running-host-outdated", detail, reload)
    } else if compare_with_ours(&profile.extension_version).is_lt() {
        let detail = format!("{who} has extension {}, older than {VERSION}.", profile.extension_version);
        Check::warning("connection", "extension-outdated", detail, reload)
    } else {
        let route = if greeting.websocket.is_some() { "the bridge" } else { "native messaging" };
        Check::fine("connection", format!("{who} is connected by {route}."))
    };
    let tab = match task::visit_blank_tab(settings()?).await {
        Ok(()) => Check::fine("tab", format!("{who} opened, read and closed a background tab.")),
        Err(error) => {
            let fix = "Do as that message says. If it lasts, reload the extension in chrome://extensions.";
            Check::broken("tab", "tab-failed", format!("{who} could not work in a tab: {error:#}"), fix)
        }
    };
    let found = task::read_settings(settings()?).await;
    let access = found.as_ref().and_then(|it| site_access(&who, &it.granted_sites));
    let bound = found.map(|it| Check::fine("settings", in_words(&it.settings)));
    Ok([connection].into_iter().chain(bound).chain(access).chain([tab]).collect())
}

fn site_access(who: &str, granted: &[String]) -> Option<Check> {
    let some = Vec::from_iter(granted.iter().map(String::as_str).filter(|it| it.starts_with(['h', '*'])));
    let fix = "In tabwright's details at chrome://extensions, set \"Site access\" to \"On all sites\".";
    let detail = format!(
        "{who} lets the extension into {}.",
        if some.is_empty() { "no site".to_owned() } else { format!("only {}", some.join(", ")) }
    );
    (!some.contains(&"https://*/*"))
        .then(|| Check::broken("extension", "site-access", detail, fix).softened_if(!some.is_empty()))
}

fn in_words(settings: &policy::sites::Settings) -> String {
    let listed = |sites: &std::collections::BTreeSet<String>| {
        if sites.is_empty() { "none".to_owned() } else { Vec::from_iter(sites.iter().cloned()).join(", ") }
    };
    let who = if settings.always_ask {
        "The person is asked whatever a client's flags say"
    } else {
        "A client's flags say who approves"
    };
    format!(
        "{who}. Blocked sites: {}. Sites that ask before every change: {}.",
        listed(&settings.blocked),
        listed(&settings.every_change)
    )
}
