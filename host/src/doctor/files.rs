//! Whether the places that tabwright writes to can be written.

use std::fs;
use std::path::Path;

use super::check::Check;
use crate::client::Settings;
use crate::terminal::quoted;

pub fn check(settings: &Settings) -> Vec<Check> {
    let home = &settings.home;
    let log = settings.audit.path();
    // The log's folder too, as the log is moved aside when it is full.
    let log_obstacle = obstacle(log, false).or_else(|| obstacle(log.parent()?, true));
    let mut checks = Vec::from_iter(log_obstacle.map(|(path, cause)| {
        let detail = format!("The audit log cannot be kept: {} {cause}.", path.display());
        Check::broken("files", "log-unwritable", detail, format!("{}, or pass --log-file.", repair(path)))
    }));
    for (folder, purpose) in [
        (&*home.join("run"), "Browsers cannot connect"),
        (settings.artifacts.folder(), "Screenshots cannot be kept"),
    ] {
        if let Some((path, cause)) = obstacle(folder, true).filter(|found| Some(*found) != log_obstacle) {
            let detail = format!("{purpose}: {} {cause}.", path.display());
            checks.push(Check::broken("files", "folder-unwritable", detail, format!("{}.", repair(path))));
        }
    }
    if checks.is_empty() {
        checks.push(Check::fine(
            "files",
            format!("{} and the audit log can be written.", home.path().display()),
        ));
    }
    checks
}

/// What keeps `path` from being written or made, found without writing.
fn obstacle(path: &Path, wants_folder: bool) -> Option<(&Path, &'static str)> {
    let (nearest, found) = path.ancestors().find_map(|it| Some((it, fs::metadata(it).ok()?)))?;
    #[cfg(unix)]
    let is_denied =
        rustix::fs::access(nearest, rustix::fs::Access::WRITE_OK).is_err() || found.permissions().readonly();
    // On a folder, Windows uses that attribute for something else.
    #[cfg(windows)]
    let is_denied = found.is_file() && found.permissions().readonly();
    match (found.is_dir(), wants_folder || nearest != path) {
        (true, false) => Some((nearest, "is a folder")),
        (false, true) => Some((nearest, "is not a folder")),
        _ => is_denied.then_some((nearest, "is read-only")),
    }
}

fn repair(path: &Path) -> String {
    format!("Make it yours and writable (chmod u+w {}) or move it away", quoted(path))
}
