//! Rows wait on disk until all their columns are known, so that no process holds them in memory.

use std::fs::{self, File};
use std::io::{self, BufRead, BufReader, Write};
use std::ops::Range;
use std::path::PathBuf;

use wire::files::{Existing, Saved, extension_of};
use wire::{Code, Result};

use super::formats::{self, Format};
use super::place::Place;
use crate::artifacts::Artifacts;
use crate::home;

const EXPIRED: &str = "the earlier rows have expired, so collect anew";

pub struct Spool<'s> {
    artifacts: &'s Artifacts,
    session: &'s str,
    id: &'s str,
    path: PathBuf,
}

impl<'s> Spool<'s> {
    pub fn of(artifacts: &'s Artifacts, session: &'s str, id: &'s str) -> Self {
        Self { artifacts, session, id, path: artifacts.draft(session, id, "raw") }
    }

    /// Each row has its number, so one that was sent twice is read once.
    pub fn add(&self, from: usize, rows: &[Vec<String>]) -> io::Result<()> {
        if from > 0 && !self.path.exists() {
            return Err(io::Error::other(EXPIRED));
        }
        let mut lines = Vec::new();
        for numbered in (from..).zip(rows) {
            serde_json::to_writer(&mut lines, &numbered)?;
            lines.push(b'\n');
        }
        home::open_private(&self.path)?.write_all(&lines)
    }

    fn read(
        &self,
        range: Range<usize>,
        columns: &[(usize, String)],
    ) -> io::Result<impl Iterator<Item = io::Result<Vec<String>>>> {
        let file = if range.is_empty() {
            None
        } else {
            Some(File::open(&self.path).map_err(|_| io::Error::other(EXPIRED))?)
        };
        let mut lines = file.into_iter().flat_map(|file| BufReader::new(file).lines());
        Ok(range.map(move |wanted| {
            loop {
                let line = lines.next().ok_or_else(|| io::Error::other(EXPIRED))??;
                let (number, cells): (usize, Vec<String>) = serde_json::from_str(&line)?;
                if number == wanted {
                    return Ok(columns
                        .iter()
                        .map(|(at, _)| cells.get(*at).cloned().unwrap_or_default())
                        .collect());
                }
            }
        }))
    }

    pub fn write_file(
        &self,
        range: Range<usize>,
        columns: &[(usize, String)],
        place: &Place,
    ) -> Result<Saved> {
        let format = Format::of(&extension_of(&place.path.to_string_lossy()))
            .ok_or_else(|| Code::InvalidRequest.error("Rows go to .csv, .tsv, .json, .jsonl or .xlsx."))?;
        let names = Vec::from_iter(columns.iter().map(|(_, name)| name.as_str()));
        let extends =
            place.existing == Existing::Extend && fs::metadata(&place.path).is_ok_and(|it| it.len() > 0);
        place.write(|file| {
            if extends {
                formats::make_ready_for_more(format, &place.path, &names, file)?;
            }
            formats::write(format, &names, !extends, self.read(range, columns)?, file)
        })
    }

    pub fn write_artifact(&self, range: Range<usize>, columns: &[(usize, String)]) -> Result<Saved> {
        let names = Vec::from_iter(columns.iter().map(|(_, name)| name.as_str()));
        let draft = self.artifacts.draft(self.session, self.id, "part");
        let _ = fs::remove_file(&draft);
        let write = || {
            formats::write(
                Format::Separated(b','),
                &names,
                true,
                self.read(range, columns)?,
                &mut home::open_private(&draft)?,
            )
        };
        write().map_err(|cause| self.artifacts.failed(cause))?;
        let stored = self.artifacts.store_file(self.session, self.id, "text/csv", &draft)?;
        Ok(Saved { path: stored.path.to_string_lossy().into_owned(), artifact: Some(stored.artifact.uri) })
    }
}
