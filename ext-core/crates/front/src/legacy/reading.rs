//! The ways to read a page, its events or its traces, under opencode-chromium's names.

use serde_json::{Value, json};

use crate::legacy::declaration::{Granular, declare, same, target, with};

pub const ALL: &[Granular] = &[
    declare(
        "snapshot",
        "tabId",
        "Chromium's own accessibility tree.",
        "raw-snapshot", same,
    ),
    declare(
        "dom_snapshot",
        "tabId",
        "The page's outline, with refs.",
        "outline", same,
    )
    .also(&["advanced.domSnapshot"]),
    declare(
        "page_search",
        "tabId query* maxResults detail selector containerNodeId timeoutMs mode=lexical/auto/semantic/snowflake/deep/hybrid \
         scope=auto/page/viewport/focused clip maxUnits~ embeddingCandidates~ rerankCandidates~",
        "Finds elements by words or meaning.",
        "search", |input| {
let strategy = if input["mode"] == "hybrid" { "deep".into() } else { input["mode"].clone() };
with(&scoped(input, 5), "searchStrategy", strategy)
},
    ),
    declare(
        "visual_map",
        "tabId query selector nodeId maxResults detail timeoutMs scope=auto/page/viewport/focused clip vision~ labels~",
        "Controls with their boxes.",
        "visual", |input| scoped(input, 80),
    )
    .also(&["visual.map"]),
    declare(
        "page_inspect",
        "tabId nodeId selector maxChildren detail depth maxText",
        "An element and its surroundings.",
        "inspect", inspecting,
    )
    .also(&["advanced.inspect"]),
    declare("locator_count", "tabId selector*", "Counts the matches of a CSS selector.", "count", same),
    declare(
        "locator_text",
        "tabId selector*",
        "The text of a CSS selector's matches.",
        "extract", |input| json!({"target": target(input)}),
    )
    .also(&["advanced.locator"]),
    declare(
        "enable_inspection",
        "tabId",
        "Attaches to the tab, so that its events are recorded.",
        "attach", same,
    ),
    declare(
        "console_logs",
        "tabId limit query includeStack sourceMap raw",
        "The console, errors first.",
        "console", |input| filtered(input, 50),
    )
    .also(&["events.console"]),
    declare(
        "network_events",
        "tabId limit query",
        "The requests in brief, failures first.",
        "network", |input| filtered(input, 100),
    )
    .also(&["events.network"]),
    declare("dialog_events", "tabId limit", "The dialogs that the page opened.", "dialogs", |input| filtered(input, 50)),
    declare("clear_events", "tabId", "Forgets the tab's events.", "clear-events", same)
        .also(&["events.clear"]),
    declare(
        "download_events",
        "limit",
        "The session's downloads.",
        "downloads", same,
    )
    .also(&["downloads.events"]),
    declare(
        "clear_download_events",
        "",
        "Forgets the session's downloads. The files stay.",
        "clear-downloads", same,
    )
    .also(&["downloads.clear"]),
    declare(
        "cdp",
        "tabId method* params paramsJson timeoutMs",
        "Sends one CDP command from a fixed list. Needs approval.",
        "cdp", same,
    )
    .also(&["diagnostics.cdp"]),
    declare(
        "trace_record",
        "tabId reload bypassCache waitUntil durationMs timeoutMs",
        "Records and analyses a performance trace of a reload, or of durationMs.",
        "diagnostic", |input| json!({ "diagnostic": input }),
    ),
    declare(
        "trace_analyze",
        "trace* url insight timeoutMs",
        "Analyses a recorded trace again.",
        "diagnostic", |input| json!({"diagnostic": with(input, "artifact", input["trace"].clone())}),
    ),
];

fn or(input: &Value, key: &str, usual: u64) -> Value {
    input[key].as_u64().unwrap_or(usual).into()
}

fn scoped(input: &Value, usual_limit: u64) -> Value {
    with(&with(input, "target", target(input)), "limit", or(input, "maxResults", usual_limit))
}

fn inspecting(input: &Value) -> Value {
    json!({"target": target(input), "detail": input["detail"], "limit": or(input, "maxChildren", 30), "depth": or(input, "depth", 2), "maxText": or(input, "maxText", 400)})
}

fn filtered(input: &Value, usual_limit: u64) -> Value {
    json!({
     "limit": or(input, "limit", usual_limit), "query": input["query"],
     "withStacks": input["includeStack"] == true || input["raw"] == true,
     "withoutMaps": !input["sourceMap"].as_bool().unwrap_or(input["raw"] != true),
    })
}
