//! `tabwright install`, `configure` and `uninstall`.

use std::path::PathBuf;
use std::process::ExitCode;

use anyhow::{Context, anyhow, ensure};
use clap::Parser;

use super::installed::{Host, Report};
use super::serve;
use crate::home::{self, Home};
use crate::install::clients::Client;
use crate::install::registering::{self, Choice};
use crate::install::serving::Serving;
use crate::install::{Edit, Installer, browsers, extension, reaching};

#[derive(clap::Args)]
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

/// A client, and its file if that is not the usual one.
type Target = (Client, Option<PathBuf>);

impl Clients {
    fn targets(&self) -> Vec<Target> {
        self.client.iter().map(|client| (*client, self.config.clone())).collect()
    }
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
    let was_unpacked = extension::is_unpacked(&installer.home);
    let mut outcome = apply(&mut installer, "install", &options, wants_host)?;
    let how = extension::how_to_load(&installer.home, &installer.ledger.extension_ids);
    let load = match (wants_host, was_unpacked) {
        (true, _) => Some(how + " If it was there before, reload it."),
        (false, false) => Some("For agents to work in your own browser, run: tabwright install".into()),
        (false, true) => None,
    };
    outcome.next.splice(..0, load);
    Ok(outcome.print(clients.json))
}

pub fn configure(home: Home, options: ConfigureOptions) -> anyhow::Result<ExitCode> {
    let ConfigureOptions { clients, serving } = options;
    check(&clients, &serving)?;
    let mut installer = Installer::begin(home, Edit::Add(&serving), clients.dry_run)?;
    let mut targets = clients.targets();
    if targets.is_empty() {
        targets.extend(installer.configured().into_iter().map(|(client, file)| (client, Some(file))));
        ensure!(!targets.is_empty(), "No client lists tabwright yet. Name one with --client.");
    }
    Ok(write(&mut installer, "configure", None, &targets, &serving)?.print(clients.json))
}

pub async fn uninstall(home: Home, options: UninstallOptions) -> anyhow::Result<ExitCode> {
    let UninstallOptions { clients, browsers } = options;
    check(&clients, &Serving::default())?;
    let is_everything = clients.client.is_empty() && !browsers.is_given();
    let ends_sessions = is_everything && !clients.dry_run && home.path().exists();
    let ended = if ends_sessions { super::stop::everything(home.clone()).await } else { Ok(()) };
    let mut installer = Installer::begin(home, Edit::Remove, clients.dry_run)?;
    if let Err(error) = ended {
        installer
            .warnings
            .push(format!("Sessions may still run ({error}). Press Stop in the extension's popup."));
    }
    installer.run(|installer| {
        clients
            .client
            .iter()
            .for_each(|client| installer.edit(*client, clients.config.as_deref(), Edit::Remove));
        if browsers.is_given() {
            registering::unregister(
                installer,
                &browsers.registrations(&installer.machine, &installer.ledger),
            )?;
        }
        if is_everything { installer.remove_everything() } else { Ok(()) }
    })?;
    let mut outcome = Report::new("uninstall", &mut installer, None);
    if is_everything && outcome.changed {
        let folder = installer.home.path().display();
        outcome.next.push("Remove the extension in chrome://extensions.".into());
        outcome
            .next
            .push(format!("Delete {folder}, if you do not want its audit log, models and managed profile."));
    }
    Ok(outcome.print(clients.json))
}

#[derive(Parser)]
struct ServerWords {
    #[command(flatten)]
    options: serve::Options,
}

/// A mistake in the server's options would otherwise show only when a client fails to start it.
pub fn check(clients: &Clients, serving: &Serving) -> anyhow::Result<()> {
    ensure!(clients.config.is_none() || clients.client.len() == 1, "--config is for one --client at a time.");
    serving.check()?;
    let words = ["mcp"].into_iter().chain(serving.options.iter().map(String::as_str));
    let verdict = match ServerWords::try_parse_from(words) {
        Ok(ServerWords { options }) => options.check(),
        Err(error) => Err(anyhow!(
            "{}",
            error.to_string().lines().next().unwrap_or_default().replacen("error: ", "", 1)
        )),
    };
    verdict.context("`tabwright mcp` refuses the options after --")
}

pub fn apply(
    installer: &mut Installer,
    action: &'static str,
    options: &Options,
    with_host: bool,
) -> anyhow::Result<Report> {
    write(installer, action, with_host.then_some(options), &options.clients.targets(), &options.serving)
}

/// `for_host` has the browsers to register with, if any.
fn write(
    installer: &mut Installer,
    action: &'static str,
    for_host: Option<&Options>,
    targets: &[Target],
    serving: &Serving,
) -> anyhow::Result<Report> {
    let (host, steps) = installer.run(|installer| {
        let host = for_host.map(|Options { browsers, extension_id, .. }| {
            let chosen = browsers.registrations(&installer.machine, &installer.ledger);
            anyhow::Ok(Host {
                manifests: registering::register(installer, &chosen, extension_id)?,
                extension_dir: installer.home.extension(),
                extension_id: extension::id()?,
                binary: installer.home.installed_binary(),
                browsers: chosen.iter().filter_map(|it| it.browser).collect(),
            })
        });
        let host = host.transpose()?;
        for (client, file) in targets {
            installer.edit(*client, file.as_deref(), Edit::Add(serving));
        }
        let is_served = targets.is_empty() || installer.outcomes.iter().any(|it| it.error.is_none());
        Ok((host, if is_served { reaching::serving_steps(installer, serving)? } else { Vec::new() }))
    })?;
    let mut outcome = Report::new(action, installer, host);
    outcome.next.splice(..0, steps);
    outcome.next.extend(path_step(&installer.home).filter(|_| for_host.is_some()));
    Ok(outcome)
}

/// Every hint says `tabwright`. A build's folder is not on the PATH, and npx's is there only for this run.
fn path_step(home: &Home) -> Option<String> {
    let mut found = which::which_all("tabwright").into_iter().flatten();
    let is_lasting = found.any(|program| program.iter().all(|part| part != "node_modules"));
    let program = home.installed_binary();
    let folder = program.parent().filter(|_| !is_lasting)?;
    Some(format!("To run it as `tabwright`, add {} to your PATH.", folder.display()))
}
