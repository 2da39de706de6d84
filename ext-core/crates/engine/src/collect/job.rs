//! How far a collection has come. Its rows are with the host, so this stays small however long the list is.

use std::cell::RefCell;
use std::collections::VecDeque;
use std::hash::BuildHasher;
use std::ops::{Deref, DerefMut};
use std::rc::Rc;

use chrome::probe::{ListRow, RowBatch};
use policy::scrub;
use rustc_hash::{FxBuildHasher, FxHashSet};
use wire::files::{FileName, FileRequest};
use wire::{Locator, Result, TabId};

use super::columns::Columns;
use crate::call::gate::Call;
use crate::call::host;

const JOBS_KEPT: usize = 4;
const HEAD_ROWS: usize = 5;
/// A list that shifts between two pages does so by a few rows.
const REMEMBERED_ROWS: usize = 2000;

#[derive(Default)]
pub struct Job {
    pub id: String,
    pub tab: TabId,
    pub document: u32,
    pub recipe: String,
    pub next: Option<Locator>,
    pub columns: Columns,
    pub file: Option<FileName>,
    /// How many the host has, and how many of them are in the file.
    pub rows: usize,
    pub written: usize,
    pub head: Vec<Vec<String>>,
    /// Read, and not yet with the host.
    pub waiting: VecDeque<Vec<String>>,
    pub total: Option<usize>,
    /// A control was pressed, and the list has not changed yet.
    pub is_turning: bool,
    pub has_turned: bool,
    /// The address of a request for rows that failed, until it succeeds.
    pub owed: Option<String>,
    pub began_late: bool,
    pub page_prints: FxHashSet<String>,
    /// The rows of this page and the one before that have an identity.
    pub identities: [FxHashSet<u64>; 2],
}

impl Job {
    /// Says whether it is new: a pager may lead round in a circle.
    pub fn begin_page(&mut self, print: &str) -> bool {
        self.identities = [FxHashSet::default(), std::mem::take(&mut self.identities[0])];
        self.page_prints.insert(print.to_owned())
    }

    pub fn take(&mut self, call: &Call, batch: &mut RowBatch) -> Result<()> {
        let places = self.columns.meet(&batch.columns)?;
        for ListRow { cells, unique } in batch.rows.drain(..) {
            let clean = |text: String| {
                call.hide_secrets(&if text.contains("://") { scrub::addresses(&text) } else { text })
            };
            let row = self.columns.lay_out(&places, cells.into_iter().map(clean).collect());
            let identity = FxBuildHasher.hash_one(Vec::from_iter(row.iter().filter(|it| !it.is_empty())));
            if unique && self.identities[0].len() < REMEMBERED_ROWS {
                self.identities[0].insert(identity);
            }
            if unique && self.identities[1].contains(&identity) {
                call.note("A linked row that led a page was on the page before too, and was taken once.");
            } else {
                // Rows slide onto the top of a page. Further down, an equal one is another.
                self.identities[1].clear();
                self.waiting.push_back(row);
            }
        }
        if self.rows == 0 && !self.waiting.is_empty() { self.columns.check_picks() } else { Ok(()) }
    }

    pub async fn hand_over(&mut self, call: &Call, most: usize) -> Result<()> {
        let rows = Vec::from_iter(self.waiting.iter().take(most).cloned());
        let count = rows.len();
        if count > 0 {
            let request = FileRequest::KeepRows {
                session: call.session.id.clone(),
                id: self.id.clone(),
                from: self.rows,
                rows,
            };
            host::files::<()>(call, request).await?;
        }
        self.rows += count;
        self.head.extend(self.waiting.drain(..count).take(HEAD_ROWS - self.head.len()));
        Ok(())
    }

    /// Why rows may be missing, although the list has ended.
    pub fn doubt(&self) -> Option<String> {
        match (self.total, &self.owed) {
            _ if self.began_late => {
                Some("The list was not on its first page, so earlier rows are missing.".to_owned())
            }
            (Some(total), _) if self.rows < total => {
                Some(format!("The list ended, but the page says that it has {total} rows."))
            }
            (None, Some(url)) => {
                Some(format!("The request {url:.150} failed and was not repeated, so rows may be missing."))
            }
            _ => None,
        }
    }
}

#[derive(Default)]
pub struct Jobs(VecDeque<Job>);

/// Goes back to its session when it is dropped.
pub struct Lent(Job, Rc<RefCell<Jobs>>);

impl Jobs {
    pub fn take(call: &Call, id: &str) -> Option<Job> {
        let jobs = call.session.slots.get::<Self>();
        let jobs = &mut jobs.borrow_mut().0;
        jobs.remove(jobs.iter().position(|it| it.id == id)?)
    }

    pub fn lend(call: &Call, job: Job) -> Lent {
        Lent(job, call.session.slots.get())
    }
}

impl Deref for Lent {
    type Target = Job;

    fn deref(&self) -> &Job {
        &self.0
    }
}

impl DerefMut for Lent {
    fn deref_mut(&mut self) -> &mut Job {
        &mut self.0
    }
}

impl Drop for Lent {
    fn drop(&mut self) {
        let jobs = &mut self.1.borrow_mut().0;
        jobs.push_front(std::mem::take(&mut self.0));
        jobs.truncate(JOBS_KEPT);
    }
}
