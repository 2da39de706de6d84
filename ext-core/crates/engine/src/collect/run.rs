//! One call's share of a collection: read, wait, turn the page, and know when it has ended.

use std::rc::Rc;

use chrome::probe::{self, ListState, RowBatch, RowWish};
use tab::Tab;
use tab::state::dialog::Destination;
use tab::state::model::Depth;
use wire::choices::WaitUntil;
use wire::text::quote;
use wire::{Code, Result};

use super::job::Job;
use super::traffic::{self, Failure};
use super::turning::{self, Way};
use crate::act::{navigation, settle};
use crate::call::gate::Call;

/// Most clients give up on a call after 60 s, and a page may take 15 s more.
const CALL_MS: f64 = 42_000.0;
const LOOK_EVERY_MS: f64 = 100.0;
/// For a request, or a sign that more is being loaded.
const LOADING_MS: f64 = 12_000.0;
/// For a press to change the list, if it set no request going.
const TURNING_MS: f64 = 4000.0;
/// For a list to grow at its end, and for one that has done so before.
const QUIET_MS: [f64; 2] = [700.0, 2500.0];
const PACE_MS: (f64, f64) = (100.0, 1500.0);
const FIRST_BACKOFF_MS: f64 = 1000.0;
const MAX_RETRIES: i32 = 4;
const BATCH_ROWS: usize = 2000;
const MAX_ROWS: usize = 1_000_000;

pub enum Halt {
    End,
    Limit,
    Time,
    Stuck(String),
}

pub struct Run<'r> {
    call: &'r Call,
    job: &'r mut Job,
    last_row: usize,
    /// When rows last came, or more were asked for.
    since: f64,
    /// From when requests may be those for the rows that are awaited.
    asked_at: f64,
    was_at_end: bool,
    grows_by_itself: bool,
    /// How long the last page took.
    turn_ms: f64,
    retries: i32,
    nudges: bool,
    /// The count of rows at which the end was last tried again.
    nudged_at: Option<usize>,
}

impl<'r> Run<'r> {
    pub fn new(call: &'r Call, job: &'r mut Job, limit: Option<usize>) -> Self {
        let (last_row, now) =
            (job.rows.saturating_add(limit.unwrap_or(MAX_ROWS)).min(MAX_ROWS), call.browser().now());
        let nudges = job.rows > 0;
        Self {
            call,
            job,
            last_row,
            since: now,
            asked_at: now,
            was_at_end: false,
            grows_by_itself: nudges,
            turn_ms: 0.0,
            retries: 0,
            nudges,
            nudged_at: None,
        }
    }

    fn now(&self) -> f64 {
        self.call.browser().now()
    }

    fn time_left(&self) -> f64 {
        (self.call.began_at + CALL_MS - self.now()).min(self.call.time_left() - 1000.0)
    }

    pub async fn go(mut self) -> Result<Halt> {
        let tab = self.call.page(Depth::Quick).await?;
        if self.job.is_turning && tab.state.borrow().loading.status.is_some_and(|it| it >= 400) {
            self.ask_again(&tab, traffic::failure_since(&tab, 0.0).is_some_and(|it| it.is_page)).await?;
        }
        loop {
            self.job.hand_over(self.call, self.last_row - self.job.rows).await?;
            if self.job.rows >= self.last_row {
                return Ok(Halt::Limit);
            }
            if self.time_left() <= 0.0 && self.job.rows > 0 {
                return Ok(Halt::Time);
            }
            if let Some(halt) = self.advance(&tab).await? {
                return self.job.hand_over(self.call, self.last_row - self.job.rows).await.map(|()| halt);
            }
        }
    }

    async fn advance(&mut self, tab: &Rc<Tab>) -> Result<Option<Halt>> {
        let is_fetching = tab.is_navigating() || tab.state.borrow().loading.has_requests_since(self.asked_at);
        let may_wait = self.now() - self.since < LOADING_MS;
        // A page that is half there would be read as a short one.
        if self.job.is_turning && is_fetching && self.now() - self.since < TURNING_MS {
            return self.look_again().await;
        }
        let began = self.now();
        let Some(mut batch) = self.read(tab).await? else { return self.look_again().await };
        if let Some(print) = batch.page_print.take() {
            if self.job.rows > 0 && !self.job.is_turning {
                return Ok(Some(Halt::Stuck(
                    "The page was replaced, so the place in the list is lost. Collect anew.".into(),
                )));
            }
            if !self.job.begin_page(&print) {
                self.job.is_turning = false;
                return Ok(Some(Halt::Stuck(
                    "The next page repeats an earlier one, so this may be the end.".into(),
                )));
            }
        }
        self.job.total = batch.total.or(self.job.total);
        self.job.owed.take_if(|url| traffic::has_succeeded(tab, url));
        if !batch.rows.is_empty() {
            self.job.take(self.call, &mut batch)?;
            self.grows_by_itself |= self.was_at_end && !self.job.is_turning;
            self.turn_ms = if self.job.is_turning { began - self.since } else { self.turn_ms };
            (self.job.is_turning, self.since, self.asked_at, self.retries) = (false, self.now(), began, 0);
            self.was_at_end = batch.state == ListState::End;
            let rows = self.job.rows + self.job.waiting.len();
            self.call.responder().progress(
                rows,
                self.job.total.unwrap_or(0).max(rows + 1),
                format!("{rows} rows"),
            );
            return Ok(None);
        }
        match batch.state {
            ListState::Going => Ok(None),
            ListState::End if !self.job.is_turning => self.at_end(tab, is_fetching || batch.is_loading).await,
            _ if (is_fetching || batch.is_loading) && may_wait => self.look_again().await,
            state => self.without_rows(tab, state).await,
        }
    }

    async fn look_again(&self) -> Result<Option<Halt>> {
        self.call.sleep(LOOK_EVERY_MS).await;
        Ok(None)
    }

    /// `None` while the page is being replaced.
    async fn read(&mut self, tab: &Rc<Tab>) -> Result<Option<RowBatch>> {
        let job = &mut *self.job;
        let wish = RowWish {
            job: job.id.clone(),
            recipe: job.recipe.clone(),
            is_turned: job.is_turning,
            nudges: std::mem::take(&mut self.nudges),
            max_rows: (self.last_row - job.rows).min(BATCH_ROWS),
        };
        // Each read comes after a check of the origin, which a capture makes too.
        let documents = match tab.world(job.document).is_ok() && tab.check_origin().is_ok() {
            true => vec![job.document],
            false => self.call.page(Depth::Quick).await?.model().documents(),
        };
        self.call.tab().await?;
        let mut read = None;
        for document in documents {
            let _scrolling = settle::mark_without_saves(self.call, tab, Some(document));
            self.call.allow_navigation();
            let batch = match tab.unless_navigating(tab.probe(probe::read_rows(document, &wish))).await {
                Err(error) if error.code == Code::UnexpectedNavigation => return Ok(None),
                batch => batch?,
            };
            if batch.state != ListState::Absent {
                job.document = document;
                return Ok(Some(batch));
            }
            read = Some(batch);
        }
        Ok(read)
    }

    async fn at_end(&mut self, tab: &Rc<Tab>, is_loading: bool) -> Result<Option<Halt>> {
        self.was_at_end = true;
        let waited = self.now() - self.since;
        let way = turning::way_on(self.call, self.job).await?;
        let has_all = self.job.total.is_some_and(|total| self.job.rows >= total);
        // A button that loads more is often disabled while it does.
        if is_loading && !has_all && waited < if matches!(way, Way::On(_)) { QUIET_MS[0] } else { LOADING_MS }
        {
            return self.look_again().await;
        }
        match way {
            Way::On(_) if self.job.total == Some(self.job.rows) && self.job.next.is_none() => {
                Ok(Some(Halt::End))
            }
            Way::On(control) => {
                self.call.sleep((self.turn_ms / 2.0).clamp(PACE_MS.0, PACE_MS.1)).await;
                (self.job.is_turning, self.job.has_turned, self.since, self.asked_at) =
                    (true, true, self.now(), self.now());
                let pressed = turning::press(self.call, tab, control).await;
                self.job.is_turning = pressed
                    .as_ref()
                    .err()
                    .is_none_or(|error| error.uncertain || error.code == Code::NavigationFailed);
                match pressed {
                    Err(error) if error.code == Code::StaleTarget && self.retries < MAX_RETRIES => {
                        self.retries += 1
                    }
                    // Chromium shows its own page for an error without a body.
                    Err(error) if error.code == Code::NavigationFailed => {
                        return self.without_rows(tab, ListState::Absent).await;
                    }
                    pressed => pressed?,
                }
                Ok(None)
            }
            _ if has_all => Ok(Some(Halt::End)),
            Way::Unclear => Ok(Some(Halt::Stuck(
                "The list has more pages, and no clear way to the next. Give next.".into(),
            ))),
            Way::Doubted(_)
                if waited < QUIET_MS[1] && traffic::failure_since(tab, self.asked_at).is_none() =>
            {
                self.look_again().await
            }
            Way::Doubted(words) => match traffic::failure_since(tab, self.asked_at) {
                Some(failure) => self.recover(tab, failure).await,
                None => Ok(Some(Halt::Stuck(format!(
                    "The page says {}, and no way on was found. Give next.",
                    quote(&words, 80)
                )))),
            },
            Way::Ended if waited < LOOK_EVERY_MS * 3.0 => self.look_again().await,
            Way::Ended => Ok(Some(Halt::End)),
            Way::None => match traffic::failure_since(tab, self.asked_at) {
                Some(failure) => self.recover(tab, failure).await,
                None if is_loading => {
                    Ok(Some(Halt::Stuck("The page keeps saying that it is loading more.".into())))
                }
                // A page that watches its end does not see it leave the view and return within one frame.
                None if self.grows_by_itself
                    && waited >= QUIET_MS[0]
                    && self.nudged_at != Some(self.job.rows) =>
                {
                    (self.nudges, self.nudged_at, self.since) = (true, Some(self.job.rows), self.now());
                    Ok(None)
                }
                None if waited < QUIET_MS[usize::from(self.grows_by_itself)] => self.look_again().await,
                None => Ok(Some(Halt::End)),
            },
        }
    }

    async fn without_rows(&mut self, tab: &Rc<Tab>, state: ListState) -> Result<Option<Halt>> {
        if let Some(failure) = traffic::failure_since(tab, self.asked_at) {
            return self.recover(tab, failure).await;
        }
        if self.now() - self.since < TURNING_MS {
            return self.look_again().await;
        }
        if state == ListState::Absent {
            return Ok(Some(Halt::Stuck(
                "The page that came next does not have the list. It may want a sign-in.".into(),
            )));
        }
        self.job.is_turning = false;
        Ok(Some(match state {
            ListState::Stalled => Halt::Stuck("The list did not draw its next rows.".into()),
            // It went, or was disabled, as it found no more.
            _ if matches!(turning::way_on(self.call, self.job).await?, Way::Ended | Way::None) => Halt::End,
            _ => Halt::Stuck(
                "The control for the next rows changed nothing. This may be the end; else give next.".into(),
            ),
        }))
    }

    async fn recover(&mut self, tab: &Rc<Tab>, failure: Failure) -> Result<Option<Halt>> {
        let Failure { url, status, retry_after_ms, is_page } = failure;
        let answer = status.map_or("no answer".to_owned(), |status| status.to_string());
        self.job.owed.get_or_insert(url.clone());
        let pause = retry_after_ms.unwrap_or(0.0).max(FIRST_BACKOFF_MS * 2.0_f64.powi(self.retries));
        if !matches!(status, Some(429 | 503)) || self.retries >= MAX_RETRIES || pause > self.time_left() {
            let advice = retry_after_ms
                .map(|ms| format!(" Wait {:.0} s before going on.", ms / 1000.0))
                .unwrap_or_default();
            return Ok(Some(Halt::Stuck(format!("The site gave {answer} for {url:.150}.{advice}"))));
        }
        self.call.sleep(pause).await;
        (self.retries, self.turn_ms) = (self.retries + 1, 2.0 * PACE_MS.1);
        self.ask_again(tab, is_page).await.map(|()| None)
    }

    async fn ask_again(&mut self, tab: &Rc<Tab>, is_page: bool) -> Result<()> {
        (self.since, self.asked_at, self.nudges) = (self.now(), self.now(), true);
        if is_page {
            return match navigation::go(
                self.call,
                Destination::Reload { bypasses_cache: false },
                WaitUntil::default(),
            )
            .await
            {
                Err(error) if error.code == Code::NavigationFailed => Ok(()),
                outcome => outcome,
            };
        }
        // Unless the page has tried again by itself, the control is pressed once more.
        self.job.is_turning &= self.job.owed.as_ref().is_some_and(|url| traffic::has_succeeded(tab, url));
        Ok(())
    }
}
