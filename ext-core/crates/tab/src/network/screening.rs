//! Holds back a request of the agent's making that enters a new site, carries its text there, or is consequential.

use std::rc::Rc;

use chrome::cdp;
use chrome::cdp::network::{Paused, PausedRequest, Ruling};
use policy::origin_of;
use policy::risk::{self, Risk};
use policy::sites::{Access, Exposure, Openness, Oversight, Standing, site_of};
use url::Url;
use wire::times::person::SUSPICION_MS;
use wire::times::tabs::DRIVEN_MS;
use wire::{Error, Result};

use crate::network::openness;
use crate::saves::purpose::Purpose;
use crate::saves::routine::Likeness;
use crate::state::watch::{Cause, Held};
use crate::tab::Tab;

const MAX_HELD: usize = 200;

pub enum Verdict {
    Pass,
    Refuse(Error),
    /// The tab would go to a site that may be public.
    LookUp,
    Ask(Matter),
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Matter {
    Entering,
    /// It may take the agent's text or file to another site.
    Carrying,
    Consequence(Risk),
}

/// What must be paused before any input.
pub fn least_paused(tab: &Tab) -> Paused {
    match tab.sites.restricts() || tab.sites.oversight() >= Oversight::Requests {
        _ if tab.state.borrow().origins.restricts() => Paused::All,
        true => Paused::Documents,
        false => Paused::None,
    }
}

/// Chromium applies it before any later command, so nothing waits for it.
pub fn pause(tab: &Tab, paused: Paused) {
    if std::mem::replace(&mut tab.watch.borrow_mut().paused, paused) != paused {
        tab.sessions()
            .iter()
            .for_each(|session| tab.fire(session.as_deref(), cdp::network::intercept(paused)));
    }
}

/// A page loads at full speed until it has had input.
pub fn expect_requests(tab: &Tab) {
    if least_paused(tab) != Paused::None {
        pause(tab, Paused::All);
    }
}

pub(crate) fn begin_page(tab: &Tab, party: &str) {
    refuse_all(tab);
    {
        let watch = &mut *tab.watch.borrow_mut();
        party.clone_into(&mut watch.party);
        watch.told.clear();
        (watch.cause.suspected, watch.cause.gives_files, watch.unsaved_risk) = (None, false, None);
    }
    pause(tab, least_paused(tab));
}

pub(crate) fn screen(tab: &Rc<Tab>, session: Option<&str>, paused: &PausedRequest) {
    if tab.sites.is_handed_over.get() || !tab.is_being_driven() {
        return tab.fire(session, cdp::network::rule_on(&paused.request_id, Ruling::Pass));
    }
    let now = tab.browser().now();
    let delay_ms =
        if tab.saves.borrow().is_in_step(now) { 0.0 } else { now - tab.state.borrow().opened.input_at };
    decide(tab, Held { session: session.map(str::to_owned), paused: paused.clone(), delay_ms });
}

fn decide(tab: &Rc<Tab>, held: Held) {
    match verdict(tab, &held) {
        Verdict::Pass => drop(release(tab, &held)),
        Verdict::Refuse(refusal) => refuse(tab, &held, Some(refusal)),
        Verdict::LookUp => {
            let own = tab.clone();
            tab.browser().spawn(async move {
                openness::look_up(own.browser(), &own.sites, &held.paused.request.url, true).await;
                decide(&own, held);
            });
        }
        Verdict::Ask(_) if tab.watch.borrow().held.len() >= MAX_HELD => refuse(tab, &held, None),
        Verdict::Ask(_) => {
            tab.watch.borrow_mut().held.push_back(held);
            tab.share.borrow_mut().holds_request = true;
            tab.surroundings.held.ring();
        }
    }
}

/// Goes out at once. It fails if the page has given the request up.
pub fn release(tab: &Tab, held: &Held) -> chrome::Task<'static, Result<()>> {
    if purpose(tab, held) == Some(Purpose::Write) && held.delay_ms <= SUSPICION_MS {
        let watch = &mut *tab.watch.borrow_mut();
        watch.writes += 1;
        watch.unsaved_risk.take_if(|_| watch.cause.approved.is_some());
    }
    tab.command(held.session.as_deref(), cdp::network::rule_on(&held.paused.request_id, Ruling::Pass))
}

/// With a `refusal`, the next reply tells of it.
pub fn refuse(tab: &Tab, held: &Held, refusal: Option<Error>) {
    let ruling = if held.paused.resource_type == "Document" { Ruling::Abort } else { Ruling::Block };
    tab.fire(held.session.as_deref(), cdp::network::rule_on(&held.paused.request_id, ruling));
    match refusal {
        Some(refusal) if is_top(tab, held) => tab.update(|state| state.loading.failure = Some(refusal)),
        Some(refusal) if purpose(tab, held) != Some(Purpose::Analytics) => {
            openness::tell_once(
                tab,
                &held.paused.request.url,
                format!("A request of the page was not sent. {}", refusal.message),
            );
        }
        _ => {}
    }
}

/// Chromium sends what is paused when the debugger lets go.
pub fn refuse_all(tab: &Tab) {
    let held = std::mem::take(&mut tab.watch.borrow_mut().held);
    held.iter().for_each(|held| refuse(tab, held, None));
    if !held.is_empty() {
        tab.share.borrow_mut().holds_request = false;
    }
}

fn is_top(tab: &Tab, held: &Held) -> bool {
    held.paused.resource_type == "Document" && held.paused.frame_id == tab.state.borrow().frames.top
}

fn purpose(tab: &Tab, Held { paused, .. }: &Held) -> Option<Purpose> {
    let (request, url) = (&paused.request, Url::parse(&paused.request.url).ok()?);
    let is_posted_form = paused.resource_type == "Document" && request.method == "POST";
    Some(if is_posted_form {
        Purpose::Write
    } else {
        Purpose::of(&request.method, &url, &request.post_data, &tab.url())
    })
}

/// The address of the frame that made it. A frame that its parent wrote is the top page's.
pub fn source_of(tab: &Tab, held: &Held) -> String {
    let url = tab.state.borrow().frames.url_of(&held.paused.frame_id);
    if site_of(&url).is_some() { url } else { tab.url() }
}

pub fn verdict(tab: &Tab, held: &Held) -> Verdict {
    let (sites, url) = (&tab.sites, &held.paused.request.url);
    let ask = |matter| {
        if sites.was_declined(url) { Verdict::Refuse(sites.refusal(url)) } else { Verdict::Ask(matter) }
    };
    let writes = purpose(tab, held) == Some(Purpose::Write);
    match sites.standing(url) {
        Standing::Blocked => return Verdict::Refuse(sites.refusal(url)),
        Standing::Allowed(Access::ReadOnly) if writes => return Verdict::Refuse(sites.refusal(url)),
        Standing::Unasked(openness) if is_top(tab, held) => match openness {
            Some(Openness::Private) => return ask(Matter::Entering),
            _ if may_lead_text_away(tab) => return ask(Matter::Carrying),
            Some(Openness::Public) => {}
            _ => return Verdict::LookUp,
        },
        Standing::Unasked(_) if carries_text(tab, held, writes) => {
            // Only a save is worth a question.
            return if writes { ask(Matter::Carrying) } else { Verdict::Refuse(sites.refusal(url)) };
        }
        _ => {}
    }
    match consequence(tab, held, writes) {
        Some(_) if sites.standing(url) == Standing::Allowed(Access::ReadOnly) => {
            Verdict::Refuse(sites.refusal(url))
        }
        Some(risk) => Verdict::Ask(Matter::Consequence(risk)),
        None => Verdict::Pass,
    }
}

/// A public page has had nothing of the agent's, so its own links carry nothing.
fn may_lead_text_away(tab: &Tab) -> bool {
    let is_untouched = tab.sites.standing(&tab.url()) == Standing::Unasked(Some(Openness::Public));
    tab.sites.exposure() == Exposure::Wrote && (!is_untouched || tab.watch.borrow().cause.is_own_url)
}

fn carries_text(tab: &Tab, held: &Held, writes: bool) -> bool {
    let request = &held.paused.request;
    if tab.sites.exposure() < Exposure::Wrote || openness::is_own_party(tab, &request.url) {
        return false;
    }
    // Chromium leaves out a body that holds a file.
    let may_hold_file = (request.has_post_data && request.post_data.is_empty())
        || (writes && tab.watch.borrow().cause.gives_files);
    // The name of a picture may well be what was searched for.
    let is_picture = matches!(held.paused.resource_type.as_str(), "Image" | "Media" | "Font");
    let address = request
        .url
        .rsplit_once('.')
        .filter(|(_, ending)| is_picture && ending.len() <= 4)
        .map_or(request.url.as_str(), |_| "");
    may_hold_file || [address, &request.post_data].iter().any(|part| tab.sites.holds_typed_text(part))
}

fn consequence(tab: &Tab, held: &Held, writes: bool) -> Option<Risk> {
    let (sites, PausedRequest { request, resource_type, frame_id, .. }) = (&tab.sites, &held.paused);
    let may_act = writes || matches!(resource_type.as_str(), "Document" | "XHR" | "Fetch");
    if sites.oversight() < Oversight::Requests || held.delay_ms > DRIVEN_MS || !may_act {
        return None;
    }
    let Cause { suspected, approved, .. } = tab.watch.borrow().cause;
    let (url, method, body) =
        (Url::parse(&request.url).ok()?, request.method.as_str(), request.post_data.as_str());
    let is_signed_in =
        matches!(sites.standing(&request.url), Standing::Allowed(_)) && !sites.is_public(&request.url);
    let is_overridden = request.headers.iter().any(|(name, value)| {
        name.to_lowercase().starts_with("x-http-method") && value.eq_ignore_ascii_case("delete")
    });
    let named = risk::of_request(&risk::Request {
        method: if is_overridden { "DELETE" } else { method },
        url: &url,
        body,
        writes,
        is_signed_in,
    });
    let is_routine = || {
        tab.saves.borrow().routine.explains(
            frame_id,
            Likeness::of([method, &request.url, body]),
            tab.browser().now(),
        )
    };
    let risk = named.or(suspected.filter(|_| {
        writes && held.delay_ms <= SUSPICION_MS && !risk::only_looks_up(&url) && !is_routine()
    }))?;
    // Sending a message also deletes its draft. Only a yes to paying covers a payment.
    let is_covered = approved.is_some_and(|approved| approved == risk || risk != Risk::Pay);
    let source =
        Some(source_of(tab, held)).filter(|it| site_of(it).is_some() && !tab.watch.borrow().cause.is_own_url);
    (!is_covered && !sites.is_granted(&origin_of(source.as_ref().unwrap_or(&request.url)), risk))
        .then_some(risk)
}
