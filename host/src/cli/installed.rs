//! What an installation did, as JSON or as lines for a person.

use std::path::PathBuf;
use std::process::ExitCode;

use serde::Serialize;

use super::output::{FAILED, report};
use crate::install::browsers::Browser;
use crate::install::clients::Client;
use crate::install::{Installer, Outcome};

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Report {
    pub ok: bool,
    action: &'static str,
    dry_run: bool,
    #[serde(flatten)]
    host: Option<Host>,
    /// The client, if there was just one.
    client: Option<Client>,
    clients: Vec<Outcome>,
    pub changed: bool,
    changed_files: Vec<PathBuf>,
    /// The first of `backups`.
    backup: Option<PathBuf>,
    backups: Vec<PathBuf>,
    warnings: Vec<String>,
    errors: Vec<String>,
    /// What the person must still do.
    pub next: Vec<String>,
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Host {
    pub extension_dir: PathBuf,
    pub extension_id: String,
    pub binary: PathBuf,
    pub browsers: Vec<Browser>,
    pub manifests: Vec<PathBuf>,
}

impl Report {
    pub fn new(action: &'static str, installer: &mut Installer, host: Option<Host>) -> Self {
        let (clients, changes) = (std::mem::take(&mut installer.outcomes), &installer.changes);
        let changed = clients.iter().filter(|it| it.changed && it.client != Client::Skills);
        let mut restarts = Vec::from_iter(changed.map(|it| it.client.to_string()));
        restarts.dedup();
        Self {
            ok: installer.errors.is_empty(),
            errors: std::mem::take(&mut installer.errors),
            dry_run: changes.dry_run,
            client: clients
                .first()
                .map(|it| it.client)
                .filter(|first| clients.iter().all(|it| it.client == *first)),
            changed: !changes.writes.is_empty(),
            changed_files: changes.files(),
            backup: changes.backups.first().cloned(),
            backups: changes.backups.clone(),
            warnings: std::mem::take(&mut installer.warnings),
            next: Vec::from_iter((!restarts.is_empty()).then(|| format!("Restart {}.", restarts.join(", ")))),
            action,
            host,
            clients,
        }
    }

    pub fn lines(&self) -> Vec<String> {
        let (changed, registered) =
            if self.dry_run { ("Would change", "Would register") } else { ("Changed", "Registered") };
        let mut lines = Vec::new();
        if let Some(host) = &self.host {
            lines.extend(
                host.manifests.iter().map(|it| format!("{registered} the native host: {}", it.display())),
            );
            lines.push(format!("extensionDir: {}", host.extension_dir.display()));
        }
        let is_told = |file: &PathBuf| {
            self.host
                .as_ref()
                .is_some_and(|it| file.starts_with(&it.extension_dir) || it.manifests.contains(file))
        };
        let files = self.changed_files.iter().filter(|file| !is_told(file));
        let verb = |file: &PathBuf| {
            if self.action == "uninstall" && !self.dry_run && !file.exists() { "Removed" } else { changed }
        };
        lines.extend(files.map(|file| format!("{}: {}", verb(file), file.display())));
        let as_before = self.clients.iter().filter(|it| !it.changed && it.error.is_none());
        lines.extend(as_before.map(|it| format!("Needs no change: {}", it.config.display())));
        lines.extend(self.backups.iter().map(|backup| format!("Backup: {}", backup.display())));
        lines.extend(self.warnings.iter().map(|warning| format!("Warning: {warning}")));
        if lines.is_empty() && self.ok {
            lines.push("Nothing needs to change.".into());
        }
        let is_done = !self.dry_run && (self.ok || self.clients.iter().any(|it| it.error.is_none()));
        lines.extend(self.next.iter().filter(|_| is_done).map(|step| format!("Next: {step}")));
        lines
    }

    pub fn complain(&self) {
        self.errors.iter().for_each(crate::util::warn);
    }

    pub fn print(self, as_json: bool) -> ExitCode {
        report(as_json, &self, self.lines());
        self.complain();
        if self.ok { ExitCode::SUCCESS } else { FAILED.into() }
    }
}
