//! What the browsers' own files say: whether each can find the host, and has the extension.

use std::path::Path;

use serde_json::Value;

use super::check::Check;
use super::program;
use crate::home::{self, Home};
use crate::install::browsers::{self, Confined};
use crate::install::changes::{self, Changes};
use crate::install::hindrances::{Hindrance, Stops};
use crate::install::ledger::Ledger;
use crate::install::machine::Machine;
use crate::install::registration::{Manifest, Registration};
use crate::install::{HOST_NAME, SERVER_NAME, extension, registry};
use crate::terminal::quoted;
use crate::util::VERSION;

const REPLACED_HOST: &str = "com.opencode.browser.plugin.json";

pub struct Survey<'a> {
    pub home: &'a Home,
    pub machine: &'a Machine,
    pub ledger: &'a Ledger,
    pub registrations: Vec<Registration>,
    /// The person asked about these browsers, rather than about whichever are here.
    pub was_named: bool,
    /// A browser is connected by WebSocket, and needs no host.
    pub is_bridged: bool,
    pub is_connected: bool,
}

/// A copy of the extension that a profile's preferences list.
struct Loaded {
    id: String,
    is_enabled: bool,
}

impl Survey<'_> {
    pub async fn hosts(&self) -> anyhow::Result<Vec<Check>> {
        let is_any_registered = self.registrations.iter().any(|it| self.is_expected(it));
        let confined = browsers::confined(self.machine);
        let mut checks = Vec::from_iter(
            confined.iter().map(|it| self.confinement(it).softened_if(!self.registrations.is_empty())),
        );
        if self.registrations.is_empty() && confined.is_empty() {
            let detail = "No Chrome, Chromium, Edge, Brave or Vivaldi was found, so no host is registered.";
            let fix = "Install one and run `tabwright install`, or name yours with its --user-data-dir.";
            checks.push(Check::broken("browser", "no-browser", detail, fix));
        }
        for registration in &self.registrations {
            checks.push(if self.is_expected(registration) {
                self.host(registration, &extension::id()?).await
            } else {
                let detail = format!("No host is registered with {registration}.");
                let fix = format!("Run: {}", registration.command());
                Check::broken("host", "host-not-registered", detail, fix)
                    .softened_if(is_any_registered && !self.was_named)
            });
            let replaced =
                registration.data_dir(self.machine).join("NativeMessagingHosts").join(REPLACED_HOST);
            if replaced.exists() {
                let detail = format!("opencode-chromium's host is still registered with {registration}.");
                let fix = format!("Remove its extension, and delete {}.", replaced.display());
                checks.push(Check::warning("host", "replaced-tool", detail, fix));
            }
        }
        Ok(checks.into_iter().map(|check| check.softened_if(self.is_bridged)).collect())
    }

    pub fn extensions(&self, is_connected: bool) -> anyhow::Result<Vec<Check>> {
        let mut checks = Vec::new();
        let folder = self.home.extension();
        if self.registrations.iter().any(|it| self.is_expected(it)) {
            let mut differences = Changes::new(true);
            extension::unpack(&folder, &mut differences)?;
            if let Some(file) = differences.writes.first() {
                let detail =
                    format!("{} is missing, or is not the one that this program carries.", file.display());
                let fix = "Run `tabwright install`, then reload the extension in chrome://extensions.";
                checks.push(Check::broken("extension", "extension-files", detail, fix));
            }
        }
        for registration in &self.registrations {
            let Some(manifest) = self.manifests(registration).next() else { continue };
            for Loaded { id, is_enabled } in loaded(&registration.data_dir(self.machine), &manifest) {
                if !is_enabled {
                    let detail = format!("The extension is switched off in {registration}.");
                    let fix = "Switch it on in chrome://extensions. An unpacked one needs Developer mode on.";
                    checks.push(Check::broken("extension", "extension-disabled", detail, fix));
                } else if !manifest.allows(&id) {
                    let detail = format!(
                        "In {registration} the extension has the id {id}, which the host turns away."
                    );
                    let fix = format!("Run: {} --extension-id {id}", registration.command());
                    checks.push(Check::broken("extension", "extension-other-id", detail, fix));
                }
            }
        }
        checks.dedup();
        Ok(checks.into_iter().map(|check| check.softened_if(is_connected)).collect())
    }

    /// Where a browser is connected, the work in its tab shows what a policy really stops.
    pub fn hindrances(&self) -> Vec<Check> {
        let of_browser = |browser: &Registration| {
            let check = |Hindrance { code, stops, cause, fix }| {
                let is_partial = matches!(stops, Stops::ManagedBrowser | Stops::SomeWork);
                Check::broken("browser", code, format!("{browser}: {cause}"), fix)
                    .softened_if(is_partial || self.is_connected)
            };
            Vec::from_iter(browser.hindrances(self.machine).into_iter().map(check))
        };
        self.registrations.iter().filter(|it| self.is_expected(it)).flat_map(of_browser).collect()
    }

    pub fn running(&self) -> impl Iterator<Item = &Registration> {
        self.registrations.iter().filter(|it| browsers::is_running(&it.data_dir(self.machine)))
    }

    /// Why no profile is connected, when no file is at fault.
    pub fn silence(&self) -> Check {
        let has_extension = |it: &&Registration| {
            self.manifests(it).any(|manifest| !loaded(&it.data_dir(self.machine), &manifest).is_empty())
        };
        let (code, detail, fix) = if let Some(browser) = self.running().find(has_extension) {
            let fix =
                "Open the extension's popup, which says why. Reload the extension in chrome://extensions.";
            (
                "extension-silent",
                format!("The extension is loaded in {browser}, but has not connected."),
                fix.into(),
            )
        } else if let Some(browser) = self.registrations.iter().find(has_extension) {
            (
                "browser-closed",
                format!("No browser is connected: {browser} is not running."),
                format!("Open {browser}."),
            )
        } else {
            (
                "extension-not-loaded",
                "No browser has the extension yet.".into(),
                extension::how_to_load(self.home, &self.ledger.extension_ids),
            )
        };
        Check::broken("connection", code, detail, fix)
    }

    fn is_expected(&self, registration: &Registration) -> bool {
        let data_dir = registration.data_dir(self.machine);
        // Browsers share some manifests, and on Windows all do.
        let is_named =
            registration.registry_keys(self.machine).iter().all(|key| registry::get(key).is_some());
        self.ledger.registrations.iter().any(|it| it.data_dir(self.machine) == data_dir)
            || (is_named && registration.manifests(self.machine, self.home).iter().all(|path| path.exists()))
    }

    fn manifests(&self, registration: &Registration) -> impl Iterator<Item = Manifest> {
        registration
            .manifests(self.machine, self.home)
            .into_iter()
            .filter_map(|it| Manifest::read(&it).ok()?)
    }

    async fn host(&self, registration: &Registration, id: &str) -> Check {
        let command = registration.command();
        let broken = |code, detail| Check::broken("host", code, detail, format!("Run: {command}"));
        for path in registration.manifests(self.machine, self.home) {
            let file = format!("The host's manifest for {registration}, {},", path.display());
            let manifest = match Manifest::read(&path) {
                Ok(Some(manifest)) => manifest,
                Ok(None) => return broken("manifest-missing", format!("{file} is missing.")),
                Err(error) => return broken("manifest-invalid", format!("{file} is unusable: {error:#}.")),
            };
            if manifest.name != HOST_NAME || manifest.kind != "stdio" || !manifest.path.is_absolute() {
                return broken("manifest-invalid", format!("{file} has a wrong name, type or path."));
            }
            let mut ids = [id].into_iter().chain(self.ledger.extension_ids.iter().map(String::as_str));
            if let Some(id) = ids.find(|id| !manifest.allows(id)) {
                let others = manifest.allowed_origins.join(", ");
                let detail = format!("{file} does not admit the extension id {id}, only [{others}].");
                return broken("manifest-other-id", detail);
            }
            let mut keys = registration.registry_keys(self.machine).into_iter();
            if let Some(key) = keys.find(|key| registry::get(key).as_ref() != Some(&path)) {
                return broken(
                    "registry-missing",
                    format!(r"HKEY_CURRENT_USER\{key} does not name the manifest."),
                );
            }
            if let Some(fault) =
                program::fault("host", &manifest.path, &registration.to_string(), &command).await
            {
                return fault;
            }
        }
        Check::fine("host", format!("Version {VERSION} is registered with {registration}, and runs."))
    }

    fn confinement(&self, Confined { browser, by, folder }: &Confined) -> Check {
        let detail = format!("{browser} is confined by {by}, and cannot start a native host.");
        let fix = format!(
            "Use a browser that is not. Or run `tabwright init --bridge`, copy {} into {}, and load that copy.",
            quoted(self.home.extension()),
            quoted(folder)
        );
        Check::broken("browser", "browser-confined", detail, fix)
    }
}

/// A browser writes its preferences some seconds after a change, so this may lag.
fn loaded(data_dir: &Path, manifest: &Manifest) -> Vec<Loaded> {
    let read = |path: &Path| serde_json::from_slice::<Value>(&changes::read(path).ok()??).ok();
    let files = home::entries(data_dir)
        .flat_map(|it| ["Preferences", "Secure Preferences"].map(|name| it.join(name)));
    // A store's copy has more words after the name.
    let is_ours =
        |manifest: &Value| manifest["name"].as_str().and_then(|it| it.split(' ').next()) == Some(SERVER_NAME);
    let mut found = Vec::new();
    for preferences in files.filter_map(|file| read(&file)) {
        for (id, settings) in preferences["extensions"]["settings"].as_object().into_iter().flatten() {
            let Some(path) = settings["path"].as_str() else { continue };
            // For an unpacked extension, the preferences hold only its folder.
            let is_named_so = is_ours(&settings["manifest"])
                || read(&Path::new(path).join("manifest.json")).is_some_and(|it| is_ours(&it));
            let reasons = &settings["disable_reasons"];
            let is_off = settings["state"] == 0
                || reasons.get(0).is_some()
                || reasons.as_u64().is_some_and(|it| it > 0);
            if extension::parse_id(id).is_ok() && (is_named_so || manifest.allows(id)) {
                found.push(Loaded { id: id.clone(), is_enabled: !is_off });
            }
        }
    }
    found
}
