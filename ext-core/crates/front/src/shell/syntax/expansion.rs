//! Puts values in place of `$NAME`, `$1` and `{}`. A value is never read again as syntax.

use std::collections::BTreeMap;

use wire::flows::{Inputs, placeholder, plain_name};
use wire::{Code, Result};

use super::Word;

const MAX_EXPANDED_BYTES: usize = 1 << 20;

/// What the loop and the script around a line give it.
#[derive(Debug, Clone, Default)]
pub struct Bindings {
    /// For `{}`.
    pub item: Option<String>,
    /// For `$0`, `$1`…; empty outside a script.
    pub arguments: Vec<String>,
    /// For `{{name}}`.
    pub inputs: Inputs,
}

type Variables = BTreeMap<String, String>;

impl Bindings {
    pub fn word(&self, word: &Word, variables: &Variables) -> Result<String> {
        let mut expanded = String::new();
        for part in &word.parts {
            let variables = part.expands_variables.then_some(variables);
            self.scan(&part.text, variables, &mut expanded, |piece, _| piece.to_owned())?;
        }
        Ok(expanded)
    }

    /// JavaScript with `{}` and a script's arguments as strings or numbers. Variables are left alone.
    pub fn code(&self, code: &str) -> Result<String> {
        let mut expanded = String::new();
        let (mut open_quote, mut escaped) = (None, false);
        self.scan(code, Some(&Variables::new()), &mut expanded, |piece, is_value| {
            if is_value {
                return javascript_text(piece, open_quote.is_some());
            }
            for letter in piece.chars() {
                if !escaped && matches!(letter, '\'' | '"' | '`') {
                    open_quote = open_quote.map_or(Some(letter), |open| (open != letter).then_some(open));
                }
                escaped = !escaped && letter == '\\';
            }
            piece.to_owned()
        })?;
        Ok(expanded)
    }

    /// Without `variables`, only braces are replaced.
    fn scan(
        &self,
        mut text: &str,
        variables: Option<&Variables>,
        expanded: &mut String,
        mut write: impl FnMut(&str, bool) -> String,
    ) -> Result<()> {
        while let Some(letter) = text.chars().next() {
            let item = text.strip_prefix("{}").and_then(|rest| Some((self.item.clone()?, rest)));
            let input = || {
                placeholder(text)
                    .and_then(|(name, rest)| Some((self.inputs.get(&plain_name(name))?.clone(), rest)))
            };
            match input().or(item).or_else(|| self.variable(text, variables?)) {
                Some((value, rest)) => {
                    *expanded += &write(&value, true);
                    text = rest;
                }
                None => {
                    let (piece, rest) = text.split_at(letter.len_utf8());
                    *expanded += &write(piece, false);
                    text = rest;
                }
            }
            if expanded.len() > MAX_EXPANDED_BYTES {
                return Err(Code::LimitExceeded.error("An argument is longer than 1 MiB. Shorten it."));
            }
        }
        Ok(())
    }

    /// The value of the variable that `text` starts with, and what follows it.
    fn variable<'t>(&self, text: &'t str, variables: &Variables) -> Option<(String, &'t str)> {
        let text = text.strip_prefix('$')?;
        if let Some(rest) = text.strip_prefix('#') {
            return Some((self.arguments.len().checked_sub(1)?.to_string(), rest));
        }
        let (braced, text) = text.strip_prefix('{').map_or((false, text), |inner| (true, inner));
        let numbered = text.starts_with(|first: char| first.is_ascii_digit());
        let in_name =
            |next: char| next.is_ascii_digit() || (!numbered && (next.is_alphabetic() || next == '_'));
        let (name, rest) = text.split_at(text.find(|next| !in_name(next)).unwrap_or(text.len()));
        let rest = if braced { rest.strip_prefix('}')? } else { rest };
        let value =
            if numbered { self.arguments.get(name.parse::<usize>().ok()?) } else { variables.get(name) };
        Some((value?.clone(), rest))
    }
}

/// Only letters, digits and escapes are written, so the text cannot end a string of any kind.
fn javascript_text(text: &str, in_string: bool) -> String {
    if !in_string && text.parse::<u32>().is_ok_and(|number| number.to_string() == text) {
        return text.to_owned();
    }
    let unit = |unit: u16| match u8::try_from(unit).ok().filter(u8::is_ascii_alphanumeric) {
        Some(plain) => char::from(plain).to_string(),
        None => format!("\\u{unit:04x}"),
    };
    let escaped: String = text.encode_utf16().map(unit).collect();
    if in_string { escaped } else { format!("\"{escaped}\"") }
}
