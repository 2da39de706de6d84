//! Puts our entry into a client's configuration, and takes it out again.

use std::path::{Path, PathBuf};

use anyhow::{Context, bail};

use super::clients::Client;
use super::config::{Config, Traces};
use super::entry::{self, Entry};
use super::installer::Installer;
use super::ledger::Edited;
use super::machine::Machine;
use super::names::SERVER_NAME;
use super::serving::Serving;
use super::{changes, plugin, program, reaching};
use crate::home::Home;

pub fn read(client: Client, path: &Path) -> anyhow::Result<Option<Config>> {
    Ok(changes::read(path)?.map(|bytes| Config::parse(client.format(), &bytes)).transpose()?)
}

/// Whether it has comments or trailing commas, and the client reads neither.
pub fn is_too_loose(client: Client, config: &Config) -> bool {
    matches!(client, Client::ClaudeDesktop | Client::ClaudeCode) && !config.is_plain_json()
}

fn holds_ours(client: Client, config: &Config, home: &Home) -> bool {
    match client {
        Client::Opencode => config.items(client.section()).iter().any(|item| plugin::is_ours(item, home)),
        _ => config.value()[client.section()].get(SERVER_NAME).is_some(),
    }
}

/// OpenCode 2 reads the places that we write, but also has places of its own, which would overrule them.
fn ensure_not_moved(client: Client, config: &Config, home: &Home) -> anyhow::Result<()> {
    let place = match client {
        Client::Opencode if config.items("plugins").iter().any(|it| plugin::is_ours(it, home)) => "plugins",
        Client::OpencodeMcp if config.value()["mcp"]["servers"].get(SERVER_NAME).is_some() => "mcp.servers",
        _ => return Ok(()),
    };
    bail!("its entry was moved to {place:?}, where tabwright does not edit. Change or remove it there")
}

pub fn has_entry(client: Client, file: &Path, home: &Home) -> bool {
    matches!(read(client, file), Ok(Some(config)) if holds_ours(client, &config, home))
}

/// Where an installation writes, unless a file is named.
pub fn targets(client: Client, home: &Home, machine: &Machine) -> Vec<PathBuf> {
    let files = client.files(machine);
    if client == Client::Skills || files.len() == 1 {
        return files;
    }
    // Of OpenCode's files, a stronger one's list of plugins hides a weaker one's, so ours joins the list in force.
    let is_in_force = |file: &&PathBuf| match read(client, file) {
        Ok(Some(config)) if client == Client::Opencode => config.value().get(client.section()).is_some(),
        Ok(Some(config)) => holds_ours(client, &config, home),
        Ok(None) => false,
        Err(_) => true,
    };
    let present = files.iter().find(is_in_force).or(files.iter().find(|file| file.exists()));
    let new = match client {
        Client::Windsurf => {
            files.iter().find(|file| file.parent().is_some_and(Path::is_dir)).or(files.last())
        }
        _ => files.iter().find(|file| file.ends_with("opencode.json")),
    };
    Vec::from_iter(present.or(new).cloned())
}

pub(super) fn add_entry(
    installer: &mut Installer,
    client: Client,
    path: &Path,
    serving: &Serving,
) -> anyhow::Result<()> {
    let old = changes::read(path)?;
    let mut config = Config::parse(client.format(), old.as_deref().unwrap_or_default())?;
    ensure_not_moved(client, &config, &installer.home)?;
    // A record of an entry that has gone tells of another text.
    let is_current =
        |it: &&Edited| it.clients.iter().any(|client| holds_ours(*client, &config, &installer.home));
    let record = installer.ledger.configs.get(path).filter(is_current).cloned();
    let mut record = record.unwrap_or(Edited { created: old.is_none(), ..Edited::default() });
    match client {
        Client::Opencode => plugin::add_plugin(installer, &mut config, serving, &mut record.traces)?,
        _ => add_server(installer, client, &mut config, serving, &mut record.traces)?,
    }
    if serving.server.is_none() {
        program::install_program(installer)?;
    }
    let new = config.to_bytes();
    if old.as_ref() != Some(&new) {
        installer.changes.rewrite(path, old.as_deref(), &new)?;
    }
    record.clients.insert(client);
    installer.ledger.configs.insert(path.into(), record);
    warn_about(installer, client, path, &config, serving);
    Ok(())
}

pub(super) fn remove_entry(installer: &mut Installer, client: Client, path: &Path) -> anyhow::Result<()> {
    let mut record = installer.ledger.configs.get(path).cloned().unwrap_or_default();
    if let Some(old) = changes::read(path)? {
        let mut config = Config::parse(client.format(), &old)?;
        ensure_not_moved(client, &config, &installer.home)?;
        match client {
            Client::Opencode => plugin::unlist(&mut config, &installer.home, &mut record.traces)?,
            _ => config.remove(client.section(), SERVER_NAME, &mut record.traces)?,
        }
        match config.to_bytes() {
            new if new == old => {}
            new if new.is_empty() && record.created => {
                installer.changes.remove_own(&changes::follow_links(path))?
            }
            new => installer.changes.rewrite(path, Some(&old), &new)?,
        }
    }
    record.clients.remove(&client);
    installer.ledger.configs.insert(path.into(), record);
    installer.ledger.configs.retain(|_, record| !record.clients.is_empty());
    if client == Client::Opencode && !installer.ledger.configs.values().any(|it| it.clients.contains(&client))
    {
        installer.changes.remove_own(&plugin::module(&installer.home))?;
    }
    Ok(())
}

fn add_server(
    installer: &mut Installer,
    client: Client,
    config: &mut Config,
    serving: &Serving,
    traces: &mut Traces,
) -> anyhow::Result<()> {
    if let Some(server) = &serving.server {
        which::which(server).with_context(|| format!("--server {} is not a program", server.display()))?;
    }
    let program = serving.server.clone().unwrap_or(installer.home.installed_binary());
    let program = program.to_str().context("the program's path is not UTF-8")?;
    let present = config.value()[client.section()].get(SERVER_NAME);
    let Some(reach) = reaching::reach(installer, serving, program, present.map(Entry))? else {
        return Ok(());
    };
    let had_settings = present.map(Entry).is_some_and(|entry| {
        let arguments = entry.own_arguments().filter(|arguments| arguments[0] != "proxy");
        arguments.is_some_and(|arguments| arguments.len() > 1 || entry.variables().next().is_some())
    });
    if had_settings && serving.is_http() {
        installer.warnings.push(format!(
            "{client} passed options or variables to its server. Over HTTP, give them to the server that \
             you start; the backup has them."
        ));
    }
    let entry = entry::shape(client, &reach, program, present);
    Ok(config.set(client.section(), SERVER_NAME, &entry, traces)?)
}

fn warn_about(installer: &mut Installer, client: Client, path: &Path, config: &Config, serving: &Serving) {
    let file = path.display();
    let twin = match client {
        Client::Opencode => Some(Client::OpencodeMcp),
        Client::OpencodeMcp => Some(Client::Opencode),
        _ => None,
    };
    if let Some(twin) = twin.filter(|twin| holds_ours(*twin, config, &installer.home)) {
        installer.warnings.push(format!(
            "OpenCode now gets each tool twice, from the plugin and by MCP. Run: tabwright uninstall \
             --client {}",
            twin.id()
        ));
    }
    if is_too_loose(client, config) {
        installer
            .warnings
            .push(format!("{file} has comments or trailing commas, which {client} cannot read."));
    }
    if !Entry(&config.value()[client.section()][SERVER_NAME]).is_enabled() {
        installer.warnings.push(format!("The entry in {file} is switched off, and was left so."));
    }
    #[cfg(unix)]
    let is_shared =
        std::fs::metadata(path).is_ok_and(|it| std::os::unix::fs::MetadataExt::mode(&it) & 0o044 != 0);
    #[cfg(not(unix))]
    let is_shared = false;
    if serving.is_http() && is_shared {
        installer
            .warnings
            .push(format!("{file} holds the token, and other users may read it. Use chmod 600."));
    }
}
