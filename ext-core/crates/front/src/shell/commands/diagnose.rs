//! The commands for web developers: the console, the requests and a performance trace.

use ops::diagnostics::console::Console;
use ops::diagnostics::network_har::NetworkHar;
use ops::diagnostics::network_inspect::NetworkInspect;
use ops::diagnostics::requests::Requests;
use ops::diagnostics::trace::Trace;
use ops::shown::listing::{EventFilter, Listing};
use serde::Serialize;
use serde_json::json;
use wire::diagnostics::{Bodies, Diagnostic, NetworkQuery};
use wire::text::{counted, one_line};

use crate::shell::commands::prelude::*;

const PATTERN: Parameter = Parameter::optional("pattern", Kind::Phrase, "Only those that hold this text.");
const LIMIT: Parameter = Parameter::limit("At most this many.").or("30");

pub const COMMANDS: &[Command] = &[
    Command::of(Console::SPEC, "console", handler!(console))
        .takes(&[
            PATTERN,
            LIMIT,
            Parameter::switch("errors", &["--errors"], "Only errors."),
            Parameter::switch("stack", &["--stack"], "With whole stacks."),
            JSON,
        ])
        .example("console --errors --stack")
        .tool(ToolForm::None),
    Command::of(Requests::SPEC, "network", handler!(network))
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
    Command::of(Trace::SPEC, "perf", handler!(perf))
        .summary("Reload the page under a trace, and say what is slow.")
        .effect(Effect::Writes)
        .takes(&[
            Parameter::option("seconds", &["--seconds"], Kind::Number, "Record this long, with no reload."),
            Parameter::switch("cold", &["--no-cache"], "Load as on a first visit."),
            JSON,
        ])
        .tool(ToolForm::None),
];

fn filter(arguments: &Arguments) -> EventFilter {
    let (only_errors, with_stacks) = (arguments.has("errors"), arguments.has("stack"));
    EventFilter {
        limit: arguments.limit(),
        query: arguments.text("pattern"),
        only_errors,
        with_stacks,
        ..EventFilter::default()
    }
}

async fn console(shell: &mut Shell, arguments: Arguments) -> Result<()> {
    let listing = driver::run_in(shell, shell.tab()?, &Console { filter: filter(&arguments) }).await?;
    print(shell, &arguments, listing, |row| {
        let stack = if row.stack.is_empty() { row.top_frame.as_slice() } else { &row.stack };
        let frames: String = stack.iter().map(|frame| format!("  at {}", word(frame))).collect();
        let unmapped = row.source_map.as_ref().map(|cause| format!(" (not mapped: {})", word(cause)));
        let frames = if frames.is_empty() {
            format!("  at {}", word(&row.url))
        } else {
            frames + &unmapped.unwrap_or_default()
        };
        format!("{}: {}{}{frames}", row.level, word(&row.text), repeats(row.count, row.earlier_page))
    });
    Ok(())
}

async fn network(shell: &mut Shell, arguments: Arguments) -> Result<()> {
    let (tab, include_body) = (shell.tab()?, arguments.has("body").then_some(Bodies::Both));
    let (request_id, url_includes) = (arguments.text("id"), arguments.text("pattern"));
    let query = NetworkQuery {
        request_id,
        url_includes,
        include_headers: Some(true),
        include_body,
        ..NetworkQuery::default()
    };
    if arguments.has("har") {
        let exported = driver::run_in(shell, tab, &NetworkHar { query }).await?;
        shell.print(format!("{:#}", json!(exported)));
    } else if arguments.has("id") {
        let found = driver::run_in(shell, tab, &NetworkInspect { query }).await?;
        shell.print(format!("{:#}", json!(found.events.first())));
    } else if arguments.has("body") {
        return Err(Code::InvalidRequest.error("--body needs --id or --har."));
    } else {
        let listing = driver::run_in(shell, tab, &Requests { filter: filter(&arguments) }).await?;
        print(shell, &arguments, listing, |row| {
            let outcome = row
                .status
                .map_or_else(|| row.lifecycle.unwrap_or_default().to_owned(), |status| status.to_string());
            let request = word(&format!("{} {} {}", row.method, row.url, row.error));
            format!(
                "{outcome} {request}{} [{}]",
                repeats(row.count.unwrap_or(1), row.earlier_page),
                row.request_id
            )
        });
    }
    Ok(())
}

async fn perf(shell: &mut Shell, arguments: Arguments) -> Result<()> {
    let seconds = arguments.number("seconds");
    if seconds.is_some_and(|seconds| !(0.0..=30.0).contains(&seconds)) {
        return Err(Code::InvalidRequest.error("--seconds takes 0 to 30."));
    }

    let (duration_ms, bypass_cache) = (seconds.map(|it| (it * 1000.0) as u32), Some(arguments.has("cold")));
    let diagnostic = Diagnostic { duration_ms, bypass_cache, ..Diagnostic::default() };
    let report = driver::run_in(shell, shell.tab()?, &Trace { diagnostic }).await?.0;
    if arguments.has("json") {
        shell.print(report.to_string());
        return Ok(());
    }
    let figure = |(name, unit)| Some(format!("{name} {}{unit}", report["summary"].get(name)?));
    let figures = [("FCP", " ms"), ("LCP", " ms"), ("CLS", ""), ("INP", " ms"), ("TBT", " ms")];
    shell.print(figures.into_iter().filter_map(figure).collect::<Vec<_>>().join("  "));
    for insight in report["insights"].as_array().into_iter().flatten() {
        let [severity, title, detail] =
            ["severity", "title", "detail"].map(|key| word(insight[key].as_str().unwrap_or_default()));
        shell.print(format!("{severity}: {title}: {detail}"));
    }
    if let Some(uri) = report["traceArtifact"]["uri"].as_str() {
        shell.remark(format!("Trace: {}", word(uri)));
    }
    Ok(())
}

fn print<R: Serialize>(
    shell: &mut Shell,
    arguments: &Arguments,
    listing: Listing<R>,
    line: impl Fn(&R) -> String,
) {
    if arguments.has("json") {
        return shell.print(json!(listing).to_string());
    }
    shell.print_all(listing.events.iter().map(line));
    let dropped = listing.dropped.map(|count| format!(", {count} dropped")).unwrap_or_default();
    shell.remark(format!(
        "({} of {} recorded{dropped})",
        counted(listing.events.len(), "line"),
        listing.total_events
    ));
}

/// On one line, so that a page cannot forge another entry.
fn word(text: &str) -> String {
    one_line(&text.replace(char::is_control, " "))
}

fn repeats(count: u64, is_of_earlier_page: bool) -> String {
    let count = if count > 1 { format!(" (×{count})") } else { String::new() };
    count + if is_of_earlier_page { " (earlier page)" } else { "" }
}
