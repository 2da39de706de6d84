//! Waits for what a step set going: navigations, requests, mutations and new tabs.

use std::cell::Cell;
use std::rc::Rc;

use chrome::Task;
use chrome::probe::{self, objects};
use futures::future::join_all;
use tab::attachment::injection;
use tab::network::screening;
use tab::read::capture;
use tab::state::loading::Readiness;
use tab::state::model::Depth;
use tab::{Tab, opening};
use wire::happenings::Download;
use wire::times::steps::{COMMIT_MS, DOWNLOAD_LOOK_MS, DOWNLOAD_MS, FIRST_PAINT_MS, PARSING_MS, REQUESTS_MS};
use wire::{Code, Error, Result};

use crate::act::viewer;
use crate::call::attempt;
use crate::call::gate::Call;
use crate::person::sites;
use crate::session::downloads;
use crate::session::saves::Saves;
use crate::state::session::{Session, Told};

const MAX_ROUNDS: usize = 5;

/// The moment before a step's input.
pub struct Mark {
    pub tab: Rc<Tab>,
    /// Where the input went.
    document: Option<u32>,
    frame: Option<String>,
    at: f64,
    commits: u32,
    first_round: Cell<Option<Round>>,
}

/// One wait for the page's mutations, timers and transitions.
struct Round {
    began_at: f64,
    had_requests: bool,
    /// Says whether the page is still changing.
    ended: Task<'static, Result<bool>>,
}

impl Mark {
    /// Begins the first round of `settle` at once.
    pub(crate) fn begin_settling(&self) {
        self.first_round.set((!self.is_superseded()).then(|| self.round()));
    }

    fn round(&self) -> Round {
        let (tab, document) = (self.tab.clone(), self.document);
        let (began_at, had_requests) =
            (tab.browser().now(), tab.state.borrow().loading.has_requests_since(self.at));
        // With no request to wait for, the capture that ends the step can come with this answer.
        let is_last = !had_requests && tab.commits() == self.commits;
        let ended = match tab.top_world().filter(|top| is_last && document == Some(top.document)) {
            Some(top) => capture::after_settling(&tab, &top),
            None => Box::pin(async move { settle_frames(&tab, document).await }),
        };
        Round { began_at, had_requests, ended }
    }

    pub fn caused_requests(&self) -> bool {
        self.tab.state.borrow().loading.last_request_at >= self.at
    }

    /// Whether the document that took the input is gone, or cannot be read.
    pub fn is_superseded(&self) -> bool {
        let is_gone = self.document.is_some_and(|document| self.tab.world(document).is_err());
        is_gone
            || self.tab.commits() != self.commits
            || self.tab.is_navigating()
            || self.tab.obstruction().is_some()
    }
}

pub fn mark(call: &Call, tab: &Rc<Tab>, document: Option<u32>) -> Mark {
    Saves::of(tab, &call.session).begin_step();
    screening::expect_requests(tab);
    mark_without_saves(call, tab, document)
}

/// For a navigation, which saves nothing.
pub fn mark_without_saves(call: &Call, tab: &Rc<Tab>, document: Option<u32>) -> Mark {
    opening::note_input(tab);
    tab.watch.borrow_mut().cause = call.memory.borrow().cause.clone();
    tab.model_mut().is_fresh = false;
    call.memory.borrow_mut().steady = Some((tab.id, tab.commits()));
    call.memory.borrow_mut().last_input = Some((call.browser().now(), tab.commits()));
    if let Some(failure) = tab.update(|state| state.loading.failure.take()) {
        call.note(failure.message);
    }
    let frame = document.and_then(|document| tab.world(document).ok()).map(|world| world.frame);
    Mark {
        tab: tab.clone(),
        document,
        frame,
        at: call.browser().now(),
        commits: tab.commits(),
        first_round: Cell::default(),
    }
}

/// Leaves the model up to date. A dialog, or the page closing its own tab, ends the wait and is no failure.
pub async fn settle(call: &Call, mark: &Mark) -> Result<()> {
    let saves = Saves::of(&mark.tab, &call.session);
    if mark.document.is_none() && !mark.is_superseded() {
        saves.follow_since(mark.at);
    }
    let waited = loop {
        let waited = async {
            wait_for_effects(call, mark, &saves).await?;
            viewer::await_start(&mark.tab).await
        };
        match waited.await {
            Err(error) if viewer::rejoin(call, &error).await => {}
            waited => break waited,
        }
    };
    saves.end_step();
    match waited {
        Err(error) if error.code == Code::DialogOpen => {}
        Err(error) if matches!(error.code, Code::TabClosed | Code::DebuggerDetached) => {
            return if mark.tab.closes_soon().await { Ok(()) } else { Err(error) };
        }
        outcome => outcome?,
    }
    report_downloads(call, DOWNLOAD_MS.min(call.time_left())).await?;
    mark.tab.update(|state| state.loading.failure.take()).map_or(Ok(()), Err)
}

async fn wait_for_effects(call: &Call, mark: &Mark, saves: &Saves) -> Result<()> {
    let tab = &mark.tab;
    let allowance = |ms: f64| ms.min(call.time_left());
    let mut requests_until = None;
    let mut is_busy = true;
    for _ in 0..MAX_ROUNDS {
        if saves.holds_navigation() {
            let released = tab.changed.until(|| (!saves.holds_navigation()).then_some(Ok(())));
            call.off_the_clock(tab.unless_obstructed(released)).await?;
        }
        let top = tab.state.borrow().frames.top.clone();
        if !tab.wait_for_commit(&top, allowance(COMMIT_MS)).await? {
            return Ok(());
        }
        if let Some(frame) = &mark.frame {
            tab.wait_for_commit(frame, allowance(REQUESTS_MS)).await?;
        }
        if tab.commits() != mark.commits {
            tab.wait_until(allowance(PARSING_MS), |it| it.loading.readiness >= Readiness::Parsed).await?;
            sites::enter_present_page(call, tab).await?;
        }
        let commits = tab.commits();
        let begun = mark.first_round.take().filter(|_| commits == mark.commits);
        let Round { began_at, had_requests, ended } = begun.unwrap_or_else(|| mark.round());
        match tab.unless_navigating(ended).await {
            Err(error) if error.code == Code::UnexpectedNavigation => continue,
            outcome => is_busy = outcome?,
        }
        if tab.is_navigating() || tab.commits() != commits || saves.holds_navigation() {
            continue;
        }
        if !had_requests && tab.state.borrow().loading.last_request_at < began_at {
            break;
        }
        let left = *requests_until.get_or_insert(call.clock() + REQUESTS_MS) - call.clock();
        if !tab.wait_until(allowance(left), |it| !it.loading.has_requests_since(mark.at)).await? {
            is_busy = true;
            break;
        }
    }
    tab.update(|state| state.loading.is_busy = is_busy);
    opening::wait_for_new_tabs(tab).await?;
    call.page(if tab.commits() == mark.commits { Depth::AfterAction } else { Depth::Thorough })
        .await
        .map(drop)
}

/// The frame that took the input, and those around it. Says whether one is still changing.
async fn settle_frames(tab: &Tab, document: Option<u32>) -> Result<bool> {
    injection::inject_where_missing(tab).await?;
    let top = tab.top_world().map(|world| world.document);
    let inner = document.filter(|document| Some(*document) != top && tab.world(*document).is_ok());
    let documents = inner.into_iter().chain(top);
    let outcomes = join_all(documents.map(|document| tab.probe(probe::settle(document)))).await;
    outcomes.into_iter().try_fold(false, |is_busy, outcome| Ok::<_, Error>(is_busy | outcome?))
}

pub(crate) async fn download_began(call: &Call) {
    call.engine.changed.until(|| first_untold(&call.session)).await;
}

fn first_untold(session: &Session) -> Option<usize> {
    session.downloads.borrow().iter().position(|it| it.told == Told::Nothing)
}

/// Waits a moment for new downloads to end, and puts them in the next reply.
async fn report_downloads(call: &Call, wait_ms: f64) -> Result<()> {
    let Some(first_new) = first_untold(&call.session) else { return Ok(()) };
    let deadline = call.clock() + wait_ms;
    loop {
        let changed = call.within(DOWNLOAD_LOOK_MS, call.engine.changed.next());
        let all = downloads::of(&call.engine, &call.session).await?;
        if !all.iter().skip(first_new).any(Download::is_under_way) || call.clock() >= deadline {
            downloads::announce(&call.session, all, Told::Beginning);
            return Ok(());
        }
        changed.await;
    }
}

/// A busy machine may paint seconds after the load.
pub async fn wait_for_first_paint(call: &Call, tab: &Tab) {
    let Some(world) = injection::inject_where_missing(tab).await.ok().and_then(|()| tab.top_world()) else {
        return;
    };
    let look =
        async || Ok(tab.probe(objects::has_painted(world.document)).await.unwrap_or(true).then_some(()));
    call.within(FIRST_PAINT_MS.min(call.time_left() / 2.0), attempt::until(call, Some(FIRST_PAINT_MS), look))
        .await;
}
