//! Tells browsers where the native host is.

use std::{
    collections::BTreeSet,
    fmt,
    path::{Path, PathBuf},
};

use anyhow::{Context, ensure};
use clap::ValueEnum;
use serde::{Deserialize, Serialize};

use super::{
    HOST_NAME, Installer,
    browsers::{self, Browser},
    changes, extension,
    ledger::Ledger,
    machine::{Machine, System},
    registry,
};
use crate::{home::Home, terminal};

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

/// One user data folder that should find the host.
#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Registration {
    pub browser: Option<Browser>,
    /// In place of the browser's default one.
    pub user_data_dir: Option<PathBuf>,
}

#[derive(Debug, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Manifest {
    pub name: String,
    pub description: String,
    pub path: PathBuf,
    #[serde(rename = "type")]
    pub kind: String,
    pub allowed_origins: Vec<String>,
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

impl Registration {
    pub fn data_dir(&self, machine: &Machine) -> PathBuf {
        let default = || self.browser.unwrap_or(Browser::Chrome).data_dir(machine);
        self.user_data_dir.clone().unwrap_or_else(default)
    }

    pub fn manifests(&self, machine: &Machine, home: &Home) -> Vec<PathBuf> {
        let own = manifest_in(&self.data_dir(machine));
        match (machine.system, self.browser) {
            (System::Windows, _) => vec![home.join(&format!("{HOST_NAME}.json"))],
            // There it looks in Chrome's folder.
            (System::Mac, Some(Browser::Brave)) => vec![own, manifest_in(&Browser::Chrome.data_dir(machine))],
            _ => vec![own],
        }
    }

    /// On Windows a browser finds the manifest only through these.
    pub fn registry_keys(&self, machine: &Machine) -> BTreeSet<String> {
        let browsers = self.browser.as_ref().map_or(Browser::value_variants(), std::slice::from_ref);
        let browsers = browsers.iter().filter(|_| machine.system == System::Windows);
        browsers.flat_map(|browser| browser.registry_keys()).collect()
    }

    /// The command that makes this registration.
    pub fn command(&self) -> String {
        let browser =
            self.browser.map(|browser| format!(" --browser {}", browser.to_string().to_lowercase()));
        let folder =
            self.user_data_dir.as_ref().map(|it| format!(" --user-data-dir {}", terminal::quoted(it)));
        format!("tabwright install{}{}", browser.unwrap_or_default(), folder.unwrap_or_default())
    }
}

impl fmt::Display for Registration {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        match self.browser {
            Some(browser) => write!(out, "{browser}"),
            None => write!(out, "the browser"),
        }?;
        self.user_data_dir.iter().try_for_each(|folder| write!(out, " at {}", folder.display()))
    }
}

impl Manifest {
    pub fn new(binary: &Path, other_ids: &[String]) -> anyhow::Result<Self> {
        Ok(Self {
            name: HOST_NAME.into(),
            description: "Connects the tabwright extension to programs on this machine".into(),
            path: binary.into(),
            kind: "stdio".into(),
            allowed_origins: extension::origins(other_ids)?.into_iter().map(|origin| origin + "/").collect(),
        })
    }

    pub fn read(path: &Path) -> anyhow::Result<Option<Self>> {
        let Some(bytes) = changes::read(path)? else { return Ok(None) };
        let config = super::config::Config::parse(super::config::Format::Json, &bytes)?;
        Ok(Some(Self::deserialize(config.value())?))
    }

    pub fn allows(&self, id: &str) -> bool {
        self.allowed_origins.contains(&format!("chrome-extension://{id}/"))
    }

    pub fn to_bytes(&self) -> anyhow::Result<Vec<u8>> {
        let text = serde_json::to_string_pretty(self);
        Ok((text.context("A browser cannot start a program whose path is not UTF-8")? + "\n").into_bytes())
    }
}

pub fn manifest_in(data_dir: &Path) -> PathBuf {
    data_dir.join("NativeMessagingHosts").join(format!("{HOST_NAME}.json"))
}

impl Installer {
    /// Returns the manifests. Extension ids that were added before stay, and a browser that fails stops no other.
    pub fn register(
        &mut self,
        chosen: &[Registration],
        other_ids: &[String],
    ) -> anyhow::Result<Vec<PathBuf>> {
        let id = extension::id()?;
        self.ledger.extension_ids.extend(other_ids.iter().filter(|other| **other != id).cloned());
        let other_ids = Vec::from_iter(self.ledger.extension_ids.iter().cloned());
        let manifest = Manifest::new(&self.install_program()?, &other_ids)?.to_bytes()?;
        extension::unpack(&self.home.extension(), &mut self.changes)?;

        let mut manifests = Vec::new();
        for registration in chosen {
            match self.register_one(registration, &manifest) {
                Ok(paths) => manifests
                    .extend(paths.into_iter().filter(|it| !manifests.contains(it)).collect::<Vec<_>>()),
                Err(error) => {
                    self.errors.push(format!("The host is not registered with {registration}: {error:#}"))
                }
            }
        }
        Ok(manifests)
    }

    fn register_one(&mut self, registration: &Registration, manifest: &[u8]) -> anyhow::Result<Vec<PathBuf>> {
        let (paths, dry_run) = (registration.manifests(&self.machine, &self.home), self.changes.dry_run);
        for path in &paths {
            self.changes.write_own(path, manifest)?;
            ensure!(dry_run || std::fs::read(path)? == manifest, "{} does not read back", path.display());
            for key in registration.registry_keys(&self.machine) {
                let is_set = || registry::get(&key).as_ref() == Some(path);
                if !is_set() {
                    self.changes.record(&shown(&key), || registry::set(&key, path))?;
                }
                ensure!(dry_run || is_set(), "{key} does not read back");
            }
        }
        self.ledger.registrations.insert(registration.clone());
        Ok(paths)
    }

    /// Spares what another registered browser shares with these.
    pub fn unregister(&mut self, chosen: &[Registration]) -> anyhow::Result<()> {
        let Self { home, machine, ledger, changes, .. } = self;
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
}

fn shown(key: &str) -> PathBuf {
    format!(r"HKEY_CURRENT_USER\{key}").into()
}
