//! The native side of tabwright. One binary plays every role: MCP server, command line, the relay that
//! the browser starts, and the keeper of the managed browser.
//!
//! Imports run one way: `cli → doctor → mcp → {client, native} → {managed, semantic, diagnostics} → bridge
//! → install`, and then the small modules. docs/architecture.md has the job of each.

mod artifacts;
mod audit;
mod bridge;
mod cli;
mod client;
mod diagnostics;
mod doctor;
mod documents;
mod files;
mod flows;
mod home;
mod install;
mod managed;
mod mcp;
mod native;
mod relaunch;
mod secrets;
#[cfg_attr(not(feature = "semantic"), path = "semantic/absent.rs")]
mod semantic;
mod terminal;
mod token;
mod uploads;
mod util;
#[cfg(windows)]
mod windows;

use std::process::ExitCode;

fn main() -> ExitCode {
    run().unwrap_or_else(|error| {
        util::warn(format_args!("{error:#}"));
        ExitCode::from(cli::CANNOT_START)
    })
}

fn run() -> anyhow::Result<ExitCode> {
    let runtime = tokio::runtime::Builder::new_current_thread().enable_all().build()?;
    let started_by_browser = std::env::args_os()
        .nth(1)
        .is_some_and(|origin| origin.as_encoded_bytes().starts_with(b"chrome-extension://"));
    let outcome = if started_by_browser {
        runtime.block_on(native::serve()).map(|()| ExitCode::SUCCESS)
    } else {
        runtime.block_on(cli::run())
    };
    // A pending read of stdin cannot be cancelled, and must not hold the exit.
    runtime.shutdown_background();
    outcome
}
