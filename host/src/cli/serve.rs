//! `tabwright mcp`.

use std::sync::Arc;

use anyhow::{Context, ensure};
use front::tools::Toolset;
use futures::future::{FutureExt, LocalBoxFuture, select_all};
use tokio::net::TcpListener;

use super::{
    input::read_text,
    options::{Shared, Surface},
};
use crate::{
    bridge::websocket,
    client::{Ports, Settings},
    home::Home,
    install::{
        extension,
        serving::{DEFAULT_PORT, Transport},
    },
    mcp::{self, Server},
    token, util,
};

#[derive(clap::Args)]
#[group(id = "serve")]
pub struct Options {
    /// The tools to offer: core, shell, granular, legacy, debug (core and legacy), or several apart by commas
    #[arg(long, value_name = "LIST", default_value = "core")]
    toolset: Vec<String>,
    /// Add one tool for each shell command
    #[arg(long)]
    granular: bool,
    /// Repeat each JSON reply as structuredContent
    #[arg(long)]
    structured_content: bool,
    /// How clients connect
    #[arg(long, value_enum, ignore_case = true, default_value = "stdio")]
    transport: Transport,
    /// The address on which HTTP and the bridge listen
    #[arg(long, default_value = "127.0.0.1")]
    host: String,
    /// The port for HTTP; 0 takes a free one
    #[arg(long, default_value_t = DEFAULT_PORT)]
    port: u16,
    /// The variable that holds the token for HTTP and the bridge [default: AGENT_BROWSER_AUTH_TOKEN]
    #[arg(long, value_name = "NAME", overrides_with = "auth_token_env")]
    auth_token_env: Option<String>,
    /// A file that holds that token, in place of a variable [default for HTTP: token, in tabwright's folder]
    #[arg(long, value_name = "FILE", overrides_with = "auth_token_env", value_parser = crate::home::parse_path)]
    auth_token_file: Option<std::path::PathBuf>,
    /// Serve HTTP without a token, to every user and program of this machine; on loopback only
    #[arg(long)]
    no_auth: bool,
    /// Let the extension connect by WebSocket on this port, from outside a container or WSL
    #[arg(long, value_name = "PORT")]
    bridge_port: Option<u16>,
    /// Another id under which the extension may use the bridge
    #[arg(long, value_name = "ID", value_parser = extension::parse_id)]
    extension_id: Vec<String>,
    #[command(flatten)]
    shared: Shared,
}

impl Options {
    /// What [`run`] would refuse, as far as the words alone tell.
    pub fn check(self) -> anyhow::Result<()> {
        parse_toolsets(&self.toolset)?;
        self.shared.check()
    }
}

/// A server, ready to run.
pub struct Plan {
    pub settings: Settings,
    pub toolsets: Vec<Toolset>,
    pub structured_content: bool,
    pub stdio: bool,
    /// With the tokens that it takes.
    pub http: Option<(TcpListener, Vec<String>)>,
    pub bridge: Option<(TcpListener, String)>,
    pub extension_ids: Vec<String>,
}

pub fn parse_toolsets(lists: &[String]) -> anyhow::Result<Vec<Toolset>> {
    let mut toolsets = Vec::new();
    for name in lists.iter().flat_map(|list| util::list_items(list)) {
        if name.eq_ignore_ascii_case("debug") {
            toolsets.extend([Toolset::Core, Toolset::Legacy]);
            continue;
        }
        toolsets.push(name.parse().ok().with_context(|| {
            format!("There is no toolset {name}. Use core, shell, granular, legacy or debug.")
        })?);
    }
    ensure!(!toolsets.is_empty(), "--toolset names nothing. Use core, shell, granular, legacy or debug.");
    Ok(toolsets)
}

pub async fn run(home: Home, mut options: Options) -> anyhow::Result<()> {
    options.toolset.extend(options.granular.then(|| Toolset::Granular.to_string()));
    let toolsets = parse_toolsets(&options.toolset)?;
    let has_tools = toolsets.contains(&Toolset::Core) || toolsets.contains(&Toolset::Legacy);
    let surface = if has_tools { Surface::Tools } else { Surface::ShellServer };
    let settings = options.shared.settle(home, surface)?;

    let variable = options.auth_token_env.as_deref().unwrap_or("AGENT_BROWSER_AUTH_TOKEN");
    let token =
        options.auth_token_file.as_deref().map(read_token).transpose()?.or_else(|| util::variable(variable));
    ensure!(
        token.is_some() || options.auth_token_env.is_none(),
        "A token is needed, and {variable} is not set. Put one in it."
    );
    ensure!(!options.no_auth || options.transport == Transport::Http, "--no-auth is for --transport http.");
    let (mut http, mut bridge) = (None, None);
    if options.transport == Transport::Http {
        let tokens = match token.clone() {
            _ if options.no_auth => allow_no_auth(&options.host).await.map(|()| Vec::new())?,
            Some(given) => vec![given],
            None => vec![token::stored_or_new(&settings.home)?],
        };
        http = Some((listen(&options.host, options.port).await?, tokens));
    }
    if let Some(port) = options.bridge_port {
        let token = token.unwrap_or_else(|| {
            let token = util::new_token();
            util::warn(format_args!("In the extension's side panel, run: connect {token} --port {port}"));
            token
        });
        match listen(&options.host, port).await {
            Err(error) if http.is_none() && options.auth_token_file.is_some() => {
                util::warn(format_args!(
                    "{error:#}. Another server may hold the bridge; waiting for its turn."
                ));
                let (host, ids) = (options.host.clone(), options.extension_id.clone());
                let (home, audit) = (settings.home.clone(), settings.audit.clone());
                tokio::spawn(async move {
                    websocket::serve(await_port(&host, port).await, home, audit, token, ids).await
                });
            }
            listener => bridge = Some((listener?, token)),
        }
    }
    let Options { structured_content, extension_id: extension_ids, .. } = options;
    Plan { settings, toolsets, structured_content, stdio: http.is_none(), http, bridge, extension_ids }
        .run()
        .await
}

impl Plan {
    /// Runs until stdin closes, where that is served, or until the process is told to end.
    pub async fn run(mut self) -> anyhow::Result<()> {
        self.settings.ports = Ports {
            mcp: self.http.as_ref().map(|(listener, _)| listener.local_addr()).transpose()?,
            bridge: self.bridge.as_ref().map(|(listener, _)| listener.local_addr()).transpose()?,
        };
        let settings = Arc::new(self.settings);
        let server = Server::new(settings.clone(), self.toolsets, self.structured_content);
        let mut parts: Vec<LocalBoxFuture<_>> = vec![util::termination().map(Ok).boxed_local()];
        if let Some((listener, token)) = self.bridge {
            util::warn(format_args!("The bridge is at ws://{}", listener.local_addr()?));
            let (home, audit) = (settings.home.clone(), settings.audit.clone());
            parts.push(websocket::serve(listener, home, audit, token, self.extension_ids).boxed_local());
        }
        if let Some((listener, tokens)) = self.http {
            util::warn(format_args!("MCP is at http://{}/mcp", listener.local_addr()?));
            parts.push(mcp::http::serve(server.clone(), listener, tokens).boxed_local());
        }
        if self.stdio {
            parts.push(server.serve_stdio().boxed_local());
        }
        select_all(parts).await.0
    }
}

pub async fn allow_no_auth(host: &str) -> anyhow::Result<()> {
    let mut addresses =
        tokio::net::lookup_host((bare(host), 0)).await.with_context(|| format!("Cannot find {host}"))?;
    ensure!(
        addresses.all(|address| address.ip().is_loopback()),
        "A token is needed to listen on {host}: --no-auth is for loopback only. Leave one of them out."
    );
    util::warn(
        "Other users of this machine can connect, and work in your browser. To keep them out, drop --no-auth.",
    );
    Ok(())
}

pub async fn listen(host: &str, port: u16) -> anyhow::Result<TcpListener> {
    let bound = TcpListener::bind((bare(host), port)).await;
    bound.with_context(|| format!("Cannot listen on {host}:{port}; choose another address or port"))
}

/// Each client starts a server of its own. They share the first one's bridge, and one takes over when it ends.
async fn await_port(host: &str, port: u16) -> TcpListener {
    loop {
        tokio::time::sleep(std::time::Duration::from_secs(1)).await;
        if let Ok(listener) = listen(host, port).await {
            return listener;
        }
    }
}

fn read_token(file: &std::path::Path) -> anyhow::Result<String> {
    let read = || token::parse(&read_text(std::fs::File::open(file)?)?).map_err(anyhow::Error::msg);
    read().with_context(|| format!("{} holds no token", file.display()))
}

/// An IPv6 address is often typed as it stands in a URL.
fn bare(host: &str) -> &str {
    host.trim().trim_matches(['[', ']'])
}
