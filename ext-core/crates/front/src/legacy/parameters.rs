//! The shapes of the granular operations' parameters. A name has one shape, whichever operation takes it.

use serde_json::{Map, Value, json};

/// Adds one word of a declaration's `takes`. `name=a/b` lists choices.
pub fn add(properties: &mut Map<String, Value>, word: &str) {
    let name = word.trim_end_matches(['*', '~']);

    let (name, mut shape) = match name.split_once('=') {
        Some((name, choices)) => {
            (name, json!({"type": "string", "enum": choices.split('/').collect::<Value>()}))
        }
        None => (name, shape(name)),
    };
    if word.ends_with('~') {
        shape["description"] = "Ignored.".into();
    }
    properties.insert(name.to_owned(), shape);
}

pub fn shape(name: &str) -> Value {
    let whole = |least: u32, most: u32| json!({"type": "integer", "minimum": least, "maximum": most});
    let choice = |choices: &[&str]| json!({"type": "string", "enum": choices});
    let text = |description: &str| json!({"type": "string", "description": description});
    let number = json!({"type": "number"});
    match name {
        "tabId" => json!({"type": "integer", "description": "Default: the session's current tab."}),
        "x" | "y" | "scrollX" | "scrollY" => number,
        "limit" | "maxResults" | "maxChildren" => whole(1, 200),
        "maxUnits" | "embeddingCandidates" | "rerankCandidates" => json!({"type": "integer"}),
        "depth" => whole(0, 10),
        "maxText" => whole(1, 20_000),
        "quality" => whole(0, 100),
        "timeoutMs" => whole(250, 120_000),
        "durationMs" => whole(0, 30_000),
        "maxChars" => whole(512, 20_000),
        "bypassCache" | "fullPage" | "waitForArrival" | "raw" | "includeStack" | "sourceMap" | "reload"
        | "keepEnvironment" => {
            json!({"type": "boolean"})
        }
        "button" => choice(&["left", "middle", "right"]),
        "waitUntil" => choice(&["domcontentloaded", "load", "none"]),
        "format" => choice(&["png", "jpeg", "webp"]),
        "detail" => choice(&["lean", "compact", "full", "debug"]),
        "params" | "fields" => json!({"type": "object"}),
        "keep" => json!({"type": "array"}),
        "clip" => {
            let side = json!({"type": "number", "minimum": 1});
            json!({
                "type": "object", "description": "In CSS pixels, from the viewport's corner.",
                "properties": {"x": number, "y": number, "width": side, "height": side, "scale": number},
                "required": ["x", "y", "width", "height"],
            })
        }
        "environment" => {
            json!({"type": "object", "description": wire::diagnostics::ENVIRONMENT_HELP})
        }
        "files" | "labels" => {
            json!({"type": "array", "items": {"type": "string"}, "minItems": 1, "maxItems": 20})
        }
        "path" => {
            let point =
                json!({"type": "object", "properties": {"x": number, "y": number}, "required": ["x", "y"]});
            json!({"type": "array", "items": point, "minItems": 2, "maxItems": 100})
        }
        "sessionId" | "profile" | "profileId" => json!({"type": "string", "minLength": 1, "maxLength": 160}),
        "name" => json!({"type": "string", "maxLength": 120}),
        "promptText" => json!({"type": "string", "maxLength": 2000}),
        "nodeId" | "containerNodeId" => text("A ref from a reply, such as n12."),
        "from" | "to" => text("A date, or a time such as 2025-01-31T09:00:00Z."),
        "trace" => text("The URI of a trace artifact."),
        "approvalToken" => text("From an approval_required reply."),
        _ => json!({"type": "string"}),
    }
}

/// A value to show in an example.
pub fn example(name: &str) -> Value {
    match name {
        "tabId" | "x" | "y" => 100.into(),
        "url" => "https://example.com".into(),
        "selector" => "#email".into(),
        "nodeId" => "n12".into(),
        "key" => "Tab".into(),
        "method" => "Performance.getMetrics".into(),
        "files" => json!(["/absolute/path"]),
        "path" => json!([{"x": 10, "y": 10}, {"x": 90, "y": 10}]),
        "environment" => json!({"colorScheme": "dark"}),
        _ => "…".into(),
    }
}
