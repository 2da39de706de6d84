//! A reply as plain text: the same facts, without the envelope.

use serde_json::{Map, Value};

/// What only a client of the tools needs.
const ENVELOPE: [&str; 12] = [
    "ok",
    "status",
    "sessionId",
    "tabId",
    "summary",
    "truncated",
    "artifact",
    "instruction",
    "expiresAt",
    "pausedAt",
    "search",
    "activeTabId",
];
/// They are the answer itself, and need no title.
const BODIES: [&str; 6] = ["page", "changes", "outline", "text", "answer", "output"];

pub fn as_text(reply: &str) -> String {
    let Ok(mut envelope) = serde_json::from_str::<Map<String, Value>>(reply) else { return reply.to_owned() };
    let mut lines = Vec::new();
    let mut take = |key: &str| envelope.shift_remove(key).unwrap_or_default();
    let (cursor, remaining, token) = (take("cursor"), take("remaining"), take("approvalToken"));
    if let Value::Object(mut error) = take("error") {
        let (code, message) = (error.shift_remove("code"), error.shift_remove("message"));
        lines.push(format!(
            "Error {}: {}",
            word(&code.unwrap_or_default()),
            word(&message.unwrap_or_default())
        ));
        error.retain(|key, value| key != "step" && key != "retryable" && *value != false);
        add_fields(&mut lines, &error);
    }
    let (results, result) = (take("results"), take("result"));
    let results = results.as_array().into_iter().flatten().map(|it| &it["result"]).chain([&result]);
    results.filter_map(Value::as_object).for_each(|result| add_fields(&mut lines, result));
    let instruction = envelope.get("instruction").map(word).unwrap_or_default();
    let is_ok = envelope.get("ok").is_some_and(|ok| *ok == true);
    envelope.retain(|key, _| !ENVELOPE.contains(&key.as_str()) && (is_ok || key != "unchanged"));
    add_fields(&mut lines, &envelope);
    if let Some(token) = token.as_str() {
        let lead = instruction.split(" call browser_run").next().unwrap_or_default();
        lines.push(format!("It has not run yet. {lead} run: tabwright approve {token}"));
    }
    if let Some(cursor) = cursor.as_str() {
        lines.push(format!("[{} left: tabwright more {cursor}]", remaining.as_str().unwrap_or("some is")));
    }
    if lines.is_empty() && is_ok { "Done.".to_owned() } else { lines.join("\n") }
}

fn word(value: &Value) -> String {
    value.as_str().map_or_else(|| value.to_string(), str::to_owned)
}

fn add_fields(lines: &mut Vec<String>, fields: &Map<String, Value>) {
    for (key, value) in fields {
        match (value, BODIES.contains(&key.as_str())) {
            (Value::Array(items), true) => lines.extend(items.iter().map(word)),
            (Value::Array(items), false) => {
                lines.push(format!("{key}:"));
                lines.extend(items.iter().map(|item| format!("  {}", word(item))));
            }
            (_, true) => lines.push(word(value)),
            (_, false) if key == "unchanged" => lines.push("Done. Nothing on the page changed.".to_owned()),
            (_, false) => lines.push(format!("{key}: {}", word(value))),
        }
    }
}
