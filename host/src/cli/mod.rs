//! The command line.

mod about;
mod call;
mod caller;
mod doctor;
mod domshell;
mod flow;
mod init;
mod input;
mod install;
mod installed;
mod last_word;
mod log;
#[cfg(feature = "semantic")]
mod models;
mod options;
mod output;
mod schema;
mod secret;
mod serve;
mod shell;
mod stop;
mod verbs;

use std::process::ExitCode;

use clap::{CommandFactory, FromArgMatches, Parser, Subcommand};

use crate::home::Home;
use crate::managed;

pub use self::output::CANNOT_START;

/// Lets an AI agent work in your own browser, in background tabs.
#[derive(Parser)]
#[command(version, propagate_version = false)]
struct Arguments {
    #[command(subcommand)]
    command: Command,
}

#[derive(Subcommand)]
enum Command {
    /// Set up your browsers and MCP clients, and try the result
    Init(init::Options),
    /// Serve the tools to an MCP client
    Mcp(serve::Options),
    /// Register this program with your browsers, or with a client
    Install(install::Options),
    /// Change how clients start or reach the server
    Configure(install::ConfigureOptions),
    /// Take tabwright out of a client, a browser, or everything
    Uninstall(install::UninstallOptions),
    /// Check each link from this program to a tab, and say how to mend a broken one
    Doctor(doctor::Options),
    /// Do a real task in a background tab
    Verify(doctor::VerifyOptions),
    /// Call one tool and print its reply
    Call(call::Options),
    /// Use the browser as a filesystem: at a prompt, with -c, or from a script
    Sh(shell::Options),
    /// List, show, run, remove and import saved flows
    Flow(flow::Options),
    /// Store passwords and one-time codes that an agent can fill, and never sees
    Secret(secret::Options),
    /// End sessions, and the managed browser
    Stop(stop::Options),
    /// Print what the agents did, or write a session's report
    Log(log::Options),
    /// Print the tools' schemas, in the form that a model's API takes
    Schema(schema::Options),
    /// List, download and remove the search models
    #[cfg(feature = "semantic")]
    Models(models::Options),
    /// Serve the shell with DOMShell's flags, variables and ports
    Domshell(domshell::Options),
    /// Relay an MCP client on stdio to a running HTTP server
    Proxy(domshell::ProxyOptions),
    /// Print the version
    Version(about::VersionOptions),
    /// Print a completion script for your shell
    Completions(about::CompletionOptions),
    #[command(hide = true)]
    Keeper,
    #[command(hide = true)]
    ReadDocument {
        #[arg(default_value = "{\"name\":\"\"}")]
        query: String,
    },
}

fn grammar() -> clap::Command {
    Arguments::command().before_help(verbs::EXAMPLE).subcommands(verbs::commands())
}

pub async fn run() -> anyhow::Result<ExitCode> {
    let mut given = grammar().get_matches();
    let home = Home::locate()?;
    if let Some((verb, given)) = given.subcommand().filter(|(name, _)| !Command::has_subcommand(name)) {
        return verbs::run(home, verb, given).await;
    }
    let command = Arguments::from_arg_matches_mut(&mut given)?.command;
    match command {
        Command::Call(options) => return call::run(home, options).await,
        Command::Flow(options) => return flow::run(home, options).await,
        Command::Sh(options) => return shell::run(home, options).await,
        Command::Stop(options) => return stop::run(home, options).await,
        Command::Mcp(options) => serve::run(home, options).await?,
        Command::Domshell(options) => domshell::run(home, options).await?,
        Command::Proxy(options) => domshell::proxy(&home, options).await?,
        Command::Secret(options) => secret::run(&home, options).await?,
        Command::Log(options) => log::run(&home, options)?,
        Command::Schema(options) => schema::run(options)?,
        #[cfg(feature = "semantic")]
        Command::Models(options) => models::run(&home, options).await?,
        Command::Keeper => managed::keeper::run(&home).await?,
        Command::ReadDocument { query } => crate::documents::serve(&query)?,
        Command::Init(options) => return init::run(home, options).await,
        Command::Install(options) => return install::install(home, options),
        Command::Configure(options) => return install::configure(home, options),
        Command::Uninstall(options) => return install::uninstall(home, options).await,
        Command::Doctor(options) => return doctor::run(home, options).await,
        Command::Verify(options) => return doctor::verify(home, options).await,
        Command::Version(options) => about::version(&options)?,
        Command::Completions(options) => about::completions(&options, grammar()),
    }
    Ok(ExitCode::SUCCESS)
}
