//! What was installed where, so that an upgrade can repeat it, and `uninstall` can undo it exactly.

use std::{
    collections::{BTreeMap, BTreeSet},
    fs,
    path::PathBuf,
};

use anyhow::{Context, ensure};
use serde::{Deserialize, Serialize};

use super::{
    changes::{self, Changes},
    clients::Client,
    config::Traces,
    machine::Machine,
    registration::Registration,
};
use crate::home::Home;

const VERSION: u32 = 1;

#[derive(Debug, Default, Serialize, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub struct Ledger {
    version: u32,
    pub extension_ids: BTreeSet<String>,
    pub registrations: BTreeSet<Registration>,
    pub configs: BTreeMap<PathBuf, Edited>,
    /// Made for our files, and removed once they are empty.
    pub folders: BTreeSet<PathBuf>,
}

#[derive(Debug, Clone, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Edited {
    pub clients: BTreeSet<Client>,
    pub created: bool,
    pub traces: Traces,
}

impl Ledger {
    pub fn load(home: &Home) -> anyhow::Result<Self> {
        let read = || {
            let Some(bytes) = changes::read(&home.ledger())? else { return Ok(Self::default()) };
            let ledger: Self = serde_json::from_slice(&bytes)?;
            ensure!(ledger.version <= VERSION, "a newer tabwright wrote it");
            Ok(ledger)
        };
        read()
            .with_context(|| format!("{} is unusable; delete it and install again", home.ledger().display()))
    }

    pub fn save(&mut self, home: &Home) -> anyhow::Result<()> {
        self.version = VERSION;
        let path = home.ledger();
        let is_empty = self.registrations.is_empty() && self.configs.is_empty();
        if is_empty && !home.installed_binary().exists() {
            let _ = fs::remove_file(path);
            return Ok(());
        }
        Changes::default().write_own(&path, &serde_json::to_vec_pretty(self)?)
    }

    /// The client's usual files, and those that were named with `--config`.
    pub fn files_of(&self, client: Client, machine: &Machine) -> BTreeSet<PathBuf> {
        let named = self.configs.iter().filter(|(_, edited)| edited.clients.contains(&client));
        named.map(|(file, _)| file.clone()).chain(client.files(machine)).collect()
    }

    /// Those on the way to `files`. The deepest go first, so that their parents can follow.
    pub fn remove_empty_folders(&mut self, files: &[PathBuf]) {
        let emptied =
            self.folders.iter().rev().filter(|folder| files.iter().any(|it| it.starts_with(folder)));
        emptied.for_each(|folder| drop(fs::remove_dir(folder)));
        self.folders.retain(|folder| folder.exists());
    }
}
