//! The last resort for a value that is too large: lose the least that makes it fit.

use serde_json::Value;
use wire::text::clip;

use super::measure::json_len;

/// Fields that are useless unless they are exact, or that say how the call ended.
const VITAL: [&str; 12] = [
    "ok",
    "status",
    "code",
    "error",
    "message",
    "uncertain",
    "sessionId",
    "tabId",
    "approvalToken",
    "uri",
    "node_id",
    "artifact",
];

/// Errors and questions, which are cut only when nothing else is left to cut.
pub(super) const FIRST: [&str; 4] = ["error", "reasons", "instruction", "dialog"];

/// Each round's longest string and longest array.
const ROUNDS: [(usize, usize); 9] =
    [(4000, 200), (2000, 50), (1000, 25), (500, 20), (300, 12), (200, 8), (120, 4), (80, 2), (40, 1)];

/// Shortens strings and arrays, then drops fields. What lies on the `kept` paths stays.
pub(super) fn shrink(value: &mut Value, max_chars: usize, kept: &[&[String]]) {
    let fits = |value: &Value| json_len(value) <= max_chars;
    for (string_chars, array_items) in ROUNDS {
        if fits(value) {
            return;
        }
        let others =
            value.as_object_mut().into_iter().flatten().filter(|(key, _)| !FIRST.contains(&key.as_str()));
        for (key, field) in others {
            cut(
                field,
                key,
                &below(kept, key),
                &Limits { string_chars, array_items, vital_chars: 200, only_vital: false },
            );
        }
    }
    for (string_chars, array_items) in ROUNDS {
        if fits(value) {
            return;
        }
        cut(value, "", kept, &Limits { string_chars, array_items, vital_chars: 200, only_vital: false });
    }
    for vital_chars in [200, 100, 60, 30, 12, 1] {
        if fits(value) {
            return;
        }
        cut(value, "", kept, &Limits { string_chars: 1, array_items: 0, vital_chars, only_vital: true });
    }
    if let Value::Object(fields) = value
        && json_len(&Value::Object(fields.clone())) > max_chars
    {
        fields.retain(|key, field| field.is_boolean() || kept.iter().any(|path| path.first() == Some(key)));
    }
}

struct Limits {
    string_chars: usize,
    array_items: usize,
    vital_chars: usize,
    only_vital: bool,
}

fn below<'p>(kept: &[&'p [String]], key: &str) -> Vec<&'p [String]> {
    kept.iter()
        .filter_map(|path| path.split_first())
        .filter(|(first, _)| *first == key)
        .map(|(_, rest)| rest)
        .collect()
}

fn cut(value: &mut Value, key: &str, kept: &[&[String]], limits: &Limits) {
    let below = |key: &str| below(kept, key);
    match value {
        Value::String(text) => {
            let floor = if VITAL.contains(&key) { limits.vital_chars } else { 0 };
            *text = clip(text, limits.string_chars.max(floor)).into_owned();
        }
        Value::Array(items) => {
            let indexes = kept.iter().filter_map(|path| path.first()?.parse::<usize>().ok());
            items.truncate(indexes.map(|index| index + 1).fold(limits.array_items, usize::max));
            for (index, item) in items.iter_mut().enumerate() {
                cut(item, "", &below(&index.to_string()), limits);
            }
        }
        Value::Object(fields) => fields.retain(|key, field| {
            let kept = below(key);
            cut(field, key, &kept, limits);
            !limits.only_vital || VITAL.contains(&key.as_str()) || !kept.is_empty()
        }),
        _ => {}
    }
}
