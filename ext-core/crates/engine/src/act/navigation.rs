//! Loading a page, and moving through a tab's history.

use std::rc::Rc;

use chrome::cdp::runtime::Evaluation;
use chrome::{api, cdp};
use policy::sites::Exposure;
use tab::Tab;
use tab::attachment::restrictions;
use tab::state::dialog::{Departure, Destination};
use tab::state::loading::{self, Readiness};
use url::Url;
use wire::choices::WaitUntil;
use wire::text::quote;
use wire::times::steps::{CRASH_MS, ERROR_PAGE_MS, STUCK_PAGE_MS};
use wire::{Code, Result, TabId, redact};

use crate::act::settle::{self, Mark};
use crate::act::{confirmation, departing, environment, tabs, viewer};
use crate::call::gate::Call;
use crate::person::sites::{self, Use};
use crate::person::stepping_in;
use crate::state::engine::Engine;

/// An address as people type it: `example.com` means https, and `localhost:3000` http.
pub fn web_url(text: &str) -> Result<String> {
    let text = text.trim();
    if text.contains(redact::REDACTED) {
        let message = "Part of this address was hidden as a secret, so it would not work. Click its link.";
        return Err(Code::InvalidRequest.error(message));
    }
    let authority = text.split(['/', '?', '#']).next().unwrap_or_default();
    let (host, port) =
        authority.rsplit_once(':').map_or((authority, None), |(host, port)| (host, Some(port)));
    let is_local = host.rsplit('.').next() == Some("localhost") || host.parse::<std::net::Ipv4Addr>().is_ok();
    let lacks_scheme =
        (is_local || host.contains('.')) && port.is_none_or(|port| port.parse::<u16>().is_ok());
    let whole = match (lacks_scheme, is_local) {
        (true, true) => format!("http://{text}"),
        (true, false) => format!("https://{text}"),
        _ => text.to_owned(),
    };
    Url::parse(&whole).map(String::from).map_err(|cause| {
        Code::InvalidRequest.error(format!(
            "{} is not a URL ({cause}). Give a whole one, such as https://example.com/page.",
            quote(&redact::url(text), 120)
        ))
    })
}

pub async fn go(call: &Call, destination: Destination, wait_until: WaitUntil) -> Result<()> {
    match &destination {
        Destination::Url(url) => navigate(call, &web_url(url)?, wait_until).await,
        Destination::Reload { bypasses_cache } => {
            let tab = call.tab().await?;
            tab.check_origin()?;
            make_way(call, &tab, &destination, wait_until).await?;
            let (mark, moves) = depart(call, &tab);
            tab.send(None, cdp::page::reload(*bypasses_cache)).await?;
            arrive(call, wait_until, &mark, moves).await
        }
        Destination::Back => travel(call, &destination, (-1, "back"), wait_until).await,
        Destination::Forward => travel(call, &destination, (1, "forward"), wait_until).await,
    }
}

/// As `go`, for an operation that otherwise only reads. It does not wait for the page.
pub async fn set_off(call: &Call, destination: Destination) -> Result<()> {
    stepping_in::giving_way(call, go(call, destination, WaitUntil::None)).await
}

async fn navigate(call: &Call, url: &str, wait_until: WaitUntil) -> Result<()> {
    call.rules().origins.check(url)?;
    let is_own_url = !call.chosen_tab().is_ok_and(|tab| links_to(&tab, url));
    sites::enter(call, url, if is_own_url { Use::Visiting } else { Use::Sending }).await?;
    if is_own_url {
        call.session.sites.note_writing();
    }
    call.memory.borrow_mut().cause.is_own_url = is_own_url;
    environment::note_opened(call, url).await?;
    if call.chosen_tab().is_err() {
        tabs::open(call).await?;
    }
    let tab = call.tab().await?;
    let here = tab.url();
    let stays = url.split_once('#').is_some_and(|(page, _)| here.split('#').next() == Some(page));
    match stays {
        // An app's router may leave the view.
        true => wait_for_saves(call, &tab).await,
        false => make_way(call, &tab, &Destination::Url(url.to_owned()), wait_until).await?,
    }
    let (mut mark, mut moves) = depart(call, &tab);
    let going = tab.send(None, cdp::page::navigate(url));
    if wait_until == WaitUntil::None {
        return Ok(());
    }
    let Some(answer) = tab.within(call.time_left(), going).await else { return give_up(&tab) };
    let mut answer = answer.map_err(|error| restrictions::explain_navigation(error, url))?;
    // The page set off by itself at that moment, as many do after a save.
    if answer.error_text.as_deref() == Some("net::ERR_ABORTED") && !answer.is_download {
        let top = tab.state.borrow().frames.top.clone();
        tab.wait_until(ERROR_PAGE_MS, |state| state.loading.moves != moves).await?;
        tab.wait_for_commit(&top, call.time_left() / 2.0).await?;
        if tab.state.borrow().loading.moves != moves {
            (mark, moves) = depart(call, &tab);
            let Some(again) = tab.within(call.time_left(), tab.send(None, cdp::page::navigate(url))).await
            else {
                return give_up(&tab);
            };
            answer = again?;
        }
    }
    if answer.is_download {
        call.browser().within(ERROR_PAGE_MS, settle::download_began(call)).await;
        return settle::settle(call, &mark).await;
    }
    if let Some(cause) = &answer.error_text {
        tab.wait_until(ERROR_PAGE_MS, |state| state.loading.failure.is_some()).await?;
        return Err(tab
            .update(|state| state.loading.failure.take())
            .unwrap_or_else(|| loading::unreachable_site(url, cause)));
    }
    match answer.loader_id.is_some() {
        true => arrive(call, wait_until, &mark, moves).await,
        false => settle::settle(call, &mark).await,
    }
}

async fn travel(
    call: &Call,
    destination: &Destination,
    (distance, direction): (i64, &str),
    wait_until: WaitUntil,
) -> Result<()> {
    let tab = call.tab().await?;
    let history = tab.command(None, cdp::page::history()).await?;
    let index = usize::try_from(history.current_index + distance).ok();
    let entry = index.and_then(|index| history.entries.get(index));
    // The blank page with which each of our tabs begins is no place to go back to.
    let entry = entry.filter(|entry| index != Some(0) || entry.url != "about:blank").ok_or_else(|| {
        Code::NavigationFailed.error(format!("This tab has no page to go {direction} to. Navigate instead."))
    })?;
    // A page that comes back from the cache makes no request that could be stopped.
    call.rules().origins.check(&entry.url)?;
    sites::enter(call, &entry.url, Use::Reading).await?;
    call.tab().await?;
    make_way(call, &tab, destination, wait_until).await?;
    let (mark, moves) = depart(call, &tab);
    tab.send(None, cdp::page::go_to_entry(entry.id)).await?;
    arrive(call, wait_until, &mark, moves).await
}

async fn make_way(
    call: &Call,
    tab: &Rc<Tab>,
    destination: &Destination,
    wait_until: WaitUntil,
) -> Result<()> {
    if tab.is_navigating() {
        tab.command(None, cdp::page::stop_loading()).await?;
        tab.update(|state| state.frames.cancel_navigations());
    }
    if let Some(theirs) = end_if_stuck(&call.engine, tab).await? {
        // Another site gets another process.
        let host = |url: &str| Some(Url::parse(&web_url(url).ok()?).ok()?.host_str()?.to_owned());
        if !matches!(destination, Destination::Url(url) if host(url) != host(&tab.url())) {
            return Err(Code::BrowserOperationFailed.error(format!(
                "The page is stuck in a script, and ending it would also end the person's tab {theirs}, which \
                 shares its process. Close this tab, and tell them."
            )));
        }
    }
    if tab.update(|state| std::mem::take(&mut state.has_crashed)) {
        tab.update(|state| state.frames.drop_worlds(|_| true));
    }
    wait_for_saves(call, tab).await;
    departing::ask_to_leave(tab, Departure::Navigation(destination.clone(), wait_until)).await
}

/// With a dialog open the step fails, and the page keeps its saves.
async fn wait_for_saves(call: &Call, tab: &Rc<Tab>) {
    if tab.dialog().is_none() {
        departing::wait_for_saves(call, tab).await;
    }
}

/// Such an address is the page's, and not of the agent's making.
fn links_to(tab: &Tab, url: &str) -> bool {
    tab.sites.exposure() != Exposure::None
        && tab.read(|tree| tree.iter().any(|node| node.attribute("href") == Some(url)))
}

fn depart(call: &Call, tab: &Rc<Tab>) -> (Mark, u32) {
    confirmation::forget(tab);
    call.will_write();
    (settle::mark_without_saves(call, tab, None), tab.state.borrow().loading.moves)
}

async fn arrive(call: &Call, wait_until: WaitUntil, mark: &Mark, moves: u32) -> Result<()> {
    let tab = &mark.tab;
    if wait_until == WaitUntil::None {
        return Ok(());
    }
    match tab
        .wait_until(call.time_left(), |it| it.loading.moves != moves || it.loading.failure.is_some())
        .await
    {
        Ok(false) => return give_up(tab),
        Err(error) if viewer::rejoin(call, &error).await => {}
        Err(error) if error.code != Code::DialogOpen || tab.state.borrow().loading.moves == moves => {
            return Err(error);
        }
        _ => {}
    }
    if wait_until == WaitUntil::Load
        && tab.wait_until(call.time_left(), |it| it.loading.readiness == Readiness::Loaded).await == Ok(false)
    {
        return Err(
            Code::Timeout.error("The page is there, but has not finished loading. It can be read as it is.")
        );
    }
    settle::settle(call, mark).await
}

/// A navigation that is left pending would hold back every later command.
fn give_up(tab: &Tab) -> Result<()> {
    tab.note_unresponsive();
    tab.update(|state| state.frames.cancel_navigations());
    stop_loading(tab);
    Err(Code::Timeout
        .error("The site did not answer in time, so loading was stopped. Try a larger timeoutMs."))
}

/// Calls off a navigation that has not committed.
pub fn stop_loading(tab: &Tab) {
    tab.fire(None, cdp::page::stop_loading());
}

/// An extension may not end a script, only its whole process.
/// Returns the person's tab for whose sake a stuck page was spared.
async fn end_if_stuck(engine: &Engine, tab: &Tab) -> Result<Option<TabId>> {
    let is_expendable = |tab: &Tab| tab.holding.created && !tab.share.borrow().was_touched;
    if !tab.update(|state| std::mem::take(&mut state.is_unresponsive)) || !is_expendable(tab) {
        return Ok(None);
    }
    let answer = tab.send(None, cdp::runtime::evaluate(&Evaluation::of("0")));
    if tab.is_navigating() || tab.browser().within(STUCK_PAGE_MS, answer).await.is_some() {
        return Ok(None);
    }
    let mut others = engine.browser().call(api::stuck_with(tab.id)).await?.into_iter();
    if let Some(theirs) = others.find(|id| engine.tab(*id).is_none_or(|other| !is_expendable(&other))) {
        tab.note_unresponsive();
        return Ok(Some(theirs));
    }
    tab.fire(None, cdp::page::crash());
    tab.browser().within(CRASH_MS, tab.changed.until(|| tab.state.borrow().has_crashed.then_some(()))).await;
    Ok(None)
}

#[cfg(test)]
mod tests {
    use super::web_url;

    #[test]
    fn takes_addresses_as_people_type_them() {
        assert_eq!(web_url(" Example.com/a?b:c ").unwrap(), "https://example.com/a?b:c");
        assert_eq!(web_url("localhost:3000").unwrap(), "http://localhost:3000/");
        assert_eq!(web_url("javascript:a.b()").unwrap(), "javascript:a.b()");
        assert!(web_url("not a url").is_err() && web_url("/path").is_err());
    }
}
