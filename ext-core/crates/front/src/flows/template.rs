//! Puts values in place of `{{name}}`. A value is escaped for where it goes, and never read again.

use std::fmt::Write;

use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, utf8_percent_encode};
use serde_json::{Map, Value};
use wire::flows::{Inputs, placeholder, plain_name};
use wire::text::quote;
use wire::{Code, Result};

use crate::shell::syntax::Bindings;

const IN_URL: &AsciiSet = &NON_ALPHANUMERIC.remove(b'-').remove(b'_').remove(b'.').remove(b'~');
const MAX_FILLED_BYTES: usize = 4 << 20;
const CODE: [&str; 4] = ["code", "expression", "script", "function"];
/// A locator passes over such a field if it is empty, and would then find another element.
const NARROWING: [&str; 7] = ["name", "within", "row", "column", "selector", "query", "path"];

pub fn in_url(value: &str) -> String {
    utf8_percent_encode(value, IN_URL).to_string()
}

/// By their plain names.
pub fn inputs_of(given: &Map<String, Value>) -> Result<Inputs> {
    let mut inputs = Inputs::new();
    for (name, value) in given {
        let text = match value {
            Value::String(text) => text.clone(),
            Value::Number(_) | Value::Bool(_) => value.to_string(),
            Value::Null => String::new(),
            _ => {
                return Err(
                    Code::InvalidRequest.error(format!("The input {} must be text.", quote(name, 64)))
                );
            }
        };
        if inputs.insert(plain_name(name), text).is_some() {
            return Err(Code::InvalidRequest.error(format!("Two inputs are called {}.", quote(name, 64))));
        }
    }
    Ok(inputs)
}

/// As they are first written, and each once.
pub fn names_in(value: &Value, names: &mut Vec<String>) {
    let of_text = |text: &str, names: &mut Vec<String>| {
        for (name, _) in text.match_indices('{').filter_map(|(at, _)| placeholder(&text[at..])) {
            if names.iter().all(|it| plain_name(it) != plain_name(name)) {
                names.push(name.to_owned());
            }
        }
    };
    match value {
        Value::String(text) => of_text(text, names),
        Value::Array(items) => items.iter().for_each(|it| names_in(it, names)),
        Value::Object(fields) => {
            for (key, field) in fields {
                of_text(key, names);
                names_in(field, names);
            }
        }
        _ => {}
    }
}

pub fn has_parameter(value: &Value) -> bool {
    let mut names = Vec::new();
    names_in(value, &mut names);
    !names.is_empty()
}

/// `escape` gets the value, and what stands before it.
fn fill_text(
    mut text: &str,
    inputs: &Inputs,
    escape: impl Fn(&str, &str) -> Result<String>,
) -> Result<String> {
    let mut filled = String::new();
    while let Some(letter) = text.chars().next() {
        match placeholder(text).and_then(|(name, rest)| Some((inputs.get(&plain_name(name))?, rest))) {
            Some((value, rest)) => (filled, text) = (escape(value, &filled).map(|it| filled + &it)?, rest),
            None => {
                filled.push(letter);
                text = &text[letter.len_utf8()..];
            }
        }
        if filled.len() > MAX_FILLED_BYTES {
            return Err(Code::LimitExceeded.error("With its inputs, an argument is longer than 4 MiB."));
        }
    }
    Ok(filled)
}

fn as_is(value: &str, _: &str) -> Result<String> {
    Ok(value.to_owned())
}

fn for_url(value: &str, before: &str) -> Result<String> {
    match value {
        // It is the address, or its start.
        _ if before.trim().is_empty() => Ok(value.to_owned()),
        "" | "." | ".." if before.ends_with('/') && !before.contains('?') => {
            Err(Code::InvalidRequest.error(format!("The value {value:?} would lead to another address.")))
        }
        _ => Ok(in_url(value)),
    }
}

/// Such escapes hold in a name and in a string alike.
fn for_selector(value: &str, before: &str) -> Result<String> {
    let mut escaped = String::new();
    for (at, letter) in value.char_indices() {
        let begins_name = at == 0 && letter.is_ascii_digit() && before.ends_with(['#', '.', '=']);
        if letter.is_alphanumeric() && !begins_name {
            escaped.push(letter);
        } else {
            let _ = write!(escaped, "\\{:x} ", u32::from(letter));
        }
    }
    Ok(escaped)
}

fn for_path(value: &str, before: &str) -> Result<String> {
    match !before.is_empty() && (value.contains(['/', '\\']) || value == "..") {
        true => Err(Code::InvalidRequest
            .error(format!("{} is part of a path, so it cannot name a folder.", quote(value, 60)))),
        false => Ok(value.to_owned()),
    }
}

fn fill_string(key: &str, text: &str, inputs: &Inputs, is_in_locator: bool) -> Result<String> {
    let filled = match key {
        "action" | "capability" => text.to_owned(),
        "url" => fill_text(text, inputs, for_url)?,
        "selector" => fill_text(text, inputs, for_selector)?,
        "path" | "files" | "saveAs" => fill_text(text, inputs, for_path)?,
        _ if CODE.contains(&key) => Bindings { inputs: inputs.clone(), ..Bindings::default() }.code(text)?,
        _ => fill_text(text, inputs, as_is)?,
    };
    let refuse_empty = |value: &str, _: &str| match value.trim() {
        "" => Err(Code::InvalidRequest
            .error(format!("The value for {} is empty, so the target is unknown.", quote(text, 60)))),
        _ => Ok(String::new()),
    };
    if is_in_locator && NARROWING.contains(&key) {
        fill_text(text, inputs, refuse_empty)?;
    }
    // Words are compared without the space of no width, and a ref is not.
    let is_like_ref = is_in_locator
        && matches!(key, "within" | "row")
        && filled != text
        && page::Ref::parse(&filled).is_some();
    Ok(if is_like_ref { filled + "\u{200b}" } else { filled })
}

fn fill_value(key: &str, value: &Value, inputs: &Inputs, is_in_locator: bool) -> Result<Value> {
    let field_key = |name: &str| {
        let is_selector = name.starts_with(['#', '.']) || name.contains('[');
        fill_text(name, inputs, if is_selector { for_selector } else { as_is })
    };
    Ok(match value {
        Value::String(text) => fill_string(key, text, inputs, is_in_locator)?.into(),
        Value::Array(items) => {
            items.iter().map(|it| fill_value(key, it, inputs, is_in_locator)).collect::<Result<_>>()?
        }
        Value::Object(fields) => {
            let entry = |(name, field): (&String, &Value)| match key {
                "fields" => Ok((field_key(name)?, fill_value("", field, inputs, false)?)),
                "targets" => Ok((field_key(name)?, fill_value("target", field, inputs, false)?)),
                _ => Ok((
                    name.clone(),
                    fill_value(name, field, inputs, matches!(key, "target" | "to" | "next"))?,
                )),
            };
            Value::Object(fields.iter().map(entry).collect::<Result<_>>()?)
        }
        other => other.clone(),
    })
}

/// A name that is no input stays as it is written, and so do a shell's lines.
pub fn fill(step: &Map<String, Value>, inputs: &Inputs) -> Result<Map<String, Value>> {
    let is_shell = step.get("action").is_some_and(|it| it == "shell");
    let entry = |(key, value): (&String, &Value)| match inputs.is_empty() || (is_shell && key == "value") {
        true => Ok((key.clone(), value.clone())),
        false => Ok((key.clone(), fill_value(key, value, inputs, false)?)),
    };
    step.iter().map(entry).collect()
}
