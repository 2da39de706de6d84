//! `tabwright init`: finds what is here, installs, and tries the result.

use std::io::Write;
use std::path::PathBuf;
use std::process::ExitCode;

use anyhow::Context;
use clap::ValueEnum;
use serde::Serialize;

use super::output::{FAILED, print, report};
use super::{doctor, install, installed};
use crate::doctor::task::{self, Verification};
use crate::doctor::{Check, Status};
use crate::home::Home;
use crate::install::clients::Client;
use crate::install::ledger::Ledger;
use crate::install::machine::Machine;
use crate::install::serving::Serving;
use crate::install::{Edit, Installer, editing};

#[derive(clap::Args)]
#[group(id = "init")]
pub struct Options {
    /// Ask nothing, and set up every browser and client that is found
    #[arg(short, long)]
    yes: bool,
    #[command(flatten)]
    install: install::Options,
}

#[derive(Serialize)]
struct Report {
    #[serde(flatten)]
    installed: installed::Report,
    /// Whether an agent's task has just worked in the person's browser.
    ready: bool,
    verification: Option<Verification>,
    /// The first thing that keeps it from working.
    missing: Option<Check>,
    /// What `doctor` warns of.
    notes: Vec<String>,
}

pub async fn run(home: Home, Options { yes, install: mut options }: Options) -> anyhow::Result<ExitCode> {
    install::check(&options.clients, &options.serving)?;
    let (machine, as_json, dry_run) = (Machine::this()?, options.clients.json, options.clients.dry_run);
    let agrees = |question: String| if yes || dry_run { Ok(true) } else { ask(&question) };
    let browsers = options.browsers.registrations(&machine, &Ledger::load(&home)?);
    let browsers = Vec::from_iter(browsers.iter().map(ToString::to_string)).join(", ");
    if !yes && !dry_run {
        writeln!(std::io::stderr(), "{}", plan(&home))?;
    }
    let with_host = browsers.is_empty() || agrees(format!("Let agents work in {browsers}?"))?;
    if options.clients.client.is_empty() {
        for client in find_clients(&home, &machine, &options.serving) {
            let files = editing::targets(client, &home, &machine);
            let files = Vec::from_iter(files.iter().map(|file| file.to_string_lossy())).join(" and ");
            if agrees(format!("Add tabwright to {client}? That changes {files}."))? {
                options.clients.client.push(client);
            }
        }
    }

    let mut installer = Installer::begin(home.clone(), Edit::Add(&options.serving), dry_run)?;
    let installed = install::apply(&mut installer, "init", &options, with_host)?;
    if !as_json {
        installed.lines().iter().for_each(|line| print(line));
    }
    installed.complain();
    let mut outcome =
        Report { installed, ready: false, verification: None, missing: None, notes: Vec::new() };
    if !dry_run {
        outcome.try_out(&home, &options).await?;
        while let Some(fix) = outcome.missing.as_ref().and_then(|it| it.fix.as_ref()).filter(|_| !yes)
            && ask(&format!("\n{fix}\nWhen that is done, check again?")).unwrap_or(false)
        {
            outcome.try_out(&home, &options).await?;
        }
    }
    report(as_json, &outcome, outcome.lines().into_iter().filter(|_| !dry_run));
    let has_failed = !outcome.installed.ok || outcome.verification.is_some_and(|it| !it.ok);
    Ok(if has_failed { FAILED.into() } else { ExitCode::SUCCESS })
}

fn plan(home: &Home) -> String {
    format!(
        "This lets AI agents on this computer work in background tabs of your browser. It will:\n\
         1. copy this program and its browser extension to {};\n\
         2. tell your browsers where the program is;\n\
         3. add it to the assistants that you choose, with a backup of each file;\n\
         4. try it out in a background tab.\n\
         Agents ask you before they enter a site that knows you. `tabwright uninstall` undoes all of this.\n",
        home.path().display()
    )
}

/// OpenCode gets the plugin, unless it has, or needs, an MCP entry.
fn find_clients(home: &Home, machine: &Machine, serving: &Serving) -> Vec<Client> {
    let has_entry = |file: &PathBuf| editing::has_entry(Client::OpencodeMcp, file, home);
    let by_mcp = serving.needs_mcp_entry() || Client::OpencodeMcp.files(machine).iter().any(has_entry);
    let unwanted = if by_mcp { Client::Opencode } else { Client::OpencodeMcp };
    let all = Client::value_variants().iter().copied();
    all.filter(|client| *client != unwanted && client.is_present(machine)).collect()
}

fn ask(question: &str) -> anyhow::Result<bool> {
    loop {
        write!(std::io::stderr(), "{question} [Y/n] ")?;
        let answer =
            std::io::stdin().lines().next().context("Nobody answered. To agree to all, pass --yes.")??;
        match answer.trim().to_lowercase().as_str() {
            "" | "y" | "yes" => return Ok(true),
            "n" | "no" => return Ok(false),
            _ => {}
        }
    }
}

impl Report {
    async fn try_out(&mut self, home: &Home, options: &install::Options) -> anyhow::Result<()> {
        let checks = doctor::examine(home, &options.browsers, None).await?;
        let warnings = checks.iter().filter(|check| check.status == Status::Warning);
        self.notes =
            warnings.map(|it| format!("{} {}", it.detail, it.fix.as_deref().unwrap_or_default())).collect();
        let has_tab = checks.iter().any(|check| check.name == "tab");
        // With the bridge, what the host's links lack is beside the point.
        let awaits_bridge = options.serving.bridge.is_some() && !has_tab;
        self.missing =
            checks.into_iter().find(|check| !check.ok && (!awaits_bridge || check.name == "client"));
        if self.missing.is_none() && awaits_bridge {
            self.missing = Some(Check::awaiting_bridge(home));
        }
        // This step has the options that the server was asked to have.
        if let Some(check) = self
            .missing
            .as_mut()
            .filter(|it| options.serving.is_http() && it.code == Some("server-unreachable"))
        {
            check.fix = self.installed.next.first().cloned();
        }
        if self.missing.is_none() {
            let profile =
                crate::doctor::await_profiles(home, false).await.pop().map(|it| it.profile.profile_id);
            let verification = task::verify(doctor::settings(home, profile.as_deref(), None)?).await;
            self.ready = verification.ok;
            self.verification = Some(verification);
        }
        Ok(())
    }

    fn lines(&self) -> Vec<String> {
        let mut lines = Vec::from_iter(self.notes.iter().map(|note| format!("Note: {note}")));
        lines.push(String::new());
        lines.extend(self.verification.iter().map(doctor::verdict));
        if let Some(Check { detail, fix: Some(fix), .. }) = &self.missing {
            lines.push(format!("One step is missing. {detail}\n{fix}\nThen check with: tabwright doctor"));
        }
        lines
    }
}
