//! How the person wants the server run: its transport, its options and its token.

use std::path::PathBuf;

use anyhow::{Context, ensure};

use super::{
    Installer,
    entry::{Entry, Reach},
};
use crate::{terminal, token, util};

pub const DEFAULT_PORT: u16 = 3210;

#[derive(Debug, Clone, Copy, PartialEq, Eq, clap::ValueEnum)]
pub enum Transport {
    Stdio,
    Http,
}

#[derive(Debug, Default, clap::Args)]
#[command(next_help_heading = "Server")]
pub struct Serving {
    /// How clients connect [default: as they do now, or else stdio]
    #[arg(long, value_enum, ignore_case = true)]
    pub transport: Option<Transport>,
    /// The port for HTTP [default: 3210]
    #[arg(long, value_parser = clap::value_parser!(u16).range(1..))]
    port: Option<u16>,
    /// Let the extension connect by WebSocket, from a Snap or Flatpak browser or from outside WSL
    #[arg(long, value_name = "PORT", alias = "bridge-port", num_args = 0..=1, default_missing_value = "9876",
          value_parser = clap::value_parser!(u16).range(1..))]
    pub bridge: Option<u16>,
    /// The token for HTTP and the bridge [default: the one made before, or else a new one]
    #[arg(long, value_parser = token::parse)]
    token: Option<String>,
    /// The program that clients start [default: the copy in tabwright's folder]
    #[arg(long, value_name = "FILE", value_parser = crate::home::parse_path)]
    pub server: Option<PathBuf>,
    /// Options for `tabwright mcp` [default: those that the client passes now]
    #[arg(last = true, value_name = "MCP OPTIONS")]
    pub options: Vec<String>,
}

impl Serving {
    pub fn is_http(&self) -> bool {
        self.transport == Some(Transport::Http)
    }

    /// Whether it asks for anything that OpenCode's plugin, with its four tools, cannot do.
    pub fn needs_mcp_entry(&self) -> bool {
        let picks_tools = ["--toolset", "--granular"].iter().any(|name| has_option(&self.options, name));
        self.is_http() || self.bridge.is_some() || self.server.is_some() || picks_tools
    }

    /// Whether it asks for more than a plain server on stdio.
    pub fn is_special(&self) -> bool {
        self.needs_mcp_entry() || !self.options.is_empty()
    }

    /// Refuses what would otherwise be ignored, or make an entry that cannot connect.
    pub fn check(&self) -> anyhow::Result<()> {
        ensure!(self.port.is_none() || self.is_http(), "--port is for --transport http.");
        ensure!(
            self.token.is_none() || self.is_http() || self.bridge.is_some(),
            "--token is for --transport http or --bridge. Give one of them too."
        );
        for name in ["--transport", "--port"] {
            ensure!(
                !has_option(&self.options, name),
                "Put {name} before the --, so that the client's entry matches it."
            );
        }
        Ok(())
    }

    fn port(&self) -> u16 {
        self.port.unwrap_or(DEFAULT_PORT)
    }
}

impl Installer {
    /// `None` leaves an entry with a URL as it is; one that lacks a token gets it. Options stay unless new ones are given, for they may
    /// be guards.
    pub(super) fn reach(
        &mut self,
        serving: &Serving,
        program: &str,
        present: Option<Entry>,
    ) -> anyhow::Result<Option<Reach>> {
        if serving.is_http() {
            return Ok(Some(Reach::Http { port: serving.port(), token: self.token(serving)? }));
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
            return Ok(Some(Reach::Http { port, token: self.token(serving)? }));
        }
        let is_replaced = |kept: &Vec<String>| {
            is_remote || !serving.options.is_empty() || serving.bridge.is_some() && kept[0] != "mcp"
        };
        let kept = kept.filter(|kept| !is_replaced(kept));
        let mut arguments =
            kept.unwrap_or_else(|| [&["mcp".to_owned()], serving.options.as_slice()].concat());
        // The bridge outlasts new options, for without it the browser would be out of reach.
        if let Some(bridged) = present.filter(|entry| !entry.option("--bridge-port").is_empty()) {
            for name in ["--bridge-port", "--auth-token-file", "--extension-id"] {
                if !has_option(&arguments, name) {
                    arguments.extend(bridged.option(name).into_iter().flat_map(|value| [name.into(), value]));
                }
            }
        }
        Ok(Some(Reach::Stdio { program: program.into(), arguments: self.with_bridge(arguments, serving)? }))
    }

    /// What the person must do before an HTTP server or the bridge works.
    pub fn serving_steps(&mut self, serving: &Serving) -> anyhow::Result<Vec<String>> {
        let mut steps = Vec::new();
        if serving.is_http() {
            let mut arguments = ["mcp", "--transport", "http"].map(String::from).to_vec();
            set_option(&mut arguments, "--port", serving.port().to_string());
            set_option(&mut arguments, "--auth-token-file", self.token_file()?);
            arguments.extend(serving.options.clone());
            let words = Vec::from_iter(self.with_bridge(arguments, serving)?.iter().map(terminal::quoted));
            let program = terminal::quoted(serving.server.clone().unwrap_or(self.home.installed_binary()));
            steps.push(format!("Start the server, and leave it running: {program} {}", words.join(" ")));
        }
        if let Some(port) = serving.bridge {
            let token = if self.changes.dry_run { "TOKEN".into() } else { self.token(serving)? };
            steps.push(format!("In the extension's side panel, run: connect {token} --port {port}"));
        }
        Ok(steps)
    }

    fn with_bridge(&mut self, mut arguments: Vec<String>, serving: &Serving) -> anyhow::Result<Vec<String>> {
        let Some(port) = serving.bridge else { return Ok(arguments) };
        self.token(serving)?;
        set_option(&mut arguments, "--bridge-port", port.to_string());
        set_option(&mut arguments, "--auth-token-file", self.token_file()?);
        for id in &self.ledger.extension_ids {
            if !arguments.contains(id) {
                arguments.extend(["--extension-id".into(), id.clone()]);
            }
        }
        Ok(arguments)
    }

    /// One token serves every client, and a repeated command keeps it.
    fn token(&mut self, serving: &Serving) -> anyhow::Result<String> {
        let path = self.home.token();
        let earlier = || token::stored(&self.home);
        let token = serving.token.clone().or_else(earlier).unwrap_or_else(util::new_token);
        self.changes.write_own(&path, format!("{token}\n").as_bytes())?;
        Ok(token)
    }

    fn token_file(&self) -> anyhow::Result<String> {
        Ok(self.home.token().to_str().context("tabwright's folder has a name that is not UTF-8")?.into())
    }
}

/// Of a URL such as an entry for this machine's server has.
fn own_port(url: &str) -> Option<u16> {
    let address = util::loopback_of(url).filter(|_| url.trim_end_matches('/').ends_with("/mcp"))?;
    (address.ip() == std::net::Ipv4Addr::LOCALHOST).then_some(address.port())
}

fn has_option(arguments: &[String], name: &str) -> bool {
    arguments.iter().any(|argument| argument.split('=').next() == Some(name))
}

fn set_option(arguments: &mut Vec<String>, name: &str, value: String) {
    arguments.retain(|argument| !argument.starts_with(&format!("{name}=")));
    match arguments.iter().position(|argument| argument == name).and_then(|at| arguments.get_mut(at + 1)) {
        Some(present) => *present = value,
        None => arguments.extend([name.into(), value]),
    }
}
