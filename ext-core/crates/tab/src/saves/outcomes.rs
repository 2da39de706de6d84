//! How the writes that a session caused have ended, until a reply tells it.

use std::fmt;

use wire::TabId;

const MAX_KEPT: usize = 200;
const MAX_LINES: usize = 6;

#[derive(Debug, Clone, PartialEq)]
pub enum Ending {
    Status(u16),
    /// With Chromium's reason.
    Failed(String),
    /// Its status was 200, and its body has GraphQL errors.
    WithErrors,
    Cancelled,
    /// Its page went away first.
    Unanswered,
    /// The wait for it ran out.
    Pending,
}

impl Ending {
    pub fn is_good(&self) -> bool {
        matches!(self, Self::Status(status) if *status < 400)
    }
}

impl fmt::Display for Ending {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Status(status) => write!(formatter, "{status}"),
            Self::Failed(reason) => write!(formatter, "failed ({:.40})", reason.trim_start_matches("net::")),
            Self::WithErrors => write!(formatter, "200 with errors"),
            Self::Cancelled => write!(formatter, "cancelled"),
            Self::Unanswered => write!(formatter, "unanswered"),
            Self::Pending => write!(formatter, "pending"),
        }
    }
}

#[derive(Debug, Clone, PartialEq)]
pub struct SaveOutcome {
    /// Such as `POST /api/notes`.
    pub request: String,
    pub ending: Ending,
}

struct Entry {
    tab: TabId,
    outcome: SaveOutcome,
    times: usize,
}

#[derive(Default)]
pub struct SaveOutcomes(Vec<Entry>);

impl SaveOutcomes {
    pub fn add(&mut self, tab: TabId, outcome: SaveOutcome) {
        if let Some(same) = self.0.iter_mut().find(|it| it.tab == tab && it.outcome == outcome) {
            same.times += 1;
            return;
        }
        if self.0.len() >= MAX_KEPT {
            self.0.remove(self.0.iter().position(|it| it.outcome.ending.is_good()).unwrap_or(0));
        }
        self.0.push(Entry { tab, outcome, times: 1 });
    }

    /// Gives a write another ending, in place of its first if that is still untold.
    pub fn correct(&mut self, tab: TabId, first: SaveOutcome, ending: Ending) {
        if let Some(untold) = self.0.iter_mut().find(|it| it.tab == tab && it.outcome == first) {
            untold.times -= 1;
        }
        self.0.retain(|it| it.times > 0);
        self.add(tab, SaveOutcome { ending, ..first });
    }

    /// The lines of the tabs that are wanted, and how many at their start are failures. Those of tabs other than `own` name theirs.
    pub fn take(&mut self, own: Option<TabId>, is_wanted: impl Fn(TabId) -> bool) -> (Vec<String>, usize) {
        let mut taken: Vec<Entry> = self.0.extract_if(.., |entry| is_wanted(entry.tab)).collect();
        taken.sort_by_key(|entry| entry.outcome.ending.is_good());
        let left = taken.split_off(taken.len().min(MAX_LINES));
        let line = |Entry { tab, outcome, times }: &Entry| {
            let times = if *times > 1 { format!(" ×{times}") } else { String::new() };
            let place =
                if own.is_some_and(|own| own != *tab) { format!(" (tab {tab})") } else { String::new() };
            format!("{} {}{times}{place}", outcome.request, outcome.ending)
        };
        let count = |is_good: bool| -> usize {
            left.iter().filter(|it| it.outcome.ending.is_good() == is_good).map(|it| it.times).sum()
        };
        let rest = (!left.is_empty())
            .then(|| format!("… {} more failed, {} more succeeded", count(false), count(true)));
        let failures = taken.iter().filter(|it| !it.outcome.ending.is_good()).count();
        (taken.iter().map(line).chain(rest).collect(), failures)
    }
}
