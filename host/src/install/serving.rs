//! How the person wants the server run: its transport, its options and its token.

use std::path::PathBuf;

use anyhow::ensure;

use crate::{token, util};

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
    pub(super) token: Option<String>,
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

    pub(super) fn port(&self) -> u16 {
        self.port.unwrap_or(DEFAULT_PORT)
    }
}

/// Of a URL such as an entry for this machine's server has.
pub(super) fn own_port(url: &str) -> Option<u16> {
    let address = util::loopback_of(url).filter(|_| url.trim_end_matches('/').ends_with("/mcp"))?;
    (address.ip() == std::net::Ipv4Addr::LOCALHOST).then_some(address.port())
}

pub(super) fn has_option(arguments: &[String], name: &str) -> bool {
    arguments.iter().any(|argument| argument.split('=').next() == Some(name))
}

pub(super) fn set_option(arguments: &mut Vec<String>, name: &str, value: String) {
    arguments.retain(|argument| !argument.starts_with(&format!("{name}=")));
    match arguments.iter().position(|argument| argument == name).and_then(|at| arguments.get_mut(at + 1)) {
        Some(present) => *present = value,
        None => arguments.extend([name.into(), value]),
    }
}
