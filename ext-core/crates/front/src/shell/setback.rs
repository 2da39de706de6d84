//! What may still run once a line has failed. The later lines were written for a page on which it worked.

use page::Ref;
use wire::{Code, Error, Result};

use crate::shell::arguments::Arguments;
use crate::shell::context::{Command, Shell};
use crate::shell::declaration::{Effect, Kind};

/// The detail that marks the error of a command which did not run.
const SKIPPED: &str = "skipped";

pub fn skipped(reason: &str) -> Error {
    Code::BrowserOperationFailed.error(format!("skipped, as {reason}.")).with(SKIPPED, true)
}

pub fn is_skip(error: &Error) -> bool {
    error.details.contains_key(SKIPPED)
}

/// Whether it leads to the same place from any working directory.
pub fn is_absolute(path: &str) -> bool {
    let first = path.split('/').next().unwrap_or_default();
    path.starts_with(['~', '@'])
        || ["%here%", "/tabs", "/windows"].iter().any(|start| path.starts_with(start))
        || (first.starts_with('n') && Ref::parse(first).is_some())
}

pub fn refuse_write_after_failure(shell: &Shell) -> Result<()> {
    if shell.setback.has_failed { Err(skipped("an earlier line failed")) } else { Ok(()) }
}

pub fn refuse_after_failure(shell: &Shell, command: &Command, arguments: &Arguments) -> Result<()> {
    if matches!(command.effect, Effect::Writes | Effect::Navigates) {
        return refuse_write_after_failure(shell);
    }
    let mut paths = command.parameters.iter().filter(|parameter| parameter.kind == Kind::Path);
    let names_its_place = paths.any(|path| is_absolute(&arguments.given(path.name)));
    let is_affected = shell.input.is_none() && command.reads_here && !names_its_place;
    match shell.setback.is_astray && is_affected {
        true => Err(skipped("a move before it failed, and it would read another place")),
        false => Ok(()),
    }
}

/// Takes the commands of a failed line that did not run to their end.
pub fn note_undone<'c>(shell: &mut Shell, mut undone: impl Iterator<Item = &'c Command>) {
    shell.setback.is_astray |=
        undone.any(|command| matches!(command.effect, Effect::Moves | Effect::Navigates));
}
