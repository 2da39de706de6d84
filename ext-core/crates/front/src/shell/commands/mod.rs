//! The commands, one file to a family. Those that are plain operations are derived from them.

mod act;
mod browse;
mod changes;
mod code;
mod data;
mod derived;
mod diagnose;
mod edit;
mod filters;
mod groups;
mod list;
mod loops;
mod navigate;
mod prelude;
mod read;
mod search;
mod session;

use std::sync::LazyLock;

use crate::shell::context::Command;

/// Each with whether its commands read at the working directory.
const FAMILIES: &[(&str, &[Command], bool)] = &[
    ("Move", browse::COMMANDS, false),
    ("List", list::COMMANDS, true),
    ("Search", search::COMMANDS, true),
    ("Read", read::COMMANDS, true),
    ("Data", data::COMMANDS, true),
    ("Navigate", navigate::COMMANDS, false),
    ("Act", act::COMMANDS, true),
    ("Edit", edit::COMMANDS, false),
    ("Changes", changes::COMMANDS, true),
    ("JavaScript", code::COMMANDS, true),
    ("Diagnose", diagnose::COMMANDS, true),
    ("Repeat", loops::COMMANDS, false),
    ("Pipes", filters::COMMANDS, false),
    ("Lanes", groups::COMMANDS, false),
    ("Session", session::COMMANDS, false),
];

pub fn all() -> &'static [Command] {
    static ALL: LazyLock<Vec<Command>> = LazyLock::new(|| {
        let derived: Vec<Command> = derived::all().collect();
        let of_family = |&(family, own, reads_here): &(&'static str, &'static [Command], bool)| {
            let members = own.iter().chain(derived.iter().filter(move |command| command.family == family));
            members.map(move |command| Command {
                family,
                reads_here: reads_here || command.reads_here,
                ..*command
            })
        };
        FAMILIES.iter().flat_map(of_family).collect()
    });
    &ALL
}
