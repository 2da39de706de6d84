//! `tabwright domshell` and `tabwright proxy`, which take the place of DOMShell's two programs.

use anyhow::Context;
use front::tools::Toolset;
use tokio::net::TcpListener;

use super::{
    options::{Shared, Surface},
    serve::{Plan, allow_no_auth, listen},
};
use crate::{home::Home, install::extension, mcp, token, util};

const MCP_PORT: u16 = 3001;

#[derive(clap::Args)]
#[group(id = "domshell")]
#[command(version, disable_version_flag = true)]
pub struct Options {
    /// Add one tool for each shell command
    #[arg(long)]
    granular: bool,
    /// The port of the WebSocket bridge
    #[arg(long, env = "DOMSHELL_WS_PORT", default_value_t = 9876)]
    port: u16,
    /// The port for MCP over HTTP [default: MCP_PORT, or else 3001]
    #[arg(long, env = "DOMSHELL_MCP_PORT", value_name = "PORT")]
    mcp_port: Option<u16>,
    /// The address on which both listen
    #[arg(long, env = "DOMSHELL_MCP_HOST", default_value = "127.0.0.1")]
    host: String,
    /// The token for both [default: a new one, which is printed; HTTP also takes the one in tabwright's folder]
    #[arg(long, env = "DOMSHELL_TOKEN", hide_env_values = true)]
    token: Option<String>,
    /// Serve HTTP without a token, to every user and program of this machine; on loopback only
    #[arg(long)]
    no_auth: bool,
    /// Go on without the bridge when another server has its port
    #[arg(long)]
    allow_duplicate: bool,
    /// Another id under which the extension may use the bridge
    #[arg(long, value_name = "ID", value_parser = extension::parse_id)]
    extension_id: Vec<String>,
    /// Print the version
    #[arg(short = 'v', long, action = clap::ArgAction::Version)]
    version: (),
    #[command(flatten)]
    shared: Shared,
}

#[derive(clap::Args)]
pub struct ProxyOptions {
    /// The server's port for MCP
    #[arg(long, env = "DOMSHELL_MCP_PORT", default_value_t = MCP_PORT)]
    port: u16,
    /// The server's address
    #[arg(long, default_value = "127.0.0.1")]
    host: String,
    /// The server's token [default on loopback: the one in tabwright's folder]
    #[arg(long, env = "DOMSHELL_TOKEN", hide_env_values = true)]
    token: Option<String>,
}

pub async fn run(home: Home, options: Options) -> anyhow::Result<()> {
    let settings = options.shared.settle(home, Surface::ShellServer)?;
    let inherited = util::variable("MCP_PORT").map(|port| port.parse()).transpose();
    let mcp_port = options.mcp_port.or(inherited.context("MCP_PORT is not a port")?).unwrap_or(MCP_PORT);

    if options.no_auth {
        allow_no_auth(&options.host).await?;
    }

    // Each client starts a server of its own. Later ones find the ports taken, and share the first's bridge.
    let stdio = was_started_by_client();
    let bridge = optional(listen(&options.host, options.port).await, stdio || options.allow_duplicate)?;
    let http = optional(listen(&options.host, mcp_port).await, stdio)?;
    let given = plain(options.token);
    let wants_stored = given.is_none() && http.is_some() && !options.no_auth;
    let stored = wants_stored.then(|| token::stored_or_new(&settings.home)).transpose()?;
    let token = given.unwrap_or_else(|| {
        let token = util::new_token();
        if bridge.is_some() || http.is_some() {
            util::warn(format_args!("The token is {token}"));
        }
        token
    });
    let tokens = stored.into_iter().chain((!options.no_auth).then(|| token.clone())).collect();
    let plan = Plan {
        settings,
        toolsets: [Toolset::Shell].into_iter().chain(options.granular.then_some(Toolset::Granular)).collect(),
        structured_content: false,
        stdio,
        http: http.map(|listener| (listener, tokens)),
        bridge: bridge.map(|listener| (listener, token)),
        extension_ids: options.extension_id,
    };
    plan.run().await
}

pub async fn proxy(home: &Home, options: ProxyOptions) -> anyhow::Result<()> {
    let url = format!("http://{}:{}/mcp", options.host, options.port);
    let stored = || token::stored(home).filter(|_| util::loopback_of(&url).is_some());
    mcp::proxy::relay(&url, plain(options.token).or_else(stored)).await
}

fn plain(token: Option<String>) -> Option<String> {
    Some(token?.trim().to_owned()).filter(|token| !token.is_empty())
}

fn optional(
    listener: anyhow::Result<TcpListener>,
    can_do_without: bool,
) -> anyhow::Result<Option<TcpListener>> {
    match listener {
        Err(error) if can_do_without => {
            util::warn(format_args!("{error:#}. Going on without it."));
            Ok(None)
        }
        listener => listener.map(Some),
    }
}

/// A client gives a pipe or a socket. A person gives a terminal, and a service manager the null device.
#[cfg(unix)]
fn was_started_by_client() -> bool {
    use rustix::fs::{FileType, fstat};
    fstat(std::io::stdin())
        .is_ok_and(|it| matches!(FileType::from_raw_mode(it.st_mode), FileType::Fifo | FileType::Socket))
}

#[cfg(windows)]
fn was_started_by_client() -> bool {
    crate::windows::is_stdin_a_pipe()
}
