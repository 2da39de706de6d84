//! The file that lists the secrets and their sites. It has a value only where there is no key store.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::{fs, io};

use anyhow::{Context, bail, ensure};
use serde::{Deserialize, Serialize};
use url::Url;
use wire::secrets::{SecretInfo, is_secure};

use crate::home::{self, Home};
use crate::util;

const VERSION: u32 = 1;

#[derive(Serialize, Deserialize)]
pub struct Book {
    version: u32,
    #[serde(default)]
    pub secrets: BTreeMap<String, Entry>,
}

/// With neither a value nor a command, the key store has the value.
#[derive(Default, Serialize, Deserialize)]
pub struct Entry {
    pub sites: Vec<String>,
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub totp: bool,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub user: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub command: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub value: Option<String>,
}

impl Entry {
    pub fn info(&self, name: &str) -> SecretInfo {
        let sites = self.sites.iter().filter_map(|site| origin_named(site).ok()).collect();
        SecretInfo { name: name.to_owned(), sites, is_code: self.totp, user: self.user.clone() }
    }

    pub fn is_in_key_store(&self) -> bool {
        self.value.is_none() && self.command.is_none()
    }
}

/// From an address as people type or paste it.
pub fn origin_named(site: &str) -> anyhow::Result<String> {
    let site = site.trim();
    let whole = match site.contains("://") {
        true => site.to_owned(),
        false if is_secure(&format!("http://{}", site.split('/').next().unwrap_or(site))) => {
            format!("http://{site}")
        }
        false => format!("https://{site}"),
    };
    ensure!(!site.contains('*'), "{site} has a wildcard. Name each site that may have the secret");
    let origin =
        Url::parse(&whole).with_context(|| format!("{site} is no address"))?.origin().ascii_serialization();
    ensure!(
        is_secure(&origin),
        "{site} is neither https nor on this computer, so anyone on the way could read the secret"
    );
    Ok(origin)
}

impl Book {
    pub fn path(home: &Home) -> PathBuf {
        home.join("secrets.json")
    }

    pub fn own(home: &Home) -> anyhow::Result<Self> {
        match fs::metadata(Self::path(home)) {
            Err(cause) if cause.kind() == io::ErrorKind::NotFound => {
                Ok(Self { version: VERSION, secrets: BTreeMap::new() })
            }
            _ => Self::read(&Self::path(home)),
        }
    }

    /// Those of a container's file come first.
    pub fn with_mounted(home: &Home) -> anyhow::Result<Self> {
        let mut book = Self::own(home)?;
        if let Some(path) = util::setting("SECRETS_FILE") {
            book.secrets.extend(Self::read(&home::parse_path(&path)?)?.secrets);
        }
        Ok(book)
    }

    fn read(path: &Path) -> anyhow::Result<Self> {
        let bytes = fs::read(path).with_context(|| format!("{} cannot be read", path.display()))?;
        // The parser's own words may quote a value.
        let book: Self = match serde_json::from_str(&encoding_rs::UTF_8.decode(&bytes).0) {
            Ok(book) => book,
            Err(fault) => bail!("{} is not a list of secrets, at line {}", path.display(), fault.line()),
        };
        ensure!(
            book.version == VERSION,
            "{} is of version {}. Update tabwright",
            path.display(),
            book.version
        );
        Ok(book)
    }

    /// Two commands at once must not lose each other's entry.
    pub fn lock(home: &Home) -> io::Result<fs::File> {
        let lock = home::open_private(&home.join("secrets.lock"))?;
        lock.lock().map(|()| lock)
    }

    pub fn save(&self, home: &Home) -> anyhow::Result<()> {
        Ok(home::write_atomically(&Self::path(home), &serde_json::to_vec_pretty(self)?)?)
    }
}
