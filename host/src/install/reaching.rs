//! How a client reaches the server: its command or address, and the token.

use anyhow::{Context, ensure};

use super::entry::{Entry, Reach};
use super::installer::Installer;
use super::serving::{Serving, has_option, own_port, set_option};
use crate::{terminal, token, util};

/// `None` leaves an entry with a URL as it is; one that lacks a token gets it. Options stay unless new ones are given, for they may
/// be guards.
pub(super) fn reach(
    installer: &mut Installer,
    serving: &Serving,
    program: &str,
    present: Option<Entry>,
) -> anyhow::Result<Option<Reach>> {
    if serving.is_http() {
        return Ok(Some(Reach::Http { port: serving.port(), token: token(installer, serving)? }));
    }
    let kept = present.and_then(Entry::own_arguments);
    let is_remote = present.and_then(Entry::url).is_some();
    if is_remote && serving.transport.is_none() {
        ensure!(
            !serving.is_special(),
            "its entry reaches a server over HTTP, which takes options when it starts. Add --transport"
        );
        let local = present.filter(|entry| entry.lacks_credentials()).and_then(Entry::url);
        let Some(port) = local.as_deref().and_then(own_port) else { return Ok(None) };
        return Ok(Some(Reach::Http { port, token: token(installer, serving)? }));
    }
    let is_replaced = |kept: &Vec<String>| {
        is_remote || !serving.options.is_empty() || serving.bridge.is_some() && kept[0] != "mcp"
    };
    let kept = kept.filter(|kept| !is_replaced(kept));
    let mut arguments = kept.unwrap_or_else(|| [&["mcp".to_owned()], serving.options.as_slice()].concat());
    // The bridge outlasts new options, for without it the browser would be out of reach.
    if let Some(bridged) = present.filter(|entry| !entry.option("--bridge-port").is_empty()) {
        for name in ["--bridge-port", "--auth-token-file", "--extension-id"] {
            if !has_option(&arguments, name) {
                arguments.extend(bridged.option(name).into_iter().flat_map(|value| [name.into(), value]));
            }
        }
    }
    Ok(Some(Reach::Stdio { program: program.into(), arguments: with_bridge(installer, arguments, serving)? }))
}

/// What the person must do before an HTTP server or the bridge works.
pub fn serving_steps(installer: &mut Installer, serving: &Serving) -> anyhow::Result<Vec<String>> {
    let mut steps = Vec::new();
    if serving.is_http() {
        let mut arguments = ["mcp", "--transport", "http"].map(String::from).to_vec();
        set_option(&mut arguments, "--port", serving.port().to_string());
        set_option(&mut arguments, "--auth-token-file", token_file(installer)?);
        arguments.extend(serving.options.clone());
        let words = Vec::from_iter(with_bridge(installer, arguments, serving)?.iter().map(terminal::quoted));
        let program = terminal::quoted(serving.server.clone().unwrap_or(installer.home.installed_binary()));
        steps.push(format!("Start the server, and leave it running: {program} {}", words.join(" ")));
    }
    if let Some(port) = serving.bridge {
        let token = if installer.changes.dry_run { "TOKEN".into() } else { token(installer, serving)? };
        steps.push(format!("In the extension's side panel, run: connect {token} --port {port}"));
    }
    Ok(steps)
}

pub fn with_bridge(
    installer: &mut Installer,
    mut arguments: Vec<String>,
    serving: &Serving,
) -> anyhow::Result<Vec<String>> {
    let Some(port) = serving.bridge else { return Ok(arguments) };
    token(installer, serving)?;
    set_option(&mut arguments, "--bridge-port", port.to_string());
    set_option(&mut arguments, "--auth-token-file", token_file(installer)?);
    for id in &installer.ledger.extension_ids {
        if !arguments.contains(id) {
            arguments.extend(["--extension-id".into(), id.clone()]);
        }
    }
    Ok(arguments)
}

/// One token serves every client, and a repeated command keeps it.
pub fn token(installer: &mut Installer, serving: &Serving) -> anyhow::Result<String> {
    let path = installer.home.token();
    let earlier = || token::stored(&installer.home);
    let token = serving.token.clone().or_else(earlier).unwrap_or_else(util::new_token);
    installer.changes.write_own(&path, format!("{token}\n").as_bytes())?;
    Ok(token)
}

pub fn token_file(installer: &Installer) -> anyhow::Result<String> {
    Ok(installer.home.token().to_str().context("tabwright's folder has a name that is not UTF-8")?.into())
}
