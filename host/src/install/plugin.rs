//! The OpenCode plugin, which this binary carries, and its item in OpenCode's list.

use std::path::{Path, PathBuf};

use anyhow::{anyhow, ensure};
use serde_json::{Value, json};

use super::clients::Client;
use super::config::{Config, Traces};
use super::entry::Entry;
use super::installer::Installer;
use super::serving::Serving;
use crate::home::{self, Home};

/// One ES module that imports only Node's built-ins. It runs the program at `../bin/tabwright`.
const SOURCE: &str = include_str!(concat!(env!("OUT_DIR"), "/opencode.js"));
/// OpenCode 2 takes only a folder as a plugin's path.
const FOLDER: &str = "opencode";
pub const MODULE: &str = "index.js";
/// The settings that stand for no option of `tabwright mcp`.
const NOT_OPTIONS: [&str; 2] = ["binary", "env"];

pub fn module(home: &Home) -> PathBuf {
    home.join(FOLDER).join(MODULE)
}

pub fn folder_of(item: &Value) -> Option<PathBuf> {
    let url = url::Url::parse(Entry(item).words().first()?).ok()?;
    (url.scheme() == "file").then(|| url.to_file_path().ok())?
}

/// Also one that came with the file from another machine.
pub fn is_ours(item: &Value, home: &Home) -> bool {
    let usual = Path::new(home::FOLDER_NAME).join(FOLDER);
    folder_of(item).is_some_and(|folder| folder == home.join(FOLDER) || folder.ends_with(usual))
}

pub fn unlist(config: &mut Config, home: &Home, traces: &mut Traces) -> anyhow::Result<()> {
    let section = Client::Opencode.section();
    while let Some(index) = config.items(section).iter().position(|item| is_ours(item, home)) {
        config.remove_item(section, index, traces)?;
    }
    Ok(())
}

/// An item is a URL, or a URL and settings. Those stay unless new options are given, for they may be guards.
pub(super) fn add_plugin(
    installer: &mut Installer,
    config: &mut Config,
    serving: &Serving,
    traces: &mut Traces,
) -> anyhow::Result<()> {
    ensure!(
        !serving.needs_mcp_entry(),
        "the plugin takes no transport, bridge, program or toolset. Use --client opencode-mcp in its place"
    );
    let (path, section) = (installer.home.join(FOLDER), Client::Opencode.section());
    let url = url::Url::from_file_path(&path).map_err(|()| anyhow!("{} has no URL", path.display()))?;
    let listed = Vec::from_iter(config.items(section).iter().filter(|item| is_ours(item, &installer.home)));
    let present = listed.iter().find_map(|item| item[1].as_object()).cloned().unwrap_or_default();
    let mut settings = present.clone();
    if !serving.options.is_empty() {
        settings.retain(|name, _| NOT_OPTIONS.contains(&name.as_str()));
        settings.insert("args".into(), json!(serving.options));
    }
    let is_in_place = matches!(listed[..], [item] if folder_of(item) == Some(path));
    if !is_in_place || settings != present {
        unlist(config, &installer.home, traces)?;
        let item = if settings.is_empty() { json!(url.as_str()) } else { json!([url.as_str(), settings]) };
        config.push(section, &item, traces)?;
    }
    write_plugin(installer)
}

pub(super) fn write_plugin(installer: &mut Installer) -> anyhow::Result<()> {
    installer.changes.write_own(&module(&installer.home), SOURCE.as_bytes())
}
