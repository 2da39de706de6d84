//! `tabwright call`.

use std::process::ExitCode;

use anyhow::Context;
use front::tools::{self, Toolset};
use serde_json::Value;

use super::caller::{Caller, status_of};
use super::input::read_text;
use super::last_word::LastWord;
use super::options::{Shared, Surface};
use super::output::{INTERRUPTED, print};
use crate::home::Home;

#[derive(clap::Args)]
#[group(id = "call")]
pub struct Options {
    /// browser_run, browser_observe, browser_session or browser_finalize; the prefix may be left out
    tool: String,
    /// Its arguments, or - to read them from stdin
    #[arg(value_name = "JSON", default_value = "{}")]
    arguments: String,
    #[command(flatten)]
    shared: Shared,
}

pub async fn run(home: Home, options: Options) -> anyhow::Result<ExitCode> {
    let asked = options.tool.trim().to_lowercase().replace('-', "_");
    let offered = tools::definitions(&[Toolset::Core, Toolset::Shell, Toolset::Granular, Toolset::Legacy]);
    let tool = offered.iter().find(|tool| tool.name == asked || tool.name == format!("browser_{asked}"));
    let tool = tool.with_context(|| format!("There is no tool {asked}. See `tabwright call --help`."))?;
    let text = if options.arguments == "-" { read_text(std::io::stdin())? } else { options.arguments };
    let arguments: Value = serde_json::from_str(&text).context("The arguments are not JSON")?;

    let caller = Caller::new(options.shared.settle(home, Surface::Tools)?, "tabwright call");
    let Some(reply) = caller.call(&tool.name, arguments).await else { return Ok(INTERRUPTED.into()) };
    print(&LastWord::hear(&caller).await.with_farewell(&caller, &reply.text).added_to(&reply.text));
    let status = status_of(&reply);
    caller.save_pictures(reply);
    caller.client.finish().await;
    Ok(status.into())
}
