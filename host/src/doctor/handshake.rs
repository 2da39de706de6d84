//! Reaches a server as a client's entry says to, and counts its tools.

use std::{process::Stdio, time::Duration};

use anyhow::{Context, anyhow};
use rmcp::{RoleClient, ServiceExt, transport::IntoTransport};
use tokio::{io::AsyncReadExt, net::TcpStream, process::Command, time::timeout};

use crate::{install::entry::Entry, mcp, util};

const PATIENCE: Duration = Duration::from_secs(20);
const LAST_WORDS: Duration = Duration::from_secs(1);

pub async fn by_stdio(entry: Entry<'_>) -> anyhow::Result<usize> {
    let words = entry.words();
    let (program, arguments) = words.split_first().context("it names no program")?;
    let mut command = Command::new(program);
    command.args(arguments).envs(entry.variables()).kill_on_drop(true);
    let mut server = command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped()).spawn()?;
    let pipes = server.stdout.take().zip(server.stdin.take()).context("it has no pipes")?;
    let outcome = count_tools(pipes).await;
    let mut said = String::new();
    if let (Err(_), Some(mut errors)) = (&outcome, server.stderr.take()) {
        let _ = timeout(LAST_WORDS, errors.read_to_string(&mut said)).await;
    }
    outcome.map_err(|error| said.lines().next().map_or(error, |line| anyhow!("{line}")))
}

pub enum Failure {
    /// Only servers on this machine are tried.
    Elsewhere,
    Silent {
        port: u16,
    },
    Refused {
        port: u16,
    },
}

pub async fn by_http(url: &str, token: Option<String>) -> Result<usize, Failure> {
    let address = util::loopback_of(url).ok_or(Failure::Elsewhere)?;
    let port = address.port();
    match async { count_tools(mcp::proxy::dial(url, token)?).await }.await {
        Ok(tools) => Ok(tools),
        Err(_) if TcpStream::connect(address).await.is_ok() => Err(Failure::Refused { port }),
        Err(_) => Err(Failure::Silent { port }),
    }
}

async fn count_tools<E, A>(transport: impl IntoTransport<RoleClient, E, A>) -> anyhow::Result<usize>
where
    E: std::error::Error + Send + Sync + 'static,
{
    let list = async {
        let client = ().serve(transport).await?;
        let tools = client.list_all_tools().await?;
        client.cancel().await?;
        Ok(tools.len())
    };
    timeout(PATIENCE, list).await.context("it does not answer")?
}
