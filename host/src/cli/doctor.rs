//! `tabwright doctor` and `tabwright verify`.

use std::path::{Path, PathBuf};
use std::process::ExitCode;

use clap::Parser;
use serde_json::json;

use super::options::{Shared, Surface};
use super::output::{FAILED, report};
use crate::client::Settings;
use crate::doctor::task::{self, Verification};
use crate::doctor::{self, Check};
use crate::home::{self, Home};
use crate::install::registering::Choice;

#[derive(clap::Args)]
#[group(id = "doctor")]
pub struct Options {
    /// Print the result as JSON
    #[arg(long)]
    json: bool,
    /// The audit log, if your server is given one
    #[arg(long, value_name = "FILE", value_parser = home::parse_path)]
    log_file: Option<PathBuf>,
    #[command(flatten)]
    browsers: Choice,
}

#[derive(clap::Args)]
pub struct VerifyOptions {
    /// Print the result as JSON
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    shared: Shared,
}

pub async fn run(home: Home, options: Options) -> anyhow::Result<ExitCode> {
    let checks = examine(&home, &options.browsers, options.log_file.as_deref()).await?;
    let breaks = checks.iter().filter(|check| !check.ok).count();
    let verdict = match breaks {
        0 => "Every link works.".into(),
        1 => "One link is broken.".into(),
        _ => format!("{breaks} links are broken. Mend the first, then check again."),
    };
    let lines = checks.iter().map(ToString::to_string).chain([String::new(), verdict]);
    report(
        options.json,
        &json!({ "ok": breaks == 0, "version": crate::util::VERSION, "checks": checks }),
        lines,
    );
    Ok(if breaks == 0 { ExitCode::SUCCESS } else { FAILED.into() })
}

pub async fn verify(home: Home, options: VerifyOptions) -> anyhow::Result<ExitCode> {
    let verification = task::verify(options.shared.settle(home, Surface::Tools)?).await;
    let line = |step: &task::Step| {
        format!("{:<8}{} ({} ms)", if step.ok { "ok" } else { "FAILED" }, step.name, step.ms)
    };
    report(options.json, &verification, verification.steps.iter().map(line).chain([verdict(&verification)]));
    Ok(if verification.ok { ExitCode::SUCCESS } else { FAILED.into() })
}

pub fn verdict(Verification { browser, managed, error, .. }: &Verification) -> String {
    let browser = browser.as_deref().unwrap_or("the browser");
    match error {
        Some(error) => format!("A real task failed: {error}\nTo find the broken link, run: tabwright doctor"),
        None if *managed => format!(
            "A real task worked in tabwright's managed {browser}. That says nothing of your own browser: for \
             that, run `tabwright doctor`."
        ),
        None => format!("A real task worked in your {browser}, in a background tab."),
    }
}

pub async fn examine(home: &Home, browsers: &Choice, log: Option<&Path>) -> anyhow::Result<Vec<Check>> {
    doctor::examine(&|profile| settings(home, profile, log), browsers).await
}

/// What a server with no options would use, but that it starts no browser.
pub fn settings(home: &Home, profile: Option<&str>, log: Option<&Path>) -> anyhow::Result<Settings> {
    #[derive(Parser)]
    struct Defaults {
        #[command(flatten)]
        shared: Shared,
    }
    let shared = Defaults::try_parse_from(["", "--launch=never"])?.shared;
    let mut settings =
        Settings { profile: profile.map(String::from), ..shared.settle(home.clone(), Surface::Tools)? };
    if let Some(log) = log {
        settings.audit = crate::audit::AuditLog::new(log.into());
    }
    Ok(settings)
}
