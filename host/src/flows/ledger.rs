//! What has become of each row of a run. A line is on the disk before the step that it speaks of.

use std::collections::HashMap;
use std::fs::File;
use std::io::{self, BufRead, BufReader, Write};
use std::path::Path;

use serde::{Deserialize, Serialize};
use wire::flows::RowEnding;

use crate::home;

const VERSION: u32 = 1;

#[derive(Serialize, Deserialize)]
struct Head {
    version: u32,
    job: String,
}

#[derive(Serialize, Deserialize)]
struct Line {
    key: String,
    #[serde(flatten)]
    ending: RowEnding,
}

#[derive(Default)]
pub struct Entries {
    pub job: String,
    /// The last word on each row, by its key.
    pub rows: HashMap<String, RowEnding>,
}

impl Entries {
    /// A line that a kill cut short was followed by no step.
    pub fn read(path: &Path) -> io::Result<Self> {
        let mut entries = Self::default();
        for line in BufReader::new(File::open(path)?).split(b'\n') {
            let line = line?;
            match (serde_json::from_slice::<Line>(&line), serde_json::from_slice::<Head>(&line)) {
                (Ok(Line { key, ending }), _) => drop(entries.rows.insert(key, ending)),
                (_, Ok(Head { version: VERSION, job })) => entries.job = job,
                (_, Ok(Head { version, .. })) => {
                    return Err(io::Error::other(format!("its version is {version}")));
                }
                _ => {}
            }
        }
        Ok(entries)
    }
}

/// Only one process has it at a time. The system takes it from one that dies.
pub struct Ledger {
    file: File,
    _lock: File,
    pub entries: Entries,
}

impl Ledger {
    pub fn open(path: &Path) -> io::Result<Self> {
        let lock = home::open_private(&path.with_extension("lock"))?;
        lock.try_lock()?;
        Ok(Self { file: home::open_private(path)?, _lock: lock, entries: Entries::read(path)? })
    }

    /// Each begins a line, so that it never goes on with a broken one.
    fn append(&mut self, line: &impl Serialize) -> io::Result<()> {
        self.file.write_all(format!("\n{}", wire::text::json(line)).as_bytes())?;
        self.file.sync_data()
    }

    pub fn set_job(&mut self, job: &str) -> io::Result<()> {
        if self.entries.job != job {
            self.append(&Head { version: VERSION, job: job.to_owned() })?;
            job.clone_into(&mut self.entries.job);
        }
        Ok(())
    }

    pub fn note(&mut self, key: &str, ending: RowEnding) -> io::Result<()> {
        let line = Line { key: key.to_owned(), ending };
        self.append(&line)?;
        self.entries.rows.insert(line.key, line.ending);
        Ok(())
    }
}
