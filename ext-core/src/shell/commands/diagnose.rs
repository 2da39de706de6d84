//! The commands for web developers: the console, the requests and a performance trace.

use page::view::budget::Content;
use serde_json::{Value, json};
use wire::diagnostics::Diagnostic;
use wire::step::Step;
use wire::text::{counted, one_line};

use super::prelude::*;
use crate::engine::DEFAULT_TIMEOUT_MS;
use crate::engine::diagnostics::events::{self, Asked, Listing};
use crate::engine::diagnostics::network::{HAR, INSPECT};
use crate::engine::reply::Output;

const PATTERN: Parameter = Parameter::optional("pattern", Kind::Phrase, "Only those that hold this text.");
const LIMIT: Parameter = Parameter::limit("At most this many.").or("30");

pub const COMMANDS: &[Command] = &[
    Command::new("console", Tier::Read, "List the page's console, errors first.", handler!(console))
        .takes(&[
            PATTERN,
            LIMIT,
            Parameter::switch("errors", &["--errors"], "Only errors."),
            Parameter::switch("stack", &["--stack"], "With whole stacks."),
            JSON,
        ])
        .example("console --errors --stack")
        .tool(ToolForm::None),
    Command::new("network", Tier::Read, "List the page's requests, failures first.", handler!(network))
        .takes(&[
            PATTERN,
            LIMIT,
            Parameter::option("id", &["--id"], Kind::Text, "One request in full, with its headers."),
            Parameter::switch("body", &["--body"], "With bodies, for --id or --har."),
            Parameter::switch("har", &["--har"], "Store the requests as a HAR artifact."),
            JSON,
        ])
        .example("network /api/")
        .tool(ToolForm::None),
    Command::new("perf", Tier::Read, "Reload the page under a trace, and say what is slow.", handler!(perf))
        .effect(Effect::Writes)
        .takes(&[
            Parameter::option("seconds", &["--seconds"], Kind::Number, "Record this long, with no reload."),
            Parameter::switch("cold", &["--no-cache"], "Load as on a first visit."),
            JSON,
        ])
        .tool(ToolForm::None),
];

fn asked<'a>(arguments: &Arguments, pattern: Option<&'a str>) -> Asked<'a> {
    let (only_errors, with_stacks) = (arguments.has("errors"), arguments.has("stack"));
    Asked { limit: arguments.limit(), query: pattern, only_errors, with_stacks, ..Asked::default() }
}

async fn console(shell: &mut Shell<'_>, arguments: Arguments) -> Result<()> {
    let (cx, pattern) = (shell.cx(), arguments.text("pattern"));
    cx.switch_to(shell.tab()?)?;
    let asked = asked(&arguments, pattern.as_deref());
    let listing = cx.guarded("console", Tier::Read, DEFAULT_TIMEOUT_MS, events::console(cx, &asked)).await?;
    print(shell, &arguments, listing, |row| {
        let stack =
            row["stack"].as_array().cloned().unwrap_or_else(|| Vec::from_iter(row.get("topFrame").cloned()));
        let frames: String = stack.iter().map(|frame| format!("  at {}", word(frame))).collect();
        let unmapped = row.get("sourceMap").map(|cause| format!(" (not mapped: {})", word(cause)));
        let frames = match frames.is_empty() {
            true => format!("  at {}", word(&row["url"])),
            false => frames + &unmapped.unwrap_or_default(),
        };
        format!("{}: {}{}{frames}", word(&row["level"]), word(&row["text"]), repeats(row))
    });
    Ok(())
}

async fn network(shell: &mut Shell<'_>, arguments: Arguments) -> Result<()> {
    let (cx, pattern) = (shell.cx(), arguments.text("pattern"));
    cx.switch_to(shell.tab()?)?;
    if arguments.has("id") || arguments.has("har") {
        let input = json!({
            "requestId": arguments.text("id"), "urlIncludes": pattern, "includeHeaders": true,
            "includeBody": arguments.has("body").then_some("both"),
        });
        let step = Step { input: input.as_object().cloned(), ..Step::default() };
        let result =
            whole(cx.perform(if arguments.has("har") { &HAR } else { &INSPECT }, &step).await?.output);
        shell.print(format!("{:#}", result.pointer("/events/0").unwrap_or(&result)));
        return Ok(());
    }
    if arguments.has("body") {
        return Err(Code::InvalidRequest.error("--body needs --id or --har."));
    }
    let asked = asked(&arguments, pattern.as_deref());
    let listing = cx.guarded("network", Tier::Read, DEFAULT_TIMEOUT_MS, events::network(cx, &asked)).await?;
    print(shell, &arguments, listing, |row| {
        let outcome = ["status", "lifecycle"].into_iter().find_map(|key| row.get(key)).map(word);
        let error = row.get("error").map(|error| format!(" {}", word(error))).unwrap_or_default();
        let [method, url, id] = ["method", "url", "requestId"].map(|key| word(&row[key]));
        format!("{} {method} {url}{error}{} [{id}]", outcome.unwrap_or_default(), repeats(row))
    });
    Ok(())
}

async fn perf(shell: &mut Shell<'_>, arguments: Arguments) -> Result<()> {
    let seconds = arguments.number("seconds");
    if seconds.is_some_and(|seconds| !(0.0..=30.0).contains(&seconds)) {
        return Err(Code::InvalidRequest.error("--seconds takes 0 to 30."));
    }
    shell.cx().switch_to(shell.tab()?)?;
    let (duration_ms, bypass_cache) = (seconds.map(|it| (it * 1000.0) as u32), Some(arguments.has("cold")));
    let asked = Diagnostic { duration_ms, bypass_cache, ..Diagnostic::default() };
    let report = whole(shell.cx().diagnose(&asked).await?);
    if arguments.has("json") {
        shell.print(report.to_string());
        return Ok(());
    }
    let figure = |(name, unit)| Some(format!("{name} {}{unit}", report["summary"].get(name)?));
    let figures = [("FCP", " ms"), ("LCP", " ms"), ("CLS", ""), ("INP", " ms"), ("TBT", " ms")];
    shell.print(figures.into_iter().filter_map(figure).collect::<Vec<_>>().join("  "));
    for insight in report["insights"].as_array().into_iter().flatten() {
        let [severity, title, detail] = ["severity", "title", "detail"].map(|key| word(&insight[key]));
        shell.print(format!("{severity}: {title}: {detail}"));
    }
    if let Some(uri) = report.pointer("/traceArtifact/uri") {
        shell.remark(format!("Trace: {}", word(uri)));
    }
    Ok(())
}

fn print(shell: &mut Shell<'_>, arguments: &Arguments, listing: Listing, line: impl Fn(&Value) -> String) {
    if arguments.has("json") {
        return shell.print(whole(listing.into_output()).to_string());
    }
    shell.print_all(listing.rows.iter().map(line));
    let dropped = if listing.dropped > 0 { format!(", {} dropped", listing.dropped) } else { String::new() };
    shell.remark(format!("({} of {} recorded{dropped})", counted(listing.rows.len(), "line"), listing.total));
}

/// The shell has a pager of its own.
fn whole(Output { mut fields, content }: Output) -> Value {
    for (key, content) in content {
        if let Content::Items(items) = content {
            fields.insert(key.to_owned(), items.into());
        }
    }
    fields.into()
}

/// On one line, so that a page cannot forge another entry.
fn word(value: &Value) -> String {
    value.as_str().map_or_else(|| value.to_string(), |text| one_line(&text.replace(char::is_control, " ")))
}

fn repeats(row: &Value) -> String {
    let count = row["count"].as_u64().filter(|count| *count > 1).map(|count| format!(" (×{count})"));
    count.unwrap_or_default() + if row["earlierPage"] == true { " (earlier page)" } else { "" }
}
