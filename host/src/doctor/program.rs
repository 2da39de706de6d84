//! Whether a copy of this program runs, and how old it is.

use std::cmp::Ordering;
use std::path::Path;
use std::process::Stdio;
use std::time::Duration;

use tokio::process::Command;

use super::check::Check;
use crate::util::VERSION;

const PATIENCE: Duration = Duration::from_secs(20);

/// `user` is who starts it, and `command` puts this program in its place.
pub async fn fault(link: &'static str, program: &Path, user: &str, command: &str) -> Option<Check> {
    let starts = format!("{user} starts {}", program.display());
    let broken = |code, what: &str| {
        Check::broken(link, code, format!("{starts}, which {what}."), format!("Run: {command}"))
    };
    if !program.exists() && which::which(program).is_err() {
        return Some(broken("program-missing", "is missing: it was moved or deleted"));
    }
    let version = match version_of(program).await {
        Ok(version) => version,
        Err(cause) => return Some(broken("program-unusable", &format!("does not run: {cause}"))),
    };
    match compare_with_ours(&version) {
        Ordering::Equal => None,
        Ordering::Less => {
            Some(broken("program-outdated", &format!("is version {version}, older than this {VERSION}")))
        }
        Ordering::Greater => {
            let detail = format!("{starts}, which is version {version}, newer than this {VERSION}.");
            Some(Check::warning(
                link,
                "program-newer",
                detail,
                "Update the tabwright that you have just run.",
            ))
        }
    }
}

async fn version_of(program: &Path) -> anyhow::Result<String> {
    let run = Command::new(program).arg("--version").stdin(Stdio::null()).kill_on_drop(true).output();
    let output = tokio::time::timeout(PATIENCE, run).await??;
    let said = String::from_utf8_lossy(&output.stdout);
    let version = said.strip_prefix("tabwright ").and_then(|rest| rest.split_whitespace().next());
    version.map(String::from).ok_or_else(|| anyhow::anyhow!("it does not tell tabwright's version"))
}

pub fn compare_with_ours(version: &str) -> Ordering {
    let numbers = |version: &str| -> Vec<u64> {
        version.split(['.', '-', '+']).take(3).map(|part| part.parse().unwrap_or(0)).collect()
    };
    numbers(version).cmp(&numbers(VERSION))
}
