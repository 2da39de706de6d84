//! The commands that run other lines. Each of those passes the gate on its own.

use wire::text::{counted, quote};
use wire::times::sessions::{LEAST_INTERVAL_SECONDS, LINE_LIMIT_SECONDS};

use crate::shell::commands::prelude::*;
use crate::shell::place::{PagePath, Place};
use crate::shell::stored::{self, Shelf};
use crate::shell::syntax::{self, Bindings, wrapped};
use crate::shell::{interpreter, lanes};

const MAX_ITEMS: usize = 50;
const MAX_WATCH_RUNS: usize = 100;
const LINE: Parameter = Parameter::required("command", Kind::Phrase, "The line to run.");

pub const COMMANDS: &[Command] = &[
    Command::new("for", Tier::Read, "Run a line for each line that another prints.", handler!(for_each_line))
        .takes(&[
            Parameter::required("source", Kind::Text, "The line that prints up to 50 items."),
            Parameter::required("template", Kind::Text, "The line to run, with {} for the item."),
        ])
        .syntax(Syntax::Loop)
        .example("for find --type heading -n 3 : text {} -n 200"),
    Command::new("each", Tier::Read, "Run a line in each tab of the lane.", handler!(for_each_tab))
        .takes(&[
            LINE,
            Parameter::option(
                "pattern",
                &["--pattern"],
                Kind::Text,
                "Only tabs with this in their title or URL.",
            ),
            Parameter::option("tabs", &["--limit"], Kind::Count, "At most this many tabs."),
        ])
        .syntax(Syntax::Wrapper)
        .tool(ToolForm::Line("command"))
        .teaches(&["--pattern"])
        .example("each --pattern wiki text main -n 300"),
    Command::new("watch", Tier::Read, "Run a line again and again.", handler!(watch))
        .takes(&[
            LINE,
            Parameter::option("interval", &["--interval"], Kind::Number, "Seconds between runs, from 0.5.")
                .or("2"),
            Parameter::option(
                "times",
                &["--times"],
                Kind::Count,
                "Up to 100 runs; 5, or 20 with --until-change.",
            ),
            Parameter::switch(
                "until_change",
                &["--until-change"],
                "Stop when the output differs from the first.",
            ),
        ])
        .syntax(Syntax::Wrapper)
        .tool(ToolForm::Line("command"))
        .teaches(&["--until-change"])
        .example("watch text status --until-change --interval 1"),
    Command::new(
        "script",
        Tier::Read,
        "Keep lines under a name, and run them with $1, $2…",
        handler!(script),
    )
    .takes(&[
        Parameter::optional("action", Kind::Text, "list, save, run, show or delete.").or("list"),
        Parameter::optional("name", Kind::Text, "The script."),
        Parameter::optional("arguments", Kind::List, "save: lines, with ; between them. run: the arguments."),
    ])
    .syntax(Syntax::RestAfter("save"))
    .tool(ToolForm::Line("command"))
    .example("script save wiki open en.wikipedia.org ; submit search $1"),
];

fn outcome(failed: usize, runs: usize) -> Result<()> {
    match failed {
        0 => Ok(()),
        _ => {
            Err(Code::BrowserOperationFailed
                .error(format!("{failed} of {runs} failed; the reasons are above.")))
        }
    }
}

async fn for_each_line(shell: &mut Shell, arguments: Arguments) -> Result<()> {
    let template = arguments.given("template");
    let source = interpreter::output_of(shell, &arguments.given("source")).await?;
    let items: Vec<&str> = source
        .iter()
        .map(|row| row.item.as_deref().unwrap_or(row.text.trim()))
        .filter(|item| !item.is_empty())
        .collect();
    if items.len() > MAX_ITEMS {
        let count = items.len();
        let message =
            format!("{count} items are more than {MAX_ITEMS}, so nothing ran. Add | head -n {MAX_ITEMS}.");
        return Err(Code::LimitExceeded.error(message));
    }
    let mut failed = 0;
    for (index, item) in items.iter().enumerate() {
        shell.exchange.foresee(Vec::new(), items.len() - index);
        let bindings = Bindings { item: Some((*item).to_owned()), ..shell.bindings.clone() };
        let echo = format!("> {}", template.replace("{}", item));
        failed += usize::from(!interpreter::run_inner(shell, &template, Some(echo), bindings).await?);
    }
    shell.exchange.foresee(Vec::new(), 0);
    if items.is_empty() {
        shell.remark("(no items)");
    }
    outcome(failed, items.len())
}

async fn for_each_tab(shell: &mut Shell, arguments: Arguments) -> Result<()> {
    let mut tabs = driver::tabs(shell).await?;
    let is_shared = lanes::is_in_shared_lane(shell);
    tabs.retain(|tab| tab.in_lane || (is_shared && !tab.in_other_lane && tab.url.starts_with("http")));
    tabs.retain(|tab| tab.matches(&arguments.given("pattern")));
    tabs.truncate(arguments.count("tabs").unwrap_or(usize::MAX));
    if tabs.is_empty() {
        return Err(Code::NoTab.error("No tab of this lane matches. Add one with open URL or cd ~/tabs/ID."));
    }
    let was_astray = shell.setback.is_astray;
    let (origin, line) = (shell.state.cwd.clone(), arguments.given("command"));
    let visit = async {
        let mut failed = 0;
        for tab in &tabs {
            shell.print(format!("--- {} ({}) ---", quote(&tab.title, 80), tab.id));
            driver::adopt(shell, tab.id).await?;
            driver::move_to(shell, Place::Page(PagePath::root(tab.id)))?;
            shell.setback.is_astray = false;
            failed += usize::from(!interpreter::run_inner(shell, &line, None, shell.bindings.clone()).await?);
        }
        outcome(failed, tabs.len())
    };
    let visited = visit.await;
    shell.setback.is_astray = was_astray;
    // The line may have closed the tab that the loop started in.
    driver::move_to(shell, origin).or_else(|_| driver::move_to(shell, Place::Home))?;
    visited
}

async fn watch(shell: &mut Shell, arguments: Arguments) -> Result<()> {
    let (line, until_change) = (arguments.given("command"), arguments.has("until_change"));
    let times = arguments.count("times").unwrap_or(if until_change { 20 } else { 5 });
    let interval = arguments.number("interval").unwrap_or_default().max(LEAST_INTERVAL_SECONDS);
    if !(1..=MAX_WATCH_RUNS).contains(&times) {
        return Err(Code::LimitExceeded.error(format!("--times takes 1 to {MAX_WATCH_RUNS}.")));
    }
    if !until_change && interval * (times - 1) as f64 > LINE_LIMIT_SECONDS || interval > LINE_LIMIT_SECONDS {
        let message = format!("That takes more than {LINE_LIMIT_SECONDS} s. Lower --times or --interval.");
        return Err(Code::LimitExceeded.error(message));
    }
    let first =
        if until_change { Some(Row::joined(&interpreter::output_of(shell, &line).await?)) } else { None };
    let mut failed = 0;
    for run in (1..=times).skip(usize::from(until_change)) {
        if run > 1 {
            interpreter::pause(shell, interval).await?;
        }
        let Some(first) = &first else {
            let echo = format!("--- {run}/{times} ---");
            failed +=
                usize::from(!interpreter::run_inner(shell, &line, Some(echo), shell.bindings.clone()).await?);
            continue;
        };
        let now = match interpreter::output_of(shell, &line).await {
            Err(gone) if matches!(gone.code, Code::TargetNotFound | Code::StaleTarget) => gone.message,
            other => Row::joined(&other?),
        };
        if now != *first {
            shell.print(format!(
                "Changed on run {run}\nBefore:\n{}\nAfter:\n{}",
                first.trim_end(),
                now.trim_end()
            ));
            return Ok(());
        }
    }
    let Some(first) = first else { return outcome(failed, times) };
    shell.print(first.trim_end());
    Err(Code::Timeout.error(format!("No change in {}. Raise --times to wait longer.", counted(times, "run"))))
}

async fn script(shell: &mut Shell, arguments: Arguments) -> Result<()> {
    let action = arguments.given("action");
    let name = || {
        arguments.text("name").ok_or_else(|| Code::InvalidRequest.error(format!("{action} needs a name.")))
    };
    match action.as_str() {
        "list" => {
            let names = stored::stored_names(shell, Shelf::Scripts).await?;
            if names.is_empty() {
                shell.remark("(no scripts)");
            }
            shell.print_all(names);
        }
        "save" => {
            let text = name()?;
            let (name, body) = text.split_once(char::is_whitespace).unwrap_or((&text, ""));
            let lines = wrapped::script_lines(body);
            if lines.is_empty() {
                return Err(Code::InvalidRequest.error("save needs a name and lines, with ; between them."));
            }
            stored::store(shell, Shelf::Scripts, name, &lines).await?;
            shell.print(format!("✓ Saved {} ({})", syntax::quoted(name), counted(lines.len(), "line")));
        }
        "show" => {
            let lines: Vec<String> = stored::fetch(shell, Shelf::Scripts, &name()?).await?;
            shell.print_all(lines);
        }
        "delete" => {
            stored::discard(shell, Shelf::Scripts, &name()?).await?;
            shell.print(format!("✓ Deleted {}", name()?));
        }
        "run" => {
            let lines: Vec<String> = stored::fetch(shell, Shelf::Scripts, &name()?).await?;
            let bindings = Bindings {
                item: None,
                arguments: [&[name()?], arguments.list("arguments")].concat(),
                ..Bindings::default()
            };
            let mut failed = 0;
            for line in &lines {
                failed += usize::from(
                    !interpreter::run_inner(shell, line, Some(format!("$ {line}")), bindings.clone()).await?,
                );
            }
            return outcome(failed, lines.len());
        }
        _ => {
            let message = format!("{action:.20}: no such action. Use list, save, run, show or delete.");
            return Err(Code::InvalidRequest.error(message));
        }
    }
    Ok(())
}
