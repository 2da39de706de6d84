//! Puts our entry into a client's configuration, and takes it out again.

use std::path::{Path, PathBuf};

use anyhow::{Context, anyhow, ensure};
use serde_json::Value;

use super::{
    Installer, SERVER_NAME, changes,
    clients::Client,
    config::{Config, Traces},
    entry::{self, Entry},
    ledger::Edited,
    machine::Machine,
    plugin,
    serving::Serving,
};
use crate::home::{self, Home};

/// OpenCode 2 takes only a folder as a plugin's path.
const PLUGIN_FOLDER: &str = "opencode";
pub const PLUGIN_MODULE: &str = "index.js";

pub fn read(client: Client, path: &Path) -> anyhow::Result<Option<Config>> {
    Ok(changes::read(path)?.map(|bytes| Config::parse(client.format(), &bytes)).transpose()?)
}

pub fn plugin_module(home: &Home) -> PathBuf {
    home.join(PLUGIN_FOLDER).join(PLUGIN_MODULE)
}

pub fn plugin_folder(item: &Value) -> Option<PathBuf> {
    url::Url::parse(Entry(item).words().first()?)
        .ok()
        .filter(|url| url.scheme() == "file")?
        .to_file_path()
        .ok()
}

/// Also one that came with the file from another machine.
pub fn is_our_plugin(item: &Value, home: &Home) -> bool {
    let usual = Path::new(home::FOLDER_NAME).join(PLUGIN_FOLDER);
    plugin_folder(item).is_some_and(|folder| folder == home.join(PLUGIN_FOLDER) || folder.ends_with(usual))
}

/// Whether it has comments or trailing commas, and the client reads neither.
pub fn is_too_loose(client: Client, config: &Config) -> bool {
    matches!(client, Client::ClaudeDesktop | Client::ClaudeCode) && !config.is_plain_json()
}

fn holds_ours(client: Client, config: &Config, home: &Home) -> bool {
    match client {
        Client::Opencode => config.items(client.section()).iter().any(|item| is_our_plugin(item, home)),
        _ => config.value()[client.section()].get(SERVER_NAME).is_some(),
    }
}

pub fn is_configured(client: Client, home: &Home, machine: &Machine) -> bool {
    let mut configs = client.files(machine).into_iter().filter_map(|file| read(client, &file).ok()?);
    configs.any(|config| holds_ours(client, &config, home))
}

/// Of OpenCode's files, a stronger one's list of plugins hides a weaker one's, so ours joins the list in force.
pub fn default_file(client: Client, home: &Home, machine: &Machine) -> PathBuf {
    let files = client.files(machine);
    let is_in_force = |file: &&PathBuf| match read(client, file) {
        Ok(Some(config)) if client == Client::Opencode => config.value().get(client.section()).is_some(),
        Ok(Some(config)) => holds_ours(client, &config, home),
        Ok(None) => false,
        Err(_) => true,
    };
    let usual = files.iter().find(|file| file.ends_with("opencode.json")).or(files.first());
    let choices = if files.len() > 1 { files.as_slice() } else { &[] };
    let chosen = choices.iter().find(is_in_force).or(choices.iter().find(|file| file.exists()));
    chosen.or(usual).cloned().unwrap_or_default()
}

impl Installer {
    pub(super) fn add_entry(&mut self, client: Client, path: &Path, serving: &Serving) -> anyhow::Result<()> {
        let old = changes::read(path)?;
        let mut config = Config::parse(client.format(), old.as_deref().unwrap_or_default())?;
        // A record of an entry that has gone tells of another text.
        let is_current =
            |it: &&Edited| it.clients.iter().any(|client| holds_ours(*client, &config, &self.home));
        let record = self.ledger.configs.get(path).filter(is_current).cloned();
        let mut record = record.unwrap_or(Edited { created: old.is_none(), ..Edited::default() });
        match client {
            Client::Opencode => self.add_plugin(&mut config, serving, &mut record.traces)?,
            _ => self.add_server(client, &mut config, serving, &mut record.traces)?,
        }
        if serving.server.is_none() {
            self.install_program()?;
        }
        let new = config.to_bytes();
        if old.as_ref() != Some(&new) {
            self.changes.rewrite(path, old.as_deref(), &new)?;
        }
        record.clients.insert(client);
        self.ledger.configs.insert(path.into(), record);
        self.warn_about(client, path, &config, serving);
        Ok(())
    }

    pub(super) fn remove_entry(&mut self, client: Client, path: &Path) -> anyhow::Result<()> {
        let mut record = self.ledger.configs.get(path).cloned().unwrap_or_default();
        if let Some(old) = changes::read(path)? {
            let mut config = Config::parse(client.format(), &old)?;
            match client {
                Client::Opencode => {
                    remove_plugins(&mut config, |it| is_our_plugin(it, &self.home), &mut record.traces)?
                }
                _ => config.remove(client.section(), SERVER_NAME, &mut record.traces)?,
            }
            match config.to_bytes() {
                new if new == old => {}
                new if new.is_empty() && record.created => {
                    self.changes.remove_own(&changes::follow_links(path))?
                }
                new => self.changes.rewrite(path, Some(&old), &new)?,
            }
        }
        record.clients.remove(&client);
        self.ledger.configs.insert(path.into(), record);
        self.ledger.configs.retain(|_, record| !record.clients.is_empty());
        if client == Client::Opencode && !self.ledger.configs.values().any(|it| it.clients.contains(&client))
        {
            self.changes.remove_own(&plugin_module(&self.home))?;
        }
        Ok(())
    }

    fn add_server(
        &mut self,
        client: Client,
        config: &mut Config,
        serving: &Serving,
        traces: &mut Traces,
    ) -> anyhow::Result<()> {
        if let Some(server) = &serving.server {
            which::which(server)
                .with_context(|| format!("--server {} is not a program", server.display()))?;
        }
        let program = serving.server.clone().unwrap_or(self.home.installed_binary());
        let program = program.to_str().context("the program's path is not UTF-8")?;
        let present = config.value()[client.section()].get(SERVER_NAME);
        let Some(reach) = self.reach(serving, program, present.map(Entry))? else { return Ok(()) };
        let had_settings = present.map(Entry).is_some_and(|entry| {
            let arguments = entry.own_arguments().filter(|arguments| arguments[0] != "proxy");
            arguments.is_some_and(|arguments| arguments.len() > 1 || entry.variables().next().is_some())
        });
        if had_settings && serving.is_http() {
            self.warnings.push(format!(
                "{client} passed options or variables to its server. Over HTTP, give them to the server that \
                 you start; the backup has them."
            ));
        }
        let entry = entry::shape(client, &reach, program, present);
        Ok(config.set(client.section(), SERVER_NAME, &entry, traces)?)
    }

    fn add_plugin(
        &mut self,
        config: &mut Config,
        serving: &Serving,
        traces: &mut Traces,
    ) -> anyhow::Result<()> {
        ensure!(!serving.is_special(), "the plugin takes no server options. Use --client opencode-mcp");
        let (path, section) = (self.home.join(PLUGIN_FOLDER), Client::Opencode.section());
        let url = url::Url::from_file_path(&path).map_err(|()| anyhow!("{} has no URL", path.display()))?;
        let is_current = |item: &Value| plugin_folder(item).as_ref() == Some(&path);
        remove_plugins(config, |item| is_our_plugin(item, &self.home) && !is_current(item), traces)?;
        if !config.items(section).iter().any(is_current) {
            config.push(section, &url.as_str().into(), traces)?;
        }
        self.write_plugin()
    }

    pub(super) fn write_plugin(&mut self) -> anyhow::Result<()> {
        self.changes.write_own(&plugin_module(&self.home), plugin::SOURCE.as_bytes())
    }

    fn warn_about(&mut self, client: Client, path: &Path, config: &Config, serving: &Serving) {
        let file = path.display();
        let twin = match client {
            Client::Opencode => Some(Client::OpencodeMcp),
            Client::OpencodeMcp => Some(Client::Opencode),
            _ => None,
        };
        if let Some(twin) = twin.filter(|twin| holds_ours(*twin, config, &self.home)) {
            self.warnings.push(format!(
                "OpenCode now gets each tool twice, from the plugin and by MCP. Run: tabwright uninstall \
                 --client {}",
                twin.id()
            ));
        }
        if is_too_loose(client, config) {
            self.warnings
                .push(format!("{file} has comments or trailing commas, which {client} cannot read."));
        }
        if !Entry(&config.value()[client.section()][SERVER_NAME]).is_enabled() {
            self.warnings.push(format!("The entry in {file} is switched off, and was left so."));
        }
        #[cfg(unix)]
        let is_shared =
            std::fs::metadata(path).is_ok_and(|it| std::os::unix::fs::MetadataExt::mode(&it) & 0o044 != 0);
        #[cfg(not(unix))]
        let is_shared = false;
        if serving.is_http() && is_shared {
            self.warnings
                .push(format!("{file} holds the token, and other users may read it. Use chmod 600."));
        }
    }
}

fn remove_plugins(
    config: &mut Config,
    is_chosen: impl Fn(&Value) -> bool,
    traces: &mut Traces,
) -> anyhow::Result<()> {
    let section = Client::Opencode.section();
    while let Some(index) = config.items(section).iter().position(&is_chosen) {
        config.remove_item(section, index, traces)?;
    }
    Ok(())
}
