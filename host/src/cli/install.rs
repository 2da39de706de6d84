//! `tabwright install`, `configure` and `uninstall`.

use std::{path::PathBuf, process::ExitCode};

use anyhow::ensure;
use clap::{Parser, ValueEnum};
use serde::Serialize;

use super::{FAILED, report};
use crate::{
    home::{self, Home},
    install::{
        Edit, Installer, Outcome,
        browsers::{self, Browser},
        clients::Client,
        editing, extension,
        registration::Choice,
        serving::Serving,
    },
};

#[derive(Default, clap::Args)]
pub struct Clients {
    /// The client whose configuration to edit; may be repeated
    #[arg(long, value_enum, value_name = "NAME", ignore_case = true, value_delimiter = ',')]
    pub client: Vec<Client>,
    /// Its configuration file, if not the usual one; for skills, the folder of skills
    #[arg(long, value_name = "FILE", requires = "client", value_parser = home::parse_path)]
    pub config: Option<PathBuf>,
    /// Say what would change, and write nothing
    #[arg(long)]
    pub dry_run: bool,
    /// Print the result as JSON
    #[arg(long)]
    pub json: bool,
}

#[derive(clap::Args)]
#[group(id = "install")]
pub struct Options {
    #[command(flatten)]
    pub clients: Clients,
    #[command(flatten)]
    pub browsers: Choice,
    /// Another id under which the extension may connect, such as a store's
    #[arg(long, value_name = "ID", value_parser = extension::parse_id)]
    pub extension_id: Vec<String>,
    #[command(flatten)]
    pub serving: Serving,
}

#[derive(clap::Args)]
pub struct ConfigureOptions {
    #[command(flatten)]
    clients: Clients,
    #[command(flatten)]
    serving: Serving,
}

#[derive(clap::Args)]
pub struct UninstallOptions {
    #[command(flatten)]
    clients: Clients,
    #[command(flatten)]
    browsers: Choice,
}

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
    changed: bool,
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
    extension_dir: PathBuf,
    extension_id: String,
    binary: PathBuf,
    browsers: Vec<Browser>,
    manifests: Vec<PathBuf>,
}

pub fn install(home: Home, options: Options) -> anyhow::Result<ExitCode> {
    let Options { clients, browsers, extension_id, serving } = &options;
    let wants_host = clients.client.is_empty() || browsers.is_given() || !extension_id.is_empty();
    ensure!(
        !clients.client.is_empty() || serving.transport.is_none() && !serving.is_special(),
        "The server's options go into a client's entry. Name one with --client."
    );
    check(clients, serving)?;
    let mut installer = Installer::begin(home, Edit::Add(serving), clients.dry_run)?;
    if wants_host && browsers.registrations(&installer.machine, &installer.ledger).is_empty() {
        let confined = browsers::confined(&installer.machine).into_iter();
        let confined =
            confined.map(|it| format!(" {} is confined by {}: see `tabwright doctor`.", it.browser, it.by));
        anyhow::bail!(
            "No Chrome, Chromium, Edge, Brave or Vivaldi that can start a host was found. Install one, or name it \
             with --browser.{}",
            confined.collect::<String>()
        );
    }
    let load = match (wants_host, extension::is_unpacked(&installer.home)) {
        (true, _) => Some(extension::how_to_load(&installer.home) + " If it is already there, reload it."),
        (false, false) => Some("For agents to work in your own browser, run: tabwright install".into()),
        (false, true) => None,
    };
    let mut outcome = apply(&mut installer, "install", &options, wants_host)?;
    outcome.next.splice(..0, load);
    Ok(outcome.print(clients.json))
}

pub fn configure(home: Home, options: ConfigureOptions) -> anyhow::Result<ExitCode> {
    let ConfigureOptions { mut clients, serving } = options;
    check(&clients, &serving)?;
    let mut installer = Installer::begin(home, Edit::Add(&serving), clients.dry_run)?;
    if clients.client.is_empty() {
        let is_chosen =
            |client: &&Client| editing::is_configured(**client, &installer.home, &installer.machine);
        clients.client.extend(Client::value_variants().iter().filter(is_chosen));
        ensure!(!clients.client.is_empty(), "No client lists tabwright yet. Name one with --client.");
    }
    let options = Options { clients, serving, browsers: Choice::default(), extension_id: Vec::new() };
    Ok(apply(&mut installer, "configure", &options, false)?.print(options.clients.json))
}

pub fn uninstall(home: Home, options: UninstallOptions) -> anyhow::Result<ExitCode> {
    let UninstallOptions { clients, browsers } = options;
    check(&clients, &Serving::default())?;
    let is_everything = clients.client.is_empty() && !browsers.is_given();
    let mut installer = Installer::begin(home, Edit::Remove, clients.dry_run)?;
    installer.run(|installer| {
        clients
            .client
            .iter()
            .for_each(|client| installer.edit(*client, clients.config.as_deref(), Edit::Remove));
        if browsers.is_given() {
            installer.unregister(&browsers.registrations(&installer.machine, &installer.ledger))?;
        }
        if is_everything { installer.remove_everything() } else { Ok(()) }
    })?;
    let mut outcome = Report::new("uninstall", &mut installer, None);
    if is_everything && outcome.changed {
        let folder = installer.home.path().display();
        outcome.next.push("Remove the extension in chrome://extensions.".into());
        outcome.next.push(format!("Delete {folder}, if you do not want its audit log and managed profile."));
    }
    Ok(outcome.print(clients.json))
}

/// A mistake in the server's options would otherwise show only when a client fails to start it.
pub fn check(clients: &Clients, serving: &Serving) -> anyhow::Result<()> {
    ensure!(clients.config.is_none() || clients.client.len() == 1, "--config is for one --client at a time.");
    let words = ["tabwright", "mcp"].into_iter().chain(serving.options.iter().map(String::as_str));
    if let Err(error) = super::Arguments::try_parse_from(words) {
        let error = error.to_string();
        anyhow::bail!(
            "`tabwright mcp` refuses the options after --: {}",
            error.lines().next().unwrap_or_default()
        );
    }
    let chooses_transport = serving.options.iter().any(|option| option.starts_with("--transport"));
    ensure!(!chooses_transport, "Put --transport before the --, so that the client's entry matches it.");
    Ok(())
}

pub fn apply(
    installer: &mut Installer,
    action: &'static str,
    options: &Options,
    with_host: bool,
) -> anyhow::Result<Report> {
    let Options { clients, browsers, extension_id, serving } = options;
    let (host, steps) = installer.run(|installer| {
        let chosen = browsers.registrations(&installer.machine, &installer.ledger);
        let host = with_host.then(|| {
            anyhow::Ok(Host {
                manifests: installer.register(&chosen, extension_id)?,
                extension_dir: installer.home.extension(),
                extension_id: extension::id()?,
                binary: installer.home.installed_binary(),
                browsers: chosen.iter().filter_map(|it| it.browser).collect(),
            })
        });
        let host = host.transpose()?;
        for client in &clients.client {
            installer.edit(*client, clients.config.as_deref(), Edit::Add(serving));
        }
        let is_served = clients.client.is_empty() || installer.outcomes.iter().any(|it| it.error.is_none());
        Ok((host, if is_served { installer.serving_steps(serving)? } else { Vec::new() }))
    })?;
    let mut outcome = Report::new(action, installer, host);
    outcome.next.splice(..0, steps);
    Ok(outcome)
}

impl Report {
    fn new(action: &'static str, installer: &mut Installer, host: Option<Host>) -> Self {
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
        lines.extend(files.map(|file| format!("{changed}: {}", file.display())));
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

    fn print(self, as_json: bool) -> ExitCode {
        report(as_json, &self, self.lines());
        self.complain();
        if self.ok { ExitCode::SUCCESS } else { FAILED.into() }
    }
}
