//! Reads a command's arguments from the words of a line, or from a tool call.

use page::files::closest;
use serde_json::{Map, Value};
use wire::{Code, Error, Result};

use crate::shell::arguments::Arguments;
use crate::shell::context::Command;
use crate::shell::declaration::{Kind, Parameter};
use crate::shell::syntax::{self, Word};
use crate::shell::usage;

/// A word after expansion.
pub struct Argument {
    pub text: String,
    pub may_be_option: bool,
}

/// Reads words. `complete` must follow.
pub fn parse(command: &Command, words: Vec<Argument>) -> Result<Arguments> {
    let mut arguments = Arguments::default();
    let mut positionals = command.positionals().peekable();
    let mut words = words.into_iter();
    let mut takes_options = command.options().next().is_some();
    while let Some(Argument { text, may_be_option }) = words.next() {
        let is_option = may_be_option && takes_options && text != "-";
        let number = text.strip_prefix('-').filter(|digits| digits.parse::<f64>().is_ok());
        if is_option && text == "--" {
            takes_options = false;
        } else if let Some((limit, digits)) = command.option("--limit").zip(number).filter(|_| is_option) {
            arguments.set(limit.name, digits);
        } else if is_option && number.is_none() {
            option(&mut arguments, command, &text, &mut words)?;
        } else {
            let Some(parameter) = positionals.peek() else {
                return Err(misuse(
                    command,
                    format!("{text:.40}: one argument too many; quotes group words."),
                ));
            };
            arguments.push(parameter.name, text);
            positionals.next_if(|parameter| !matches!(parameter.kind, Kind::Phrase | Kind::List));
        }
    }
    Ok(arguments)
}

/// One word of options: `--name`, `--name=value`, `-n5` or `-lr`.
fn option(
    arguments: &mut Arguments,
    command: &Command,
    word: &str,
    following: &mut impl Iterator<Item = Argument>,
) -> Result<()> {
    let mut rest = word.strip_prefix('-').unwrap_or(word);
    loop {
        let (flag, attached) = if word.starts_with("--") {
            let (flag, attached) = word.split_at(word.find('=').unwrap_or(word.len()));
            (flag.to_owned(), attached)
        } else {
            let mut letters = rest.chars();
            (format!("-{}", letters.next().unwrap_or('-')), letters.as_str())
        };
        let parameter = command.option(&flag).ok_or_else(|| unknown_option(command, &flag))?;
        if parameter.kind != Kind::Switch {
            let value = match attached {
                "" => following.next().map(|next| next.text),
                _ => Some(attached.strip_prefix('=').unwrap_or(attached).to_owned()),
            };
            arguments
                .set(parameter.name, value.ok_or_else(|| misuse(command, format!("{flag} needs a value.")))?);
            return Ok(());
        }
        if attached.starts_with('=') {
            return Err(misuse(command, format!("{flag} takes no value.")));
        }
        arguments.set(parameter.name, "");
        if attached.is_empty() {
            return Ok(());
        }
        rest = attached;
    }
}

/// Reads a tool's arguments, which are values and never pass through the lexer. Only a list is split.
pub fn from_json(command: &Command, mut fields: Map<String, Value>) -> Result<Arguments> {
    let mut arguments = Arguments::default();
    for parameter in command.parameters {
        let values = match fields.remove(parameter.name) {
            None | Some(Value::Null | Value::Bool(false)) => continue,
            Some(Value::String(list)) if parameter.kind == Kind::List => {
                syntax::words(&list)?.iter().map(Word::text).collect()
            }
            Some(Value::String(text)) => vec![text],
            Some(other) => vec![other.to_string()],
        };
        arguments.set_list(parameter.name, values);
    }
    Ok(arguments)
}

/// Fills in the defaults, and checks that nothing is missing or of the wrong kind.
pub fn complete(mut arguments: Arguments, command: &Command) -> Result<Arguments> {
    for Parameter { name, kind, required, default, flags, .. } in command.parameters {
        if let Some(default) = default.filter(|_| !arguments.has(name)) {
            arguments.set(name, default);
        }
        let shown = flags.first().unwrap_or(name);
        let fault = match (arguments.text(name), kind) {
            (None, _) if *required => format!("{shown} is missing."),
            (Some(text), Kind::Count) if arguments.count(name).is_none() => {
                format!("{shown} takes a whole number, not {text:.40}.")
            }
            (Some(text), Kind::Number) if arguments.number(name).is_none() => {
                format!("{shown} takes a number of 0 or more, not {text:.40}.")
            }
            _ => continue,
        };
        return Err(misuse(command, fault));
    }
    Ok(arguments)
}

pub fn misuse(command: &Command, fault: String) -> Error {
    Code::InvalidRequest.error(format!("{fault} Usage: {}", usage::usage(command)))
}

fn unknown_option(command: &Command, flag: &str) -> Error {
    let flags = command.options().flat_map(|option| option.flags).map(|flag| ((*flag).to_owned(), flag));
    let hint =
        closest(flag, flags, 1).first().map(|alike| format!(" Did you mean {alike}?")).unwrap_or_default();
    misuse(command, format!("{flag:.40}: no such option.{hint}"))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn of_ls(word: &str) -> Result<Arguments> {
        let ls = crate::shell::lookup::find(crate::shell::commands::all(), "ls")?;
        parse(ls, vec![Argument { text: word.to_owned(), may_be_option: true }])
    }

    #[test]
    fn short_options_join_in_a_word_of_any_length() {
        let joined = of_ls(&format!("-{}n5", "lr".repeat(100_000))).unwrap();
        assert!(joined.has("long") && joined.has("recursive"));
        assert_eq!(joined.limit(), 5);
        assert_eq!(of_ls("--limit=7").unwrap().limit(), 7);
        assert!(of_ls("-lé").unwrap_err().message.starts_with("-é: no such option."));
        assert!(of_ls("-l=1").unwrap_err().message.starts_with("-l takes no value."));
    }
}
