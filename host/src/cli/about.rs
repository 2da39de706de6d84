//! `tabwright version` and `tabwright completions`.

use clap_complete::Shell;
use serde_json::json;
use wire::frames::PROTOCOL_VERSION;

use super::output::{print, report};
use crate::install::extension;
use crate::util::VERSION;

#[derive(clap::Args)]
pub struct VersionOptions {
    /// Print it as JSON, with the protocol's version and the extension's id
    #[arg(long)]
    json: bool,
}

#[derive(clap::Args)]
pub struct CompletionOptions {
    /// The shell to write a script for
    #[arg(value_enum, ignore_case = true)]
    shell: Shell,
}

pub fn version(options: &VersionOptions) -> anyhow::Result<()> {
    let facts = json!({
        "name": "tabwright", "version": VERSION, "protocolVersion": PROTOCOL_VERSION, "extensionId": extension::id()?,
    });
    report(options.json, &facts, [format!("tabwright {VERSION}")]);
    Ok(())
}

pub fn completions(options: &CompletionOptions, mut command: clap::Command) {
    // The generator panics if it cannot write, as it could not to a closed pipe.
    let mut script = Vec::new();
    clap_complete::generate(options.shell, &mut command, "tabwright", &mut script);
    print(String::from_utf8_lossy(&script).trim_end());
}
