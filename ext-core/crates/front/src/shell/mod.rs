//! The browser as a filesystem, with DOMShell's commands. Each reads the page model, or runs an operation.

pub(crate) mod arguments;
pub(crate) mod calls;
pub(crate) mod commands;
pub(crate) mod completion;
pub(crate) mod context;
pub(crate) mod declaration;
pub(crate) mod driver;
pub(crate) mod interpreter;
pub(crate) mod lanes;
pub(crate) mod lookup;
pub(crate) mod manual;
pub(crate) mod pager;
pub(crate) mod parsing;
pub(crate) mod place;
pub(crate) mod places;
pub(crate) mod redirection;
mod reporting;
pub(crate) mod secrecy;
pub(crate) mod setback;
pub(crate) mod splitting;
mod stored;
pub(crate) mod syntax;
#[cfg(test)]
mod tests;
pub(crate) mod usage;

pub use splitting::lines;

/// The whole of `docs/shell.md`.
pub fn manual() -> String {
    manual::markdown(commands::all())
}
