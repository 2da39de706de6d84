//! Writes and removes the native host's registrations.

use std::collections::BTreeSet;
use std::path::PathBuf;

use anyhow::ensure;

use super::browsers::{self, Browser};
use super::installer::Installer;
use super::ledger::Ledger;
use super::machine::Machine;
use super::registration::{Manifest, Registration};
use super::{extension, program, registry};

#[derive(Debug, Default, clap::Args)]
#[command(next_help_heading = "Browsers")]
pub struct Choice {
    /// The browser to register with [default: every one that is installed]
    #[arg(long, value_enum, value_name = "NAME", ignore_case = true, value_delimiter = ',')]
    pub browser: Vec<Browser>,
    /// The folder given to the browser as --user-data-dir, if it is not the default one
    #[arg(long, value_name = "DIR", value_parser = crate::home::parse_path)]
    pub user_data_dir: Option<PathBuf>,
}

impl Choice {
    pub fn is_given(&self) -> bool {
        !self.browser.is_empty() || self.user_data_dir.is_some()
    }

    /// What was named, or else the browsers that are here, with the folders that were named before.
    pub fn registrations(&self, machine: &Machine, ledger: &Ledger) -> Vec<Registration> {
        let with = |browser| Registration { browser, user_data_dir: self.user_data_dir.clone() };
        let chosen: BTreeSet<_> = match (self.browser.as_slice(), &self.user_data_dir) {
            ([], None) => {
                let earlier = ledger.registrations.iter().filter(|it| it.data_dir(machine).is_dir());
                browsers::present(machine).map(Some).map(with).chain(earlier.cloned()).collect()
            }
            ([], Some(_)) => [with(None)].into(),
            (named, _) => named.iter().copied().map(Some).map(with).collect(),
        };
        chosen.into_iter().collect()
    }
}

/// Returns the manifests. Extension ids that were added before stay, and a browser that fails stops no other.
pub fn register(
    installer: &mut Installer,
    chosen: &[Registration],
    other_ids: &[String],
) -> anyhow::Result<Vec<PathBuf>> {
    let id = extension::id()?;
    installer.ledger.extension_ids.extend(other_ids.iter().filter(|other| **other != id).cloned());
    let other_ids = Vec::from_iter(installer.ledger.extension_ids.iter().cloned());
    let manifest = Manifest::new(&program::install_program(installer)?, &other_ids)?.to_bytes()?;
    extension::unpack(&installer.home.extension(), &mut installer.changes)?;

    let mut manifests = Vec::new();
    for registration in chosen {
        match register_one(installer, registration, &manifest) {
            Ok(paths) => {
                manifests.extend(paths.into_iter().filter(|it| !manifests.contains(it)).collect::<Vec<_>>())
            }
            Err(error) => {
                installer.errors.push(format!("The host is not registered with {registration}: {error:#}"))
            }
        }
    }
    Ok(manifests)
}

pub fn register_one(
    installer: &mut Installer,
    registration: &Registration,
    manifest: &[u8],
) -> anyhow::Result<Vec<PathBuf>> {
    let (paths, dry_run) =
        (registration.manifests(&installer.machine, &installer.home), installer.changes.dry_run);
    for path in &paths {
        installer.changes.write_own(path, manifest)?;
        ensure!(dry_run || std::fs::read(path)? == manifest, "{} does not read back", path.display());
        for key in registration.registry_keys(&installer.machine) {
            let is_set = || registry::get(&key).as_ref() == Some(path);
            if !is_set() {
                installer.changes.record(&shown(&key), || registry::set(&key, path))?;
            }
            ensure!(dry_run || is_set(), "{key} does not read back");
        }
    }
    installer.ledger.registrations.insert(registration.clone());
    Ok(paths)
}

/// Spares what another registered browser shares with these.
pub fn unregister(installer: &mut Installer, chosen: &[Registration]) -> anyhow::Result<()> {
    let Installer { home, machine, ledger, changes, .. } = installer;
    ledger
        .registrations
        .retain(|it| chosen.iter().all(|gone| gone.data_dir(machine) != it.data_dir(machine)));
    let others = &ledger.registrations;
    for registration in chosen {
        for key in registration.registry_keys(machine).iter().filter(|key| registry::get(key).is_some()) {
            if !others.iter().any(|other| other.registry_keys(machine).contains(key)) {
                changes.record(&shown(key), || registry::remove(key))?;
            }
        }
        for path in registration.manifests(machine, home) {
            if !others.iter().any(|other| other.manifests(machine, home).contains(&path)) {
                changes.remove_own(&path)?;
            }
        }
    }
    Ok(())
}

pub fn shown(key: &str) -> PathBuf {
    format!(r"HKEY_CURRENT_USER\{key}").into()
}
