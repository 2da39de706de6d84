//! Finds a command by its name.

use page::files::closest;
use wire::{Code, Result};

use crate::shell::declaration::Declaration;

pub fn named<'c, R: Copy>(commands: &'c [Declaration<R>], name: &str) -> Option<&'c Declaration<R>> {
    let is_it = |own: &&str| own.eq_ignore_ascii_case(name);
    commands.iter().find(|command| is_it(&command.name) || command.aliases.iter().any(is_it))
}

pub fn find<'c, R: Copy>(commands: &'c [Declaration<R>], name: &str) -> Result<&'c Declaration<R>> {
    named(commands, name).ok_or_else(|| {
        let known = commands.iter().map(|command| (command.name.to_owned(), command.name));
        let is_near = |own: &&str| name.len() < 8 && strsim::damerau_levenshtein(own, name) == 1;
        let near = || commands.iter().map(|command| command.name).find(is_near);
        let advice = match closest(name, known, 1).pop().or_else(near) {
            Some(alike) => format!("Did you mean {alike}?"),
            None => "Run help.".to_owned(),
        };
        Code::InvalidRequest.error(format!("{name:.40}: no such command. {advice}"))
    })
}
