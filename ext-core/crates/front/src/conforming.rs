//! Checks arguments against their schema, and mends the slips that have only one meaning.

use serde::de::DeserializeOwned;
use serde_json::{Map, Value, json};
use wire::{Code, Error, Result};

use crate::schema::{self, Schema};

/// `path` names the value in errors, and is empty at the root.
pub fn conform(schema: &Schema, value: Value, path: &str) -> Result<Value> {
    let kind = schema.get("type").and_then(Value::as_str).unwrap_or_default();
    let value = match value {
        // New names by old ones.
        Value::Object(names) if path.ends_with("columns") => {
            names.iter().map(|(old, new)| format!("{old} as {}", new.as_str().unwrap_or(old))).collect()
        }
        // Rows, where a path may stand too.
        rows @ (Value::Array(_) | Value::Object(_)) if path == "each" => rows.to_string().into(),
        // A control by its name.
        Value::String(name) if path.ends_with("next") && !name.is_empty() && !name.starts_with('{') => {
            json!({ "name": name })
        }
        other => other,
    };
    let value = match (kind, coerce(kind, value)) {
        ("object", Value::Object(fields)) => conform_object(schema, fields, path)?,
        // A kept tab may be given by its id alone.
        ("object", id @ Value::Number(_)) if schema.get("required") == Some(&json!(["tabId"])) => {
            conform(schema, json!({ "tabId": id }), path)?
        }
        ("array", Value::Array(items)) => {
            within(schema, ["minItems", "maxItems"], items.len() as f64, path, " items")?;
            let Some(Value::Object(item)) = schema.get("items") else { return Ok(items.into()) };
            let items = items.into_iter().enumerate();
            items.map(|(at, value)| conform(item, value, &format!("{path}[{at}]"))).collect::<Result<_>>()?
        }
        ("string", Value::String(text)) => conform_text(schema, text, path)?,
        ("number" | "integer", Value::Number(number)) => {
            let amount = number.as_f64().unwrap_or_default();
            within(schema, ["minimum", "maximum"], amount, path, "")?;
            match kind {
                "number" => number.into(),
                _ if amount.fract() == 0.0 => json!(amount as i64),
                _ => return Err(invalid(path, "must be a whole number")),
            }
        }
        ("boolean", flag @ Value::Bool(_)) | ("", flag) => flag,
        _ => return Err(invalid(path, &format!("must be of type {kind}"))),
    };
    Ok(value)
}

/// Models send numbers, arrays and objects as JSON strings, and text as bare numbers.
fn coerce(kind: &str, value: Value) -> Value {
    match (kind, value) {
        ("string", scalar @ (Value::Number(_) | Value::Bool(_))) => scalar.to_string().into(),
        ("boolean", Value::String(text)) => text.trim().to_lowercase().parse::<bool>().ok().into(),
        ("object" | "array" | "number" | "integer", Value::String(text)) => {
            let parsed = serde_json::from_str(&text).ok().filter(|value: &Value| !value.is_string());
            match (kind, parsed) {
                (_, Some(parsed)) => coerce(kind, parsed),
                ("array", None) if !text.trim_start().starts_with('[') => json!([text]),
                (_, None) => text.into(),
            }
        }
        ("array", single @ (Value::Object(_) | Value::Number(_))) => json!([single]),
        (_, value) => value,
    }
}

fn conform_object(schema: &Schema, fields: Map<String, Value>, path: &str) -> Result<Value> {
    let Some(Value::Object(properties)) = schema.get("properties") else { return Ok(fields.into()) };
    let below = |name: &str| if path.is_empty() { name.to_owned() } else { format!("{path}.{name}") };
    let mut conformed = Map::new();
    for (name, value) in fields.into_iter().filter(|(_, value)| !value.is_null()) {
        let Some(Value::Object(property)) = properties.get(&name) else {
            let known: Vec<&str> = properties.keys().map(String::as_str).collect();
            return Err(invalid(&below(&short(&name)), &format!("is unknown. {}", advice(&name, &known))));
        };
        // Some models fill every field of a step, with nothing in those that they do not mean.
        let is_filler = !path.is_empty() && (value == json!("") || value == json!([]));
        match conform(property, value, &below(&name)) {
            Err(_) if is_filler => {}
            value => drop(conformed.insert(name, value?)),
        }
    }
    match schema::required(schema).find(|name| !conformed.contains_key(*name)) {
        Some(missing) => Err(invalid(&below(missing), "is required")),
        None => Ok(conformed.into()),
    }
}

fn conform_text(schema: &Schema, text: String, path: &str) -> Result<Value> {
    within(schema, ["minLength", "maxLength"], text.chars().count() as f64, path, " characters")?;
    let Some(Value::Array(choices)) = schema.get("enum") else { return Ok(text.into()) };
    let choices: Vec<&str> = choices.iter().filter_map(Value::as_str).collect();
    let plain = |word: &str| word.trim().replace(['-', '_'], "").to_lowercase();
    match choices.iter().find(|choice| plain(choice) == plain(&text)) {
        Some(choice) => Ok((*choice).into()),
        None => Err(invalid(path, &format!("cannot be {:?}. {}", short(&text), advice(&text, &choices)))),
    }
}

fn within(schema: &Schema, [least, most]: [&str; 2], amount: f64, path: &str, unit: &str) -> Result<()> {
    let bound = |keyword| schema.get(keyword).and_then(Value::as_f64);
    match (bound(least), bound(most)) {
        (Some(least), _) if amount < least => Err(invalid(path, &format!("needs at least {least}{unit}"))),
        (_, Some(most)) if amount > most => Err(invalid(path, &format!("takes at most {most}{unit}"))),
        _ => Ok(()),
    }
}

fn advice(given: &str, known: &[&str]) -> String {
    let given = short(given).to_lowercase();
    let scored = known.iter().map(|word| (strsim::jaro_winkler(&given, &word.to_lowercase()), word));
    match scored.max_by(|a, b| a.0.total_cmp(&b.0)) {
        Some((likeness, word)) if likeness > 0.88 => format!("Did you mean {word}?"),
        _ => format!("Use one of: {}", known.join(", ")),
    }
}

fn short(text: &str) -> String {
    text.chars().take(40).collect()
}

fn invalid(path: &str, problem: &str) -> Error {
    let stop = if problem.ends_with('?') { "" } else { "." };
    match path {
        "" => Code::InvalidRequest.error(format!("The arguments {problem}{stop}")),
        _ => Code::InvalidRequest.error(format!("Argument {path} {problem}{stop}")),
    }
}

pub fn parse<T: DeserializeOwned>(arguments: Value) -> Result<T> {
    serde_json::from_value(arguments)
        .map_err(|error| Code::InvalidRequest.error(format!("The arguments are not valid: {error}.")))
}
