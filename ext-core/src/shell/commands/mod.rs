//! The commands, one file to a family.

mod act;
mod browse;
mod changes;
mod code;
mod diagnose;
mod edit;
mod filters;
mod lanes;
mod list;
mod loops;
mod navigate;
mod read;
mod search;
mod session;

use page::files::closest;
use wire::{Code, Result};

use super::declaration::Command;

pub struct Family {
    pub title: &'static str,
    pub commands: &'static [Command],
}

pub const FAMILIES: &[Family] = &[
    Family { title: "Move", commands: browse::COMMANDS },
    Family { title: "List", commands: list::COMMANDS },
    Family { title: "Search", commands: search::COMMANDS },
    Family { title: "Read", commands: read::COMMANDS },
    Family { title: "Navigate", commands: navigate::COMMANDS },
    Family { title: "Act", commands: act::COMMANDS },
    Family { title: "Edit", commands: edit::COMMANDS },
    Family { title: "Changes", commands: changes::COMMANDS },
    Family { title: "JavaScript", commands: code::COMMANDS },
    Family { title: "Diagnose", commands: diagnose::COMMANDS },
    Family { title: "Repeat", commands: loops::COMMANDS },
    Family { title: "Pipes", commands: filters::COMMANDS },
    Family { title: "Lanes", commands: lanes::COMMANDS },
    Family { title: "Session", commands: session::COMMANDS },
];

pub fn all() -> impl Iterator<Item = &'static Command> {
    FAMILIES.iter().flat_map(|family| family.commands)
}

pub fn named(name: &str) -> Option<&'static Command> {
    let is_it = |own: &&str| own.eq_ignore_ascii_case(name);
    all().find(|command| is_it(&command.name) || command.aliases.iter().any(is_it))
}

/// Whether it reads at the working directory, unless it is given a path.
pub fn reads_here(command: &Command) -> bool {
    let families = [
        list::COMMANDS,
        search::COMMANDS,
        read::COMMANDS,
        act::COMMANDS,
        changes::COMMANDS,
        code::COMMANDS,
        diagnose::COMMANDS,
    ];
    families
        .into_iter()
        .flatten()
        .map(|it| it.name)
        .chain(["whoami", "debug"])
        .any(|name| name == command.name)
}

pub fn find(name: &str) -> Result<&'static Command> {
    named(name).ok_or_else(|| {
        let known = all().map(|command| (command.name.to_owned(), command.name));
        let is_near = |own: &&str| name.len() < 8 && strsim::damerau_levenshtein(own, name) == 1;
        let near = || all().map(|command| command.name).find(is_near);
        let advice = match closest(name, known, 1).pop().or_else(near) {
            Some(alike) => format!("Did you mean {alike}?"),
            None => "Run help.".to_owned(),
        };
        Code::InvalidRequest.error(format!("{name:.40}: no such command. {advice}"))
    })
}

/// What each family's file needs in order to declare and write a command.
mod prelude {
    pub use super::super::Shell;
    pub use super::super::arguments::Arguments;
    pub(in crate::shell) use super::super::declaration::handler;
    pub use super::super::declaration::{Command, Effect, Handler, JSON, Kind, Parameter, Syntax, ToolForm};
    pub use policy::Tier;
    pub use wire::{Code, Result};
}
