//! What each family's file needs in order to declare and write a command.

pub(super) use crate::shell::arguments::Arguments;
pub(super) use crate::shell::context::{Command, Handler, Row, Shell};
pub(super) use crate::shell::declaration::{Effect, JSON, Kind, Parameter, Syntax, ToolForm};
pub(super) use crate::shell::{driver, places, reporting};
pub(super) use engine::Op;
pub(super) use policy::Tier;
pub(super) use wire::{Code, Result};

/// Makes a [`Handler`] of an `async fn`.
macro_rules! handler {
    ($function:path) => {
        |shell, arguments| Box::pin($function(shell, arguments))
    };
}

pub(super) use handler;
