//! The text of a console message, from the `Runtime.RemoteObject`s that were logged.

use serde_json::Value;
use wire::redact::{REDACTED, is_secret_name};
use wire::text::clip;

use super::{MAX_TEXT_CHARS, text};

const MAX_ARGUMENTS: usize = 50;

/// Fills in a first argument such as `%s of %d`, as the console does.
pub fn format_arguments(arguments: &[Value]) -> String {
    let mut rest = arguments.iter();
    let Some(first) = rest.next() else { return String::new() };
    let template = describe(first);
    let is_template = first["type"] == "string" && arguments.len() > 1;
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

pub fn describe(object: &Value) -> String {
    let (preview, description) = (&object["preview"], text(&object["description"]));
    match (object.get("value"), text(&object["subtype"])) {
        (Some(Value::String(string)), _) => clip(string, MAX_TEXT_CHARS).into_owned(),
        (_, "error") => {
            let cause = items(preview, "properties").find(|property| property["name"] == "cause");
            let cause = cause.map(|cause| format!(" (cause: {})", without_stack(text(&cause["value"]))));
            without_stack(description).to_owned() + &cause.unwrap_or_default()
        }
        (_, "" | "array" | "map" | "set") if preview.is_object() => contents(preview),
        _ if !description.is_empty() => clip(description, MAX_TEXT_CHARS).into_owned(),
        (Some(value), _) => value.to_string(),
        (None, _) => text(&object["type"]).to_owned(),
    }
}

fn without_stack(error: &str) -> &str {
    error.split("\n    at ").next().unwrap_or_default()
}

fn items<'p>(preview: &'p Value, key: &str) -> impl Iterator<Item = &'p Value> + use<'p> {
    preview[key].as_array().into_iter().flatten()
}

/// Takes a `Runtime.ObjectPreview`.
fn contents(preview: &Value) -> String {
    let (kind, class) = (text(&preview["subtype"]), text(&preview["description"]));
    let named = |name: &str, value: String| match name {
        _ if kind == "array" || kind == "set" => value,
        _ if is_secret_name(name) => format!("{name}: {REDACTED}"),
        _ => format!("{name}: {value}"),
    };
    let mut parts: Vec<String> = match kind {
        "map" | "set" => items(preview, "entries")
            .map(|it| named(text(&it["key"]["description"]), brief(&it["value"], "description")))
            .collect(),
        _ => items(preview, "properties").map(|it| named(text(&it["name"]), brief(it, "value"))).collect(),
    };
    parts.extend((preview["overflow"] == true).then(|| "…".to_owned()));
    match parts.join(", ") {
        listed if kind == "array" => format!("[{listed}]"),
        listed if class == "Object" => format!("{{{listed}}}"),
        listed => format!("{class} {{{listed}}}"),
    }
}

/// A value within a preview, whose text is at `key`.
fn brief(value: &Value, key: &str) -> String {
    match (text(&value["type"]), value.get("valuePreview")) {
        (_, Some(inner)) => contents(inner),
        ("string", _) => format!("'{}'", text(&value[key])),
        (kind @ ("function" | "accessor"), _) => kind.to_owned(),
        _ => without_stack(text(&value[key])).to_owned(),
    }
}
