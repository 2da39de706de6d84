//! Learns whether a site is public: it does not know the person, and is on no private network.

use chrome::cdp::Event;
use chrome::cdp::network::Stage;
use chrome::{Browser, api};
use futures::future::join_all;
use page::words::requests::ANALYTICS_SITES;
use policy::sites::{Openness, Oversight, Sites, Standing, is_within, site_of};

use crate::tab::Tab;

const DOCUMENTS_KEPT: usize = 50;
const MAX_NOTICES: usize = 3;

pub fn is_unknown(sites: &Sites, url: &str) -> bool {
    matches!(sites.standing(url), Standing::Unasked(None | Some(Openness::PublicInFrames)))
}

/// What cannot be looked up is private.
pub async fn look_up(browser: &Browser, sites: &Sites, url: &str, with_storage: bool) {
    let Some(site) = site_of(url) else { return };
    let found = match browser.call(api::knows_person(url, with_storage)).await {
        Ok(false) if with_storage => Openness::Public,
        Ok(false) => Openness::PublicInFrames,
        _ => Openness::Private,
    };
    let visits = &mut *sites.visits.borrow_mut();
    let known = visits.openness.entry(site).or_insert(found);
    if *known == Openness::PublicInFrames {
        *known = found;
    }
}

/// Whether that address belongs to the party whose page the tab shows.
pub fn is_own_party(tab: &Tab, url: &str) -> bool {
    let (party, site) = (&tab.watch.borrow().party, site_of(url).unwrap_or_default());
    (!party.is_empty() && is_within(&site, party)) || site_of(&tab.url()) == Some(site)
}

/// The addresses of the frames that are not read for want of the person's leave, one for each site.
pub fn withheld_frames(tab: &Tab) -> Vec<String> {
    if !tab.sites.restricts() {
        return Vec::new();
    }
    let mut urls = Vec::from_iter(tab.state.borrow().frames.iter().map(|(_, frame)| frame.url.clone()));
    urls.retain(|url| site_of(url).is_some() && tab.sites.admit_reading(url, true).is_err());
    urls.sort_by_cached_key(|url| site_of(url));
    urls.dedup_by_key(|url| site_of(url));
    urls
}

pub fn is_advertising(url: &str) -> bool {
    site_of(url).is_some_and(|site| ANALYTICS_SITES.iter().any(|known| is_within(&site, known)))
}

/// Before a page is read. A notice names the frames that are left out.
pub async fn look_up_frames(tab: &Tab) {
    if tab.sites.oversight() < Oversight::Sites || tab.check_origin().is_err() {
        return;
    }
    let unknown =
        withheld_frames(tab).into_iter().filter(|url| tab.sites.standing(url) == Standing::Unasked(None));
    join_all(
        unknown.map(
            |url| async move { look_up(tab.browser(), &tab.sites, &url, is_own_party(tab, &url)).await },
        ),
    )
    .await;
    for url in withheld_frames(tab).iter().filter(|url| !is_advertising(url)) {
        tell_once(tab, url, format!("A frame is left out. {}", tab.sites.refusal(url).message));
    }
}

pub(crate) fn tell_once(tab: &Tab, url: &str, notice: String) {
    let told = &mut tab.watch.borrow_mut().told;
    if told.len() < MAX_NOTICES && told.insert(site_of(url).unwrap_or_default()) {
        tab.notices.add(notice);
    }
}

/// Only its answer shows that a name leads to a private network, or that the browser has a password for it.
pub(crate) fn follow(tab: &Tab, event: &Event) {
    let Event::Network(traffic) = event else { return };
    if tab.sites.oversight() < Oversight::Sites {
        return;
    }
    let documents = &mut tab.watch.borrow_mut().documents;
    let is_private = match traffic.stage {
        Stage::RequestWillBeSent if traffic.r#type == "Document" => {
            documents.push_front((traffic.request_id.clone(), traffic.request.url.clone()));
            return documents.truncate(DOCUMENTS_KEPT);
        }
        Stage::RequestWillBeSentExtraInfo => {
            traffic.headers.keys().any(|name| name.eq_ignore_ascii_case("authorization"))
        }
        Stage::ResponseReceivedExtraInfo => {
            matches!(traffic.address_space.as_str(), "Loopback" | "Local" | "Private")
        }
        _ => false,
    };
    let asked = documents.iter().find(|(id, _)| is_private && *id == traffic.request_id);
    tab.sites
        .visits
        .borrow_mut()
        .openness
        .extend(asked.and_then(|(_, url)| site_of(url)).map(|site| (site, Openness::Private)));
}
