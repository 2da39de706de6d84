//! The operations that read a page, its events or its traces.

use serde_json::{Value, json};
use wire::Result;

use super::declaration::{Does, Granular, declare, own, target};
use super::shaped;
use crate::engine::Cx;
use crate::engine::diagnostics::events::{self, Asked};
use crate::engine::diagnostics::{network, raw_cdp};
use crate::engine::reply::Output;
use crate::engine::tab::Look;

pub const ALL: &[Granular] = &[
    declare(
        "snapshot",
        "tabId",
        "Chromium's own accessibility tree.",
        Does::Observe(|_| json!({"mode": "raw-snapshot"})),
    ),
    declare(
        "dom_snapshot",
        "tabId",
        "The page's outline, with refs.",
        Does::Observe(|_| json!({"mode": "outline"})),
    )
    .also(&["advanced.domSnapshot"]),
    declare(
        "page_search",
        "tabId query* maxResults detail selector containerNodeId timeoutMs mode=lexical/auto/semantic/snowflake/deep/hybrid \
         scope=auto/page/viewport/focused clip maxUnits~ embeddingCandidates~ rerankCandidates~",
        "Finds elements by words or meaning.",
        own!(Read, shaped::search),
    ),
    declare(
        "visual_map",
        "tabId query selector nodeId maxResults detail timeoutMs scope=auto/page/viewport/focused clip vision~ labels~",
        "Controls with their boxes.",
        own!(Read, shaped::visual),
    )
    .also(&["visual.map"]),
    declare(
        "page_inspect",
        "tabId nodeId selector maxChildren detail depth maxText",
        "An element and its surroundings.",
        own!(Read, shaped::inspect),
    )
    .also(&["advanced.inspect"]),
    declare("locator_count", "tabId selector*", "Counts the matches of a CSS selector.", own!(Read, count)),
    declare(
        "locator_text",
        "tabId selector*",
        "The text of a CSS selector's matches.",
        Does::Observe(|input| json!({"mode": "extract", "target": target(input)})),
    )
    .also(&["advanced.locator"]),
    declare(
        "enable_inspection",
        "tabId",
        "Attaches to the tab, so that its events are recorded.",
        own!(Read, attach),
    ),
    declare(
        "console_logs",
        "tabId limit query includeStack sourceMap raw",
        "The console, errors first.",
        own!(Read, console),
    )
    .also(&["events.console"]),
    declare(
        "network_events",
        "tabId limit query",
        "The requests in brief, failures first.",
        own!(Read, requests),
    )
    .also(&["events.network"]),
    declare("dialog_events", "tabId limit", "The dialogs that the page opened.", own!(Read, dialogs)),
    declare("clear_events", "tabId", "Forgets the tab's events.", own!(Read, clear_events))
        .also(&["events.clear"]),
    declare(
        "network.inspect",
        "tabId @network",
        "Requests in full, the newest first. Bodies need approval.",
        Does::Operation(&network::INSPECT),
    ),
    declare(
        "network.har",
        "tabId @network",
        "Stores the matching requests as a HAR artifact.",
        Does::Operation(&network::HAR),
    ),
    declare(
        "download_events",
        "limit",
        "The session's downloads.",
        Does::Observe(|input| json!({"mode": "downloads", "limit": input["limit"]})),
    )
    .also(&["downloads.events"]),
    declare(
        "clear_download_events",
        "",
        "Forgets the session's downloads. The files stay.",
        own!(Read, clear_downloads),
    )
    .also(&["downloads.clear"]),
    declare(
        "cdp",
        "tabId method* params paramsJson timeoutMs",
        "Sends one CDP command from a fixed list. Needs approval.",
        Does::Operation(&raw_cdp::SEND),
    )
    .also(&["diagnostics.cdp"]),
    declare(
        "trace_record",
        "tabId reload bypassCache waitUntil durationMs timeoutMs",
        "Records and analyses a performance trace of a reload, or of durationMs.",
        Does::Observe(|input| json!({"mode": "diagnostic", "diagnostic": input})),
    ),
    declare(
        "trace_analyze",
        "trace* url insight timeoutMs",
        "Analyses a recorded trace again.",
        Does::Observe(|input| {
            let mut diagnostic = input.clone();
            diagnostic["artifact"] = input["trace"].clone();
            json!({"mode": "diagnostic", "diagnostic": diagnostic})
        }),
    ),
];

async fn count(cx: &Cx, input: Value) -> Result<Output> {
    let tab = cx.page(Look::Quick).await?;
    let found = tab.select(input["selector"].as_str().unwrap_or_default()).await?;
    let read = if found.shown.is_empty() { found.hidden } else { found.shown };
    let gaps = tab.model().gaps();
    Ok(tab.with_gaps(Output::default().with("count", read.len() + found.unread), &gaps))
}

async fn attach(cx: &Cx, _: Value) -> Result<Output> {
    cx.tab().await?.check_origin().map(|()| Output::default().with("enabled", true))
}

fn asked(input: &Value, usual_limit: u64) -> Asked<'_> {
    Asked {
        limit: input["limit"].as_u64().unwrap_or(usual_limit) as usize,
        query: input["query"].as_str(),
        with_stacks: input["includeStack"] == true || input["raw"] == true,
        without_maps: !input["sourceMap"].as_bool().unwrap_or(input["raw"] != true),
        ..Asked::default()
    }
}

async fn console(cx: &Cx, input: Value) -> Result<Output> {
    Ok(events::console(cx, &asked(&input, 50)).await?.into_output())
}

async fn requests(cx: &Cx, input: Value) -> Result<Output> {
    Ok(events::network(cx, &asked(&input, 100)).await?.into_output())
}

async fn dialogs(cx: &Cx, input: Value) -> Result<Output> {
    Ok(events::dialogs(cx, &asked(&input, 50)).await?.into_output())
}

async fn clear_events(cx: &Cx, _: Value) -> Result<Output> {
    events::clear(cx).await.map(|()| Output::default())
}

async fn clear_downloads(cx: &Cx, _: Value) -> Result<Output> {
    cx.forget_downloads();
    Ok(Output::default())
}
