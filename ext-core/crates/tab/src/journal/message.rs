//! The text of a console message, from the `Runtime.RemoteObject`s that were logged.

use chrome::cdp::runtime::{Preview, PreviewEntry, PreviewProperty, RemoteObject};
use wire::FreeForm;
use wire::redact::{self, REDACTED};
use wire::text::clip;

use crate::journal::stack::MAX_TEXT_CHARS;

const MAX_ARGUMENTS: usize = 50;

/// Fills in a first argument such as `%s of %d`, as the console does.
pub fn format_arguments(arguments: &[RemoteObject]) -> String {
    let mut rest = arguments.iter();
    let Some(first) = rest.next() else { return String::new() };
    let template = describe(first);
    let is_template = first.r#type == "string" && arguments.len() > 1;
    let (mut message, mut letters) = (String::new(), template.chars().peekable());
    while let Some(letter) = letters.next() {
        let is_mark = is_template && letter == '%';
        match letters
            .next_if(|next| is_mark && (*next == '%' || (rest.len() > 0 && "sdifoOc".contains(*next))))
        {
            None | Some('%') => message.push(letter),
            Some('c') => drop(rest.next()),
            Some(_) => message.extend(rest.next().map(describe)),
        }
    }
    rest.take(MAX_ARGUMENTS).for_each(|argument| message.extend([" ", describe(argument).as_str()]));
    message
}

fn without_stack(error: &str) -> &str {
    error.split("\n    at ").next().unwrap_or_default()
}

pub fn describe(object: &RemoteObject) -> String {
    let description = object.description.as_deref().unwrap_or_default();
    match (&object.value, object.subtype.as_str(), &object.preview) {
        (Some(FreeForm::String(string)), ..) => clip(string, MAX_TEXT_CHARS).into_owned(),
        (_, "error", preview) => {
            let cause =
                preview.iter().flat_map(|it| &it.properties).find(|property| property.name == "cause");
            let cause = cause.map(|cause| format!(" (cause: {})", without_stack(&cause.value)));
            without_stack(description).to_owned() + &cause.unwrap_or_default()
        }
        (_, "" | "array" | "map" | "set", Some(preview)) => contents(preview),
        _ if !description.is_empty() => clip(description, MAX_TEXT_CHARS).into_owned(),
        (Some(value), ..) => value.to_string(),
        (None, ..) => object.r#type.clone(),
    }
}

fn contents(preview: &Preview) -> String {
    let (kind, class) = (preview.subtype.as_str(), &preview.description);
    let named = |name: &str, value: String| match name {
        _ if kind == "array" || kind == "set" => value,
        _ if redact::is_secret_name(name) => format!("{name}: {REDACTED}"),
        _ => format!("{name}: {value}"),
    };
    let entry =
        |it: &PreviewEntry| named(&it.key.description, brief(&it.value.r#type, &it.value.description));
    let property = |it: &PreviewProperty| {
        named(&it.name, it.value_preview.as_ref().map_or_else(|| brief(&it.r#type, &it.value), contents))
    };
    let mut parts: Vec<String> = match kind {
        "map" | "set" => preview.entries.iter().map(entry).collect(),
        _ => preview.properties.iter().map(property).collect(),
    };
    parts.extend(preview.overflow.then(|| "…".to_owned()));
    match parts.join(", ") {
        listed if kind == "array" => format!("[{listed}]"),
        listed if class == "Object" => format!("{{{listed}}}"),
        listed => format!("{class} {{{listed}}}"),
    }
}

/// A value within a preview.
fn brief(kind: &str, text: &str) -> String {
    match kind {
        "string" => format!("'{text}'"),
        "function" | "accessor" => kind.to_owned(),
        _ => without_stack(text).to_owned(),
    }
}
