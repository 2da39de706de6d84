//! Installing: this program at a stable path, the extension, the native host's registrations, and an entry
//! in each client's configuration.

pub mod browsers;
pub mod changes;
pub mod clients;
mod config;
pub mod editing;
pub mod entry;
pub mod extension;
pub mod ledger;
pub mod machine;
pub mod plugin;
pub mod registration;
pub mod registry;
pub mod serving;
mod skill;
#[cfg(test)]
mod tests;

use std::{
    fs::File,
    path::{Path, PathBuf},
};

use anyhow::Context;
use clap::ValueEnum;
use serde::Serialize;

use self::{
    browsers::Browser,
    changes::Changes,
    clients::Client,
    ledger::Ledger,
    machine::Machine,
    registration::{Choice, Registration},
    serving::Serving,
};
use crate::home::{self, Home};

pub const HOST_NAME: &str = "com.tabwright.host";
pub const SERVER_NAME: &str = "tabwright";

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

    /// Edits the file that was named, or else the client's own. A file that fails stops no other.
    pub fn edit(&mut self, client: Client, named: Option<&Path>, edit: Edit) {
        let files = match (named, edit) {
            (Some(file), _) => vec![file.to_owned()],
            (None, Edit::Add(_)) => editing::targets(client, &self.home, &self.machine),
            (None, Edit::Remove) => {
                let usual = editing::targets(client, &self.home, &self.machine);
                client
                    .files(&self.machine)
                    .into_iter()
                    .filter(|it| usual.contains(it) || it.exists())
                    .collect()
            }
        };
        for config in files {
            let before = self.changes.writes.len();
            let outcome = match (client, edit) {
                (Client::Skills, Edit::Add(_)) => self.add_skill(&config),
                (Client::Skills, Edit::Remove) => self.remove_skill(&config),
                (_, Edit::Add(serving)) => self.add_entry(client, &config, serving),
                (_, Edit::Remove) => self.remove_entry(client, &config),
            };
            let changed =
                self.changes.writes[before..].iter().any(|file| !file.starts_with(self.home.path()));
            let error = outcome.err().map(|error| format!("{} was left alone: {error:#}", config.display()));
            self.errors.extend(error.clone());
            self.outcomes.push(Outcome { client, config, changed, error });
        }
    }

    /// Each file that has our entry, with its client.
    pub fn configured(&self) -> Vec<(Client, PathBuf)> {
        let with_files = |&client: &Client| {
            self.ledger.files_of(client, &self.machine).into_iter().map(move |file| (client, file))
        };
        let known = Client::value_variants().iter().flat_map(with_files);
        known.filter(|(client, file)| editing::has_entry(*client, file, &self.home)).collect()
    }

    /// Takes out every entry and registration, and then what they pointed to. Logs and profiles stay.
    pub fn remove_everything(&mut self) -> anyhow::Result<()> {
        for &client in Client::value_variants() {
            for file in self.ledger.files_of(client, &self.machine) {
                if mentions_us(client, &file) || self.ledger.configs.contains_key(&file) {
                    self.edit(client, Some(&file), Edit::Remove);
                }
            }
        }
        self.outcomes.retain(|outcome| outcome.changed || outcome.error.is_some());

        let every = Choice { browser: Browser::value_variants().into(), user_data_dir: None };
        let mut registrations: Vec<Registration> = every.registrations(&self.machine, &self.ledger);
        registrations.extend(self.ledger.registrations.clone());
        self.unregister(&registrations)?;
        // An entry that could not be taken out still starts the program.
        if self.errors.is_empty() {
            let extension = extension::is_unpacked(&self.home).then(|| self.home.extension());
            for path in extension.into_iter().chain([self.home.token()]) {
                self.changes.remove_own(&path)?;
            }
            self.changes.remove_program(&self.home.installed_binary())?;
        }
        Ok(())
    }

    /// Browsers and clients start this copy, which outlives a package manager's cache.
    fn install_program(&mut self) -> anyhow::Result<PathBuf> {
        let binary = self.home.installed_binary();
        self.changes.copy_program(&std::env::current_exe()?, &binary)?;
        // After an upgrade, what is installed beside it must match it.
        if extension::is_unpacked(&self.home) {
            extension::unpack(&self.home.extension(), &mut self.changes)?;
        }
        if plugin::module(&self.home).exists() {
            self.write_plugin()?;
        }
        Ok(binary)
    }
}

/// Tells a broken file that had our entry from one that is none of our business.
pub fn mentions_us(client: Client, file: &Path) -> bool {
    let has_name = |bytes: Vec<u8>| String::from_utf8_lossy(&bytes).contains(SERVER_NAME);
    client == Client::Skills || changes::read(file).ok().flatten().is_some_and(has_name)
}
