//! Scrolls a list that draws only what is in view, until it draws a row or a column.

use chrome::probe::{self, Glance};
use tab::Tab;
use tab::state::model::Depth;
use wire::text::quote;
use wire::{Code, NodeId};

use crate::call::gate::Call;
use crate::miss::{Attempt, Miss, Obstacle};

const MAX_SEEKING_MS: f64 = 45_000.0;
const MAX_LISTS: usize = 3;
const MAX_HALVINGS: usize = 32;
const MAX_REDRAWS: usize = 8;
const REDRAW_MS: f64 = 150.0;
const MAX_SCREENS_ACROSS: usize = 60;

/// The words that the call has looked for since its last input. An attempt that is repeated does not look again.
#[derive(Default)]
struct Sought(Option<(String, u32)>);

/// Leaves the list at the row of which the words are a whole cell. Failing that, at the one row that holds them.
pub async fn scroll_to_row(call: &Call, tab: &Tab, words: &str) -> Attempt<()> {
    let lists: Vec<NodeId> = {
        let page = &tab.model().page;
        let is_list = |id: &NodeId| page.tree().get(*id).is_some_and(|it| it.value.is_none());
        page.unfinished().windows().filter(is_list).take(MAX_LISTS).collect()
    };
    let (sought, now) = (call.slots.get::<Sought>(), Some((words.to_owned(), call.writes.get())));
    if lists.is_empty() || sought.borrow().0 == now {
        return Ok(());
    }
    let deadline = call.browser().now() + MAX_SEEKING_MS;
    for list in lists {
        if call.off_the_clock(Seeker { call, tab, list, words, deadline }.seek()).await? {
            return Ok(call.page(Depth::Quick).await.map(drop)?);
        }
    }
    sought.borrow_mut().0 = now;
    Ok(call.page(Depth::Quick).await.map(drop)?)
}

struct Seeker<'s> {
    call: &'s Call,
    tab: &'s Tab,
    list: NodeId,
    words: &'s str,
    deadline: f64,
}

impl Seeker<'_> {
    async fn glance(&self, top: Option<f64>) -> Attempt<Option<Glance>> {
        if let Some(stop) = self.call.interruption() {
            return Err(stop.into());
        }
        Ok(self.tab.probe(probe::glance_at_rows(self.list, top, self.words)).await?)
    }

    /// Says whether it found a whole cell.
    async fn seek(&self) -> Attempt<bool> {
        let Some(start) = self.glance(None).await? else { return Ok(false) };
        if start.is_exact || self.halve(&start).await? {
            return Ok(true);
        }
        let (mut holders, mut top) = (Vec::<(String, f64)>::new(), 0.0);
        while let Some(seen) = self.glance(Some(top)).await? {
            if seen.is_exact {
                return Ok(true);
            }
            let new = Vec::from_iter(
                seen.holders.into_iter().filter(|it| holders.iter().all(|(known, _)| known != it)),
            );
            holders
                .extend(new.into_iter().map(|text| (text, top)).take(5usize.saturating_sub(holders.len())));
            if top >= seen.end {
                break;
            }
            if self.call.browser().now() > self.deadline {
                self.glance(Some(start.top)).await?;
                let (words, share) = (quote(self.words, 80), 100.0 * top / seen.end);
                let message = format!(
                    "No cell in the first {share:.0}% of this long list is {words}. Filter or sort the list."
                );
                return Err(Miss::failed(Code::Timeout, message));
            }
            top = (top + seen.step).min(seen.end);
        }
        self.glance(Some(if let [(_, top)] = holders[..] { top } else { start.top })).await?;
        if holders.len() > 1 {
            let message =
                format!("Several rows hold {}. Give the whole text of a cell.", quote(self.words, 80));
            let texts = Vec::from_iter(holders.into_iter().map(|(text, _)| text));
            return Err(Obstacle::Ambiguous.miss(message).with("candidates", texts));
        }
        Ok(false)
    }

    /// A list that is sorted by such words takes a few looks, however long it is.
    async fn halve(&self, start: &Glance) -> Attempt<bool> {
        let (mut low, mut high, mut seen) = (0.0, start.end, start.clone());
        let mut redraws = 0..MAX_REDRAWS;
        for round in 0..MAX_HALVINGS {
            match seen.direction {
                1 if seen.top < high => low = seen.top + 1.0,
                -1 if seen.top > low => high = seen.top - 1.0,
                // The rows there may be only half drawn.
                0 if round > 0 && redraws.next().is_some() => self.call.sleep(REDRAW_MS).await,
                _ => break,
            }
            let Some(next) = self.glance(Some(f64::midpoint(low, high).ceil())).await? else { break };
            if next.is_exact {
                return Ok(true);
            }
            seen = next;
        }
        Ok(false)
    }
}

/// From the first column on, until `is_there`. If it never is, the grid is put back.
pub async fn scroll_across(call: &Call, tab: &Tab, row: NodeId, is_there: &dyn Fn() -> bool) -> Attempt<()> {
    let mut start = None;
    for screen in 0..MAX_SCREENS_ACROSS {
        let Some(before) = tab.probe(probe::scroll_across(row, screen as f64 * 0.8)).await? else { break };
        start = start.or(Some(before));
        call.page(Depth::Quick).await?;
        if is_there() {
            return Ok(());
        }
    }
    if let Some(start) = start {
        tab.probe(probe::scroll_across(row, start)).await?;
        call.page(Depth::Quick).await?;
    }
    Ok(())
}
