//! Tells browsers where the native host is.

use std::collections::BTreeSet;
use std::fmt;
use std::path::{Path, PathBuf};

use anyhow::Context;
use clap::ValueEnum;
use serde::{Deserialize, Serialize};

use super::browsers::Browser;
use super::hindrances::{self, Hindrance};
use super::machine::{Machine, System};
use super::names::HOST_NAME;
use super::{changes, extension, policies};
use crate::home::Home;
use crate::terminal;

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

impl Registration {
    pub fn data_dir(&self, machine: &Machine) -> PathBuf {
        let default = || self.browser.unwrap_or(Browser::Chrome).data_dir(machine);
        self.user_data_dir.clone().unwrap_or_else(default)
    }

    pub fn manifests(&self, machine: &Machine, home: &Home) -> Vec<PathBuf> {
        let own = manifest_in(&self.data_dir(machine));
        match (machine.system, self.browser) {
            (System::Windows, _) => vec![home.join(&format!("{HOST_NAME}.json"))],
            (_, Some(Browser::Brave)) => {
                let mut both = vec![own, manifest_for_brave(machine)];
                both.dedup();
                both
            }
            _ => vec![own],
        }
    }

    /// On Windows a browser finds the manifest only through these.
    pub fn registry_keys(&self, machine: &Machine) -> BTreeSet<String> {
        let browsers = self.browser.as_ref().map_or(Browser::value_variants(), std::slice::from_ref);
        let browsers = browsers.iter().filter(|_| machine.system == System::Windows);
        browsers.flat_map(|browser| browser.registry_keys()).collect()
    }

    /// What keeps that browser from serving. Vivaldi's own numbers are not Chromium's.
    pub fn hindrances(&self, machine: &Machine) -> Vec<Hindrance> {
        let has_own_numbers = matches!(self.browser, None | Some(Browser::Vivaldi));
        let age = hindrances::of_data_dir(&self.data_dir(machine)).filter(|_| !has_own_numbers);
        let policies = self.browser.map(|browser| policies::of(browser, machine)).unwrap_or_default();
        age.into_iter().chain(hindrances::of_policies(&policies)).collect()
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

/// Brave looks only in its default folder, or on macOS in Chrome's, whatever `--user-data-dir` says.
pub fn manifest_for_brave(machine: &Machine) -> PathBuf {
    let owner = if machine.system == System::Mac { Browser::Chrome } else { Browser::Brave };
    manifest_in(&owner.data_dir(machine))
}
