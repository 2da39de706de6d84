//! Asks the person for a site, once.

use page::{Role, States};
use policy::origin_of;
use policy::sites::{Access, Exposure, Openness, Standing, site_of};
use tab::Tab;
use tab::attachment::restrictions;
use tab::network::openness;
use wire::{Code, Error, Result};

use crate::call::asking::{self, Decider};
use crate::call::gate::Call;
use crate::person::permissions;
use crate::state::question::{Answer, Asking, Detail, Topic};

const MAX_FRAME_SITES: usize = 3;

/// What an agent is about to do on a site.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Use {
    Reading,
    /// Going to an address that it wrote itself.
    Visiting,
    /// Having a page go or send there, perhaps with its text.
    Sending,
    Claiming,
    /// Typing, uploading or submitting.
    Working,
}

/// Says whether it had to wait, after which the page may be different.
pub async fn enter(call: &Call, url: &str, usage: Use) -> Result<bool> {
    if usage != Use::Sending {
        restrictions::check_site_access(call.browser(), url).await?;
    }
    let sites = &call.session.sites;
    let may_be_public = match usage {
        Use::Reading => true,
        Use::Visiting => sites.exposure() == Exposure::None,
        Use::Sending => sites.exposure() < Exposure::Wrote,
        Use::Claiming | Use::Working => false,
    };
    if may_be_public && openness::is_unknown(sites, url) {
        call.off_the_clock(openness::look_up(call.browser(), sites, url, true)).await;
        call.engine.save();
    }
    match sites.standing(url) {
        Standing::Allowed(Access::ReadOnly) if usage == Use::Working => Err(sites.refusal(url)),
        Standing::Open | Standing::Allowed(_) => Ok(false),
        Standing::Unasked(Some(Openness::Public)) if may_be_public => Ok(false),
        Standing::Unasked(_) if !sites.was_declined(url) => {
            ask_for(call, url, usage, Vec::new()).await?;
            Box::pin(enter(call, url, usage)).await.map(|_| true)
        }
        _ => Err(sites.refusal(url)),
    }
}

/// Whatever the answer, the session's book has it afterwards.
pub async fn ask_for(call: &Call, url: &str, usage: Use, details: Vec<Detail>) -> Result<()> {
    let site = site_of(url).unwrap_or_default();
    let is_private = call.session.sites.standing(url) == Standing::Unasked(Some(Openness::Private));
    let reason = match usage {
        Use::Claiming => format!("to work in your tab on {site}"),
        Use::Working => format!("to type and act on {site}"),
        _ if is_private => format!("to enter {site}, which knows you or is on a private network"),
        Use::Sending => format!("to let this page send to {site}, which may carry what the agent typed"),
        _ => {
            format!("to open an address on {site}, which may carry what the agent has read on a private site")
        }
    };
    let address = Detail { label: "Address", text: wire::redact::url(url).into_owned() };
    let address = (usage == Use::Visiting && url.trim_end_matches('/') != origin_of(url)).then_some(address);
    let asking = Asking {
        origin: origin_of(url),
        reasons: vec![reason],
        details: address.into_iter().chain(details).collect(),
        ..Asking::default()
    };
    decide(call, &[site], asking).await
}

/// For the sites that a task will need, in one question. One that was refused for now is asked for again.
pub async fn request(
    call: &Call,
    names: &[String],
    purpose: Option<&str>,
) -> Result<Vec<(String, &'static str)>> {
    let (sites, address) = (&call.session.sites, |site: &str| format!("https://{site}/"));
    let is_open = |site: &&String| {
        matches!(sites.standing(&address(site)), Standing::Unasked(_) | Standing::Allowed(Access::ReadOnly))
    };
    let open = Vec::from_iter(names.iter().filter(is_open).cloned());
    if !open.is_empty() {
        let details =
            Vec::from_iter(purpose.map(|text| Detail { label: "Its purpose", text: text.to_owned() }));
        let reasons = open.iter().map(|site| format!("to work on {site}")).collect();
        decide(call, &open, Asking { reasons, details, ..Asking::default() }).await?;
    }
    let outcome = |site: &String| match sites.standing(&address(site)) {
        Standing::Open | Standing::Allowed(Access::Full) => "allowed",
        Standing::Allowed(Access::ReadOnly) => "read only",
        Standing::Unasked(_) => "refused",
        Standing::Blocked => "blocked",
    };
    Ok(names.iter().map(|site| (site.clone(), outcome(site))).collect())
}

async fn decide(call: &Call, names: &[String], asking: Asking) -> Result<()> {
    let (engine, visits) = (&call.engine, &call.session.sites.visits);
    let choices = [
        (Answer::Task, "For this task"),
        (Answer::Always, "Always"),
        (Answer::ReadOnly, "Read only"),
        (Answer::No, "Not now"),
        (Answer::Never, "Never"),
    ];
    let choices = choices.map(|(answer, label)| answer.called(label)).into();
    let answer = asking::ask(call, Asking { topic: Topic::Site, choices, ..asking }, Decider::Person).await?;
    let with = |access| names.iter().map(move |site| (site.clone(), access));
    match answer {
        Answer::No => visits.borrow_mut().declined.extend(names.iter().cloned()),
        Answer::Never => {
            permissions::change_settings(engine, |it| it.blocked.extend(names.iter().cloned())).await?
        }
        Answer::ReadOnly => visits.borrow_mut().granted.sites.extend(with(Access::ReadOnly)),
        _ => visits.borrow_mut().granted.sites.extend(with(Access::Full)),
    }
    if answer == Answer::Always {
        permissions::change_grants(engine, |it| it.sites.extend(with(Access::Full))).await?;
    }
    engine.save();
    Ok(())
}

/// For a page that came without a request that could be held, or that turned out to be private.
pub async fn enter_present_page(call: &Call, tab: &Tab) -> Result<()> {
    tab.origins().check(&tab.source_url())?;
    enter(call, &tab.source_url(), Use::Reading).await?;
    tab.check_origin()
}

/// Says whether an operation that failed so may now succeed.
pub async fn clear_obstacle(call: &Call, error: &Error) -> Result<bool> {
    let Some(tab) = call.bound_tab() else { return Ok(false) };
    match error.code {
        Code::SiteNotAllowed if tab.check_origin().is_err() => {
            enter_present_page(call, &tab).await.map(|()| true)
        }
        Code::TargetNotFound => enter_frames(call, &tab).await,
        _ => Ok(false),
    }
}

/// What was not found may be in a frame that is left out.
async fn enter_frames(call: &Call, tab: &Tab) -> Result<bool> {
    let sites = &call.session.sites;
    let mut urls = openness::withheld_frames(tab);
    urls.retain(|url| {
        matches!(sites.standing(url), Standing::Unasked(_))
            && !sites.was_declined(url)
            && !openness::is_advertising(url)
    });
    let shows_unread_frame = || {
        tab.read(|tree| {
            tree.iter().any(|it| {
                it.role == Role::Iframe && it.children.is_empty() && !it.states.contains(States::UNSEEN)
            })
        })
    };
    if urls.is_empty() || !shows_unread_frame() {
        return Ok(false);
    }
    let names = Vec::from_iter(urls.iter().take(MAX_FRAME_SITES).filter_map(|url| site_of(url)));
    let reasons =
        names.iter().map(|site| format!("to enter {site}, which this page shows in a frame")).collect();
    decide(call, &names, Asking { origin: origin_of(&tab.url()), reasons, ..Asking::default() }).await?;
    Ok(urls.iter().any(|url| tab.may_read(url)))
}
