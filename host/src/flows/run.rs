//! A run over rows: its folder, its ledger and its results. A row is known by its values, so a file can be mended
//! or added to, and the rows that have run are still known.

use std::collections::HashMap;
use std::path::{Path, PathBuf};
use std::time::Duration;
use std::{fs, io};

use page::view::as_cell;
use serde::{Deserialize, Serialize};
use sha2::{Digest, Sha256};
use wire::flows::{Batch, Counts, Inputs, Opening, Row, RowEnding, RowState, Tally, plain_name};
use wire::{Code, Error, FreeFields, Result, redact};

use super::ledger::{Entries, Ledger};
use super::rows::Table;
use crate::{home, util};

const LEDGER: &str = "ledger.jsonl";
/// It holds the rows' values, and goes once no row is pending.
const ORDER: &str = "order.json";
const LIFETIME: Duration = Duration::from_secs(30 * 24 * 3600);
const SAMPLE_ROWS: usize = 3;
const TOLD_FAILURES: usize = 5;
const CUT_OFF: &str = "The run was cut off during this row. Look whether the site has it.";

#[derive(Serialize, Deserialize)]
struct Order {
    version: u32,
    arguments: FreeFields,
    table: Table,
}

pub struct Run {
    pub id: String,
    folder: PathBuf,
    ledger: Ledger,
    table: Table,
    keys: Vec<String>,
    /// No row before it is pending.
    next: usize,
}

fn digest(text: &str) -> String {
    hex::encode(&Sha256::digest(text)[..12])
}

/// Rows that are equal are counted apart.
fn keys_of(Table { columns, rows }: &Table) -> Vec<String> {
    let mut counts = HashMap::<String, usize>::new();
    let key = |row: &Vec<String>| {
        let named = Inputs::from_iter(columns.iter().map(|it| plain_name(it)).zip(row.iter().cloned()));
        let own = digest(&wire::text::json(&named));
        format!("{own}-{}", counts.entry(own.clone()).and_modify(|count| *count += 1).or_insert(1))
    };
    rows.iter().map(key).collect()
}

fn failed(cause: io::Error) -> Error {
    match cause.kind() {
        io::ErrorKind::WouldBlock => {
            Code::LimitExceeded.error("Another call is running these rows now. Wait for it.")
        }
        _ => Code::ArtifactStoreFailed.error(format!("The run's ledger cannot be kept: {cause}.")),
    }
}

fn folder_of(runs: &Path, id: &str) -> Result<PathBuf> {
    let is_plain = !id.is_empty() && id.chars().all(|it| it.is_ascii_alphanumeric() || "-_".contains(it));
    Some(runs.join(id))
        .filter(|it| is_plain && it.join(LEDGER).is_file())
        .ok_or_else(|| Code::CursorExpired.error("There is no such run to resume."))
}

fn read_order(folder: &Path) -> Result<Order> {
    let bytes = fs::read(folder.join(ORDER)).map_err(|_| {
        Code::CursorExpired
            .error(format!("That run has no pending row. See {}.", folder.join("results.csv").display()))
    })?;
    serde_json::from_slice(&bytes)
        .ok()
        .filter(|it: &Order| it.version == 1)
        .ok_or_else(|| failed(io::Error::other("its rows are unreadable")))
}

/// The latest run that has dealt with these rows: most of those that it may have submitted are among them.
fn earlier_run(runs: &Path, job: &str, keys: &[String]) -> Result<Option<String>> {
    let mut folders = Vec::from_iter(home::entries(runs).filter(|it| it.join(LEDGER).is_file()));
    folders.sort_by_cached_key(|it| {
        std::cmp::Reverse(fs::metadata(it.join(LEDGER)).and_then(|it| it.modified()).ok())
    });
    let mut other_job = None;
    for folder in folders {
        if home::is_stale(&folder.join(LEDGER), LIFETIME) {
            let _ = fs::remove_dir_all(&folder);
            continue;
        }
        let (entries, id) = (
            Entries::read(&folder.join(LEDGER)).map_err(failed)?,
            folder.file_name().unwrap_or_default().to_string_lossy().into_owned(),
        );
        let is_sent = |it: &&RowEnding| matches!(it.state, RowState::Done | RowState::Uncertain);
        let (sent, shared) = (
            entries.rows.values().filter(is_sent).count(),
            keys.iter().filter_map(|key| entries.rows.get(key)).filter(is_sent).count(),
        );
        let is_unfinished = folder.join(ORDER).exists();
        let has_no_news = keys.iter().all(|key| entries.rows.contains_key(key));
        let has_begun = keys.iter().any(|key| entries.rows.contains_key(key));
        match job.split(' ').any(|it| entries.job.contains(it)) {
            true if 2 * shared > sent || has_no_news || (has_begun && (is_unfinished || sent == 0)) => {
                return Ok(Some(id));
            }
            false if is_unfinished && 2 * shared > sent => other_job = other_job.or(Some((id, shared))),
            _ => {}
        }
    }
    other_job.map_or(Ok(None), |(id, shared)| {
        Err(Code::InvalidRequest.error(format!(
            "An unfinished run with other steps has done {shared} of these rows, so none ran. To go on with the rest, add resume: \"{id}\". To run them all, add again: true."
        )).with("resume", id))
    })
}

impl Run {
    pub fn order_of(runs: &Path, id: &str) -> Result<FreeFields> {
        Ok(read_order(&folder_of(runs, id)?)?.arguments)
    }

    fn of(id: &str, folder: PathBuf, table: Table) -> Result<Self> {
        let ledger = Ledger::open(&folder.join(LEDGER)).map_err(failed)?;
        Ok(Self { id: id.to_owned(), folder, ledger, keys: keys_of(&table), table, next: 0 })
    }

    pub fn reopen(runs: &Path, id: &str) -> Result<Self> {
        let folder = folder_of(runs, id)?;
        Self::of(id, folder.clone(), read_order(&folder)?.table)
    }

    pub fn open(
        runs: &Path,
        Opening { jobs, order, columns, resume, again, .. }: Opening,
        table: Option<Table>,
    ) -> Result<Self> {
        // Two calls that come at once must not each begin a run.
        let turn = home::open_private(&runs.join("opening.lock")).map_err(failed)?;
        turn.lock().map_err(failed)?;
        let job = Vec::from_iter(jobs.iter().map(|it| digest(it))).join(" ");
        let mut run = match (resume.as_deref().map(str::trim), table) {
            (Some(id), None) => Self::reopen(runs, id)?,
            (Some(id), Some(table)) => Self::of(id, folder_of(runs, id)?, table)?,
            (None, table) => {
                let table = table.unwrap_or_default();
                let earlier = if again { None } else { earlier_run(runs, &job, &keys_of(&table))? };
                let id = earlier.unwrap_or_else(|| digest(&util::random_id(16))[..10].to_owned());
                Self::of(&id, runs.join(&id), table)?
            }
        };
        let names = |columns: &[String]| {
            std::collections::BTreeSet::from_iter(columns.iter().map(|it| plain_name(it)))
        };
        let kept =
            read_order(&run.folder).map_or_else(|_| names(&run.table.columns), |it| names(&it.table.columns));
        if kept != names(&columns) {
            return Err(Code::InvalidRequest.error(
                "These steps use other columns than that run, so its rows cannot be told. Begin a new one.",
            ));
        }
        run.ledger.set_job(&job).map_err(failed)?;
        let order = Order { version: 1, arguments: order, table: std::mem::take(&mut run.table) };
        home::write_atomically(&run.folder.join(ORDER), wire::text::json(&order).as_bytes())
            .map_err(failed)?;
        run.table = order.table;
        // Whoever resumes may have done a failed row by hand.
        let is_retried = |key: &&String| {
            resume.is_none()
                && run
                    .ledger
                    .entries
                    .rows
                    .get(*key)
                    .is_some_and(|it| it.is_unsent && it.state == RowState::Failed)
        };
        for key in Vec::from_iter(run.keys.iter().filter(is_retried).cloned()) {
            run.ledger.note(&key, RowEnding::default()).map_err(failed)?;
        }
        Ok(run)
    }

    fn ending(&self, index: usize) -> RowEnding {
        self.keys.get(index).and_then(|key| self.ledger.entries.rows.get(key)).cloned().unwrap_or_default()
    }

    fn pending(&self) -> impl Iterator<Item = usize> {
        (self.next..self.keys.len()).filter(|index| self.ending(*index).state == RowState::Pending)
    }

    fn values(&self, index: usize) -> Inputs {
        self.table
            .columns
            .iter()
            .cloned()
            .zip(self.table.rows.get(index).cloned().unwrap_or_default())
            .collect()
    }

    pub fn batch(&self) -> Batch {
        let sample = self.pending().take(SAMPLE_ROWS).map(|index| self.values(index)).collect();
        let edition = digest(&(self.keys.concat() + &self.ledger.entries.job));
        Batch {
            run: self.id.clone(),
            edition,
            total: self.keys.len(),
            pending: self.pending().count(),
            sample,
        }
    }

    /// It is uncertain until its end is noted.
    pub fn begin(&mut self) -> Result<Option<Row>> {
        let Some(index) = self.pending().next() else { return Ok(None) };
        self.end(
            index + 1,
            RowEnding { state: RowState::Uncertain, detail: CUT_OFF.into(), ..RowEnding::default() },
        )?;
        self.next = index;
        Ok(Some(Row { number: index + 1, values: self.values(index) }))
    }

    pub fn end(&mut self, number: usize, ending: RowEnding) -> Result<()> {
        let key = number
            .checked_sub(1)
            .and_then(|index| self.keys.get(index))
            .ok_or_else(|| failed(io::ErrorKind::NotFound.into()))?;
        self.ledger.note(key, ending).map_err(failed)
    }

    pub fn close(&self) -> Result<Tally> {
        let endings = Vec::from_iter((0..self.keys.len()).map(|index| self.ending(index)));
        let count = |state| endings.iter().filter(|it| it.state == state).count();
        let counts = Counts {
            total: endings.len(),
            done: count(RowState::Done),
            failed: count(RowState::Failed),
            uncertain: count(RowState::Uncertain),
            pending: count(RowState::Pending),
        };
        let results = self.folder.join("results.csv");
        home::replace(&results, |draft| self.write_results(draft, &endings)).map_err(failed)?;
        if counts.pending == 0 {
            fs::remove_file(self.folder.join(ORDER)).map_err(failed)?;
        }
        let failures =
            (1..).zip(endings).filter(|(_, it)| matches!(it.state, RowState::Failed | RowState::Uncertain));
        Ok(Tally {
            counts,
            failures: failures.take(TOLD_FAILURES).collect(),
            results: results.to_string_lossy().into_owned(),
        })
    }

    fn write_results(&self, path: &Path, endings: &[RowEnding]) -> io::Result<()> {
        // Only a row that went through all the steps shows which columns are secret.
        let is_known = endings.iter().any(|it| it.state == RowState::Done);
        let is_shown = |column: &String| {
            is_known && {
                !redact::is_secret_name(column) && endings.iter().all(|it| !it.secret.contains(column))
            }
        };
        let shown = Vec::from_iter(self.table.columns.iter().map(is_shown));
        let mut writer = csv::Writer::from_writer(home::open_private(path)?);
        let mut write = |own: [&str; 3], cells: &[String]| {
            let cells =
                cells.iter().zip(&shown).filter(|(_, is_shown)| **is_shown).map(|(it, _)| it.as_str());
            writer.write_record(own.into_iter().chain(cells).map(|it| as_cell(it).to_string()))
        };
        write(["row", "status", "detail"], &self.table.columns)?;
        for ((number, ending), cells) in (1_usize..).zip(endings).zip(&self.table.rows) {
            write([&number.to_string(), ending.state.into(), &ending.detail], cells)?;
        }
        writer.flush()
    }
}
