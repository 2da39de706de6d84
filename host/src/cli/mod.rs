//! The command line.

mod call;
mod domshell;
mod options;
mod schema;
mod serve;
mod shell;
mod stop;

use std::{io::Write, process::ExitCode};

use clap::{Parser, Subcommand};

use crate::{home::Home, install, managed, terminal};

/// A tool or a shell line failed.
const FAILED: u8 = 1;
/// The command itself is wrong, or what it needs is missing.
pub const CANNOT_START: u8 = 2;
const AWAITS_APPROVAL: u8 = 3;
const INTERRUPTED: u8 = 130;

/// Lets an AI agent work in your own browser, in background tabs.
#[derive(Parser)]
#[command(version, propagate_version = false)]
struct Arguments {
    #[command(subcommand)]
    command: Command,
}

#[derive(Subcommand)]
enum Command {
    /// Serve the tools to an MCP client
    Mcp(serve::Options),
    /// Unpack the extension and register this program with your browsers
    Install(install::Options),
    /// Call one tool and print its reply
    Call(call::Options),
    /// Use the browser as a filesystem: at a prompt, with -c, or from a script
    Sh(shell::Options),
    /// End sessions, and the managed browser
    Stop(stop::Options),
    /// Print the tools' schemas, in the form that a model's API takes
    Schema(schema::Options),
    /// Serve the shell with DOMShell's flags, variables and ports
    Domshell(domshell::Options),
    /// Relay an MCP client on stdio to a running HTTP server
    Proxy(domshell::ProxyOptions),
    #[command(hide = true)]
    Keeper,
}

pub async fn run() -> anyhow::Result<ExitCode> {
    let command = Arguments::parse().command;
    let home = Home::locate()?;
    match command {
        Command::Call(options) => return call::run(home, options).await,
        Command::Sh(options) => return shell::run(home, options).await,
        Command::Stop(options) => return stop::run(home, options).await,
        Command::Mcp(options) => serve::run(home, options).await?,
        Command::Domshell(options) => domshell::run(home, options).await?,
        Command::Proxy(options) => domshell::proxy(options).await?,
        Command::Schema(options) => schema::run(options)?,
        Command::Keeper => managed::keeper::run(&home).await?,
        Command::Install(options) => {
            let installed = install::install(&home, &options)?;
            print(&if options.json {
                serde_json::to_string_pretty(&installed)?
            } else {
                installed.to_string()
            });
        }
    }
    Ok(ExitCode::SUCCESS)
}

/// Unlike `println!`, this survives a closed pipe.
fn print(text: &str) {
    let mut output = std::io::stdout();
    let text =
        if std::io::IsTerminal::is_terminal(&output) { terminal::printable(text) } else { text.to_owned() };
    let _ = writeln!(output, "{text}");
}
