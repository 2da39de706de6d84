//! What may still run once a line has failed. The later lines were written for a page on which it worked.

use page::Ref;
use wire::{Code, Error, Result};

use super::arguments::Arguments;
use super::declaration::{Command, Effect, Kind};
use super::{Shell, commands};

/// The detail that marks the error of a command which did not run.
const SKIPPED: &str = "skipped";

#[derive(Clone, Default)]
pub struct Setback {
    pub has_failed: bool,
    /// A move did not happen, so the working directory is not the one that later lines mean.
    pub is_astray: bool,
}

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

impl Shell<'_> {
    pub(super) fn refuse_write_after_failure(&self) -> Result<()> {
        if self.setback.has_failed { Err(skipped("an earlier line failed")) } else { Ok(()) }
    }

    pub(super) fn refuse_after_failure(&self, command: &Command, arguments: &Arguments) -> Result<()> {
        if matches!(command.effect, Effect::Writes | Effect::Navigates) {
            return self.refuse_write_after_failure();
        }
        let mut paths = command.parameters.iter().filter(|parameter| parameter.kind == Kind::Path);
        let names_its_place = paths.any(|path| is_absolute(&arguments.given(path.name)));
        let is_affected = self.input.is_none() && commands::reads_here(command) && !names_its_place;
        match self.setback.is_astray && is_affected {
            true => Err(skipped("a move before it failed, and it would read another place")),
            false => Ok(()),
        }
    }

    /// Takes the commands of a failed line that did not run to their end.
    pub(super) fn note_undone<'c>(&mut self, mut undone: impl Iterator<Item = &'c Command>) {
        self.setback.is_astray |=
            undone.any(|command| matches!(command.effect, Effect::Moves | Effect::Navigates));
    }
}
