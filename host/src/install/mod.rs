//! Installing: this program at a stable path, the extension, the native host's registrations, and an entry
//! in each client's configuration.

pub mod browsers;
pub mod changes;
pub mod clients;
mod config;
pub mod editing;
pub mod entry;
pub mod extension;
pub mod hindrances;
mod installer;
pub mod ledger;
pub mod machine;
mod names;
pub mod plugin;
pub mod policies;
mod program;
pub mod reaching;
pub mod registering;
pub mod registration;
pub mod registry;
pub mod serving;
mod skill;
#[cfg(test)]
mod tests;

use std::path::{Path, PathBuf};

use clap::ValueEnum;

use self::browsers::Browser;
use self::clients::Client;
use self::registering::Choice;
use self::registration::Registration;

pub use self::installer::{Edit, Installer, Outcome};

pub use self::names::{HOST_NAME, SERVER_NAME};

impl Installer {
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
                (Client::Skills, Edit::Add(_)) => skill::add_skill(self, &config),
                (Client::Skills, Edit::Remove) => skill::remove_skill(self, &config),
                (_, Edit::Add(serving)) => editing::add_entry(self, client, &config, serving),
                (_, Edit::Remove) => editing::remove_entry(self, client, &config),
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
        registering::unregister(self, &registrations)?;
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
}

/// Tells a broken file that had our entry from one that is none of our business.
pub fn mentions_us(client: Client, file: &Path) -> bool {
    let has_name = |bytes: Vec<u8>| String::from_utf8_lossy(&bytes).contains(SERVER_NAME);
    client == Client::Skills || changes::read(file).ok().flatten().is_some_and(has_name)
}
