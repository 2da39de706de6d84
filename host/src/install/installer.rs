//! One installation: what it works on, and what it has done.

use std::fs::File;
use std::path::PathBuf;

use anyhow::Context;
use serde::Serialize;

use super::changes::Changes;
use super::clients::Client;
use super::ledger::Ledger;
use super::machine::Machine;
use super::serving::Serving;
use crate::home::{self, Home};

pub struct Installer {
    pub home: Home,
    pub machine: Machine,
    pub ledger: Ledger,
    pub changes: Changes,
    pub warnings: Vec<String>,
    pub errors: Vec<String>,
    pub outcomes: Vec<Outcome>,
    /// Installations take turns, so that none loses another's records.
    turn: Option<File>,
}

/// What became of one client's file.
#[derive(Debug, Serialize)]
pub struct Outcome {
    pub client: Client,
    pub config: PathBuf,
    pub changed: bool,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub error: Option<String>,
}

#[derive(Clone, Copy)]
pub enum Edit<'a> {
    Add(&'a Serving),
    Remove,
}

impl Installer {
    pub fn begin(home: Home, edit: Edit, dry_run: bool) -> anyhow::Result<Self> {
        let take_turn = || {
            let lock = home::open_private(&home.join("install.lock"))?;
            lock.lock().map(|()| lock)
        };
        let writes_home = !dry_run && (matches!(edit, Edit::Add(_)) || home.path().exists());
        let turn = writes_home.then(take_turn).transpose();
        Ok(Self {
            turn: turn.with_context(|| format!("Cannot write in {}", home.path().display()))?,
            machine: Machine::this()?,
            ledger: Ledger::load(&home)?,
            changes: Changes::new(dry_run),
            warnings: Vec::new(),
            errors: Vec::new(),
            outcomes: Vec::new(),
            home,
        })
    }

    /// Runs `work`, and records what it did even if it failed on the way.
    pub fn run<T>(&mut self, work: impl FnOnce(&mut Self) -> anyhow::Result<T>) -> anyhow::Result<T> {
        let outcome = work(self);
        if let Some(_turn) = self.turn.take() {
            self.ledger.folders.append(&mut self.changes.folders);
            self.ledger.remove_empty_folders(&self.changes.writes);
            self.ledger.save(&self.home)?;
        }
        outcome
    }
}
