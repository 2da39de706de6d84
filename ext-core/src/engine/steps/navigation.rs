//! navigate, reload, back and forward.

use std::rc::Rc;

use policy::Tier;
use serde_json::json;
use url::Url;
use wire::step::{Arg, Step, WaitUntil};
use wire::text::quote;
use wire::{Code, Result, redact};

use super::{Effect, Operation, needs_nothing, required};
use crate::engine::reply::Output;
use crate::engine::settle::Mark;
use crate::engine::tab::{Dialog, Leaving, Readiness, Unsaved};
use crate::engine::{Cx, Tab};

const ERROR_PAGE_MS: f64 = 300.0;

pub const NAVIGATE: Operation = Operation {
    name: "navigate",
    takes: &[Arg::Url, Arg::WaitUntil],
    help: "url",
    tier: Tier::Write,
    effect: Effect::MayNavigate,
    prepare: |step| web_url(required(step, &step.url, "url")?).map(|_| None),
    run: |cx, step| Box::pin(navigate(cx, step)),
};

pub const RELOAD: Operation = Operation {
    name: "reload",
    takes: &[Arg::BypassCache, Arg::WaitUntil],
    help: "",
    prepare: needs_nothing,
    run: |cx, step| Box::pin(reload(cx, step)),
    ..NAVIGATE
};

pub const BACK: Operation = Operation {
    name: "back",
    takes: &[Arg::WaitUntil],
    run: |cx, step| Box::pin(travel(cx, step, -1)),
    ..RELOAD
};

pub const FORWARD: Operation = Operation {
    name: "forward",
    takes: &[Arg::WaitUntil],
    run: |cx, step| Box::pin(travel(cx, step, 1)),
    ..RELOAD
};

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

async fn navigate(cx: &Cx, step: &Step) -> Result<Output> {
    let url = web_url(required(step, &step.url, "url")?)?;
    cx.rules().origins.check(&url)?;
    cx.note_opened(&url).await?;
    if cx.chosen_tab().is_err() {
        cx.new_tab().await?;
    }
    let tab = cx.tab().await?;
    let here = tab.url();
    let stays = url.split_once('#').is_some_and(|(page, _)| here.split('#').next() == Some(page));
    match stays {
        // An app's router may leave the view.
        true => wait_for_saves(cx, &tab).await,
        false => make_way(cx, &tab, step).await?,
    }
    let (mark, moves) = depart(cx, &tab);
    let going = tab.send(None, "Page.navigate", json!({ "url": url }));
    if step.wait_until == Some(WaitUntil::None) {
        return Ok(Output::default());
    }
    let Some(answer) = cx.engine.browser.within(cx.time_left(), going).await else { return give_up(&tab) };
    let answer = answer?;
    if answer["isDownload"] == true {
        cx.engine.browser.within(ERROR_PAGE_MS, cx.download_began()).await;
        return cx.settle(&mark).await.map(|()| Output::default());
    }
    if let Some(cause) = answer["errorText"].as_str() {
        tab.wait_until(ERROR_PAGE_MS, |state| state.loading.failure.is_some()).await?;
        return Err(tab.failed_to_load(&url, cause));
    }
    match answer["loaderId"].is_string() {
        true => arrive(cx, step, &mark, moves).await,
        false => cx.settle(&mark).await.map(|()| Output::default()),
    }
}

async fn reload(cx: &Cx, step: &Step) -> Result<Output> {
    let tab = cx.tab().await?;
    tab.check_origin()?;
    make_way(cx, &tab, step).await?;
    let (mark, moves) = depart(cx, &tab);
    tab.send(None, "Page.reload", json!({"ignoreCache": step.bypass_cache.unwrap_or(false)})).await?;
    arrive(cx, step, &mark, moves).await
}

async fn travel(cx: &Cx, step: &Step, distance: i64) -> Result<Output> {
    let tab = cx.tab().await?;
    let history = tab.command(None, "Page.getNavigationHistory", json!({})).await?;
    let index = history["currentIndex"].as_i64().and_then(|index| usize::try_from(index + distance).ok());
    let entry = index.and_then(|index| history["entries"].get(index));
    // The blank page with which each of our tabs begins is no place to go back to.
    let entry = entry.filter(|entry| index != Some(0) || entry["url"] != "about:blank").ok_or_else(|| {
        Code::NavigationFailed
            .error(format!("This tab has no page to go {} to. Navigate instead.", step.action))
    })?;
    // A page that comes back from the cache makes no request that could be stopped.
    cx.rules().origins.check(entry["url"].as_str().unwrap_or_default())?;
    make_way(cx, &tab, step).await?;
    let (mark, moves) = depart(cx, &tab);
    tab.send(None, "Page.navigateToHistoryEntry", json!({"entryId": entry["id"]})).await?;
    arrive(cx, step, &mark, moves).await
}

async fn make_way(cx: &Cx, tab: &Rc<Tab>, step: &Step) -> Result<()> {
    if tab.is_navigating() {
        tab.command(None, "Page.stopLoading", json!({})).await?;
        tab.update(|state| state.frames.cancel_navigations());
    }
    if let Some(theirs) = cx.engine.end_if_stuck(tab).await? {
        // Another site gets another process.
        let host = |url: &str| Some(Url::parse(&web_url(url).ok()?).ok()?.host_str()?.to_owned());
        if step.url.as_deref().is_none_or(|url| host(url) == host(&tab.url())) {
            return Err(Code::BrowserOperationFailed.error(format!(
                "The page is stuck in a script, and ending it would also end the person's tab {theirs}, which \
                 shares its process. Close this tab, and tell them."
            )));
        }
    }
    tab.revive();
    wait_for_saves(cx, tab).await;
    ask_to_leave(cx, tab, step).await
}

/// With a dialog open the step fails, and the page keeps its saves.
async fn wait_for_saves(cx: &Cx, tab: &Rc<Tab>) {
    if tab.dialog().is_none() {
        cx.wait_for_saves(tab).await;
    }
}

/// Fails, with a dialog held open, if the page says that it has unsaved work.
pub(super) async fn ask_to_leave(cx: &Cx, tab: &Rc<Tab>, step: &Step) -> Result<()> {
    tab.obstruction().map_or(Ok(()), Err)?;
    hold_for(cx.engine.unsaved_work(tab).await, tab, step)
}

pub(super) fn hold_for(unsaved: Option<Unsaved>, tab: &Rc<Tab>, step: &Step) -> Result<()> {
    if let Some(unsaved) = unsaved.filter(|_| tab.obstruction().is_none()) {
        tab.hold_dialog(Dialog::before_leaving(Leaving::Step(Box::new(step.clone())), unsaved));
    }
    tab.obstruction().map_or(Ok(()), Err)
}

fn depart(cx: &Cx, tab: &Rc<Tab>) -> (Mark, u32) {
    cx.will_write();
    (cx.mark_without_saves(tab, None), tab.state.borrow().loading.moves)
}

async fn arrive(cx: &Cx, step: &Step, mark: &Mark, moves: u32) -> Result<Output> {
    let (tab, wait_until) = (&mark.tab, step.wait_until.unwrap_or_default());
    if wait_until == WaitUntil::None {
        return Ok(Output::default());
    }
    match tab.wait_until(cx.time_left(), |it| it.loading.moves != moves || it.loading.failure.is_some()).await
    {
        Ok(false) => return give_up(tab),
        Err(error) if error.code != Code::DialogOpen || tab.state.borrow().loading.moves == moves => {
            return Err(error);
        }
        _ => {}
    }
    if wait_until == WaitUntil::Load
        && tab.wait_until(cx.time_left(), |it| it.loading.readiness == Readiness::Loaded).await == Ok(false)
    {
        return Err(
            Code::Timeout.error("The page is there, but has not finished loading. It can be read as it is.")
        );
    }
    cx.settle(mark).await.map(|()| Output::default())
}

/// A navigation that is left pending would hold back every later command.
fn give_up(tab: &Tab) -> Result<Output> {
    tab.note_unresponsive();
    tab.update(|state| state.frames.cancel_navigations());
    drop(tab.command(None, "Page.stopLoading", json!({})));
    Err(Code::Timeout
        .error("The site did not answer in time, so loading was stopped. Try a larger timeoutMs."))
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
