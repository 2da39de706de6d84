//! Parts a text into commands: at line breaks, and at `;`.

use wire::files::{SAVED_KINDS, extension_of};

use crate::shell::declaration::{Kind, Syntax};
use crate::shell::syntax::{self, wrapped};
use crate::shell::{commands, lookup};

pub fn lines(text: &str) -> impl Iterator<Item = &str> {
    syntax::lines(text).flat_map(commands_in)
}

fn commands_in(line: &str) -> Vec<&str> {
    let (mut parts, mut start) = (Vec::new(), 0);
    for at in wrapped::semicolons(line) {
        let (Some(before), Some(after)) = (line.get(start..at), line.get(at + 1..)) else { continue };
        if separates(before, after) {
            parts.push(before.trim());
            start = at + 1;
        }
    }
    parts.extend(line.get(start..).map(str::trim));
    parts.retain(|part| !part.is_empty());
    parts
}

fn ends_in_file(line: &str) -> bool {
    wrapped::redirection(line)
        .is_some_and(|(.., file)| !file.contains(' ') && SAVED_KINDS.contains(&extension_of(file).as_str()))
}

/// Text, addresses and code have semicolons of their own, so after them one separates only before a command.
fn separates(before: &str, after: &str) -> bool {
    let command_of = |text: &str| {
        let word = text.trim_start().split([' ', '\t', ';']).next()?;
        lookup::named(commands::all(), word).filter(|_| !word.contains(char::is_uppercase) || text == before)
    };
    let stands_apart = before.ends_with(' ') && (after.is_empty() || after.starts_with(' '));
    let Some(command) = command_of(before) else { return true };
    let takes_text = command.parameters.iter().any(|it| matches!(it.kind, Kind::Phrase));
    match command.syntax {
        Syntax::Loop | Syntax::Wrapper => false,
        Syntax::RestAfter(word) if before.split_whitespace().nth(1) == Some(word) => false,
        _ if wrapped::is_code(before) && !ends_in_file(before) => {
            command_of(after).is_some_and(|it| stands_apart && it.name != "for")
        }
        _ if stands_apart || command_of(after).is_some() => true,
        _ => !takes_text && (after.is_empty() || after.starts_with(' ')),
    }
}
