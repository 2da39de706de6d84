//! The commands that move among tabs and directories.

use std::fmt::Display;

use engine::call::report;
use ops::files::look::Look;
use serde_json::{Value, json};
use wire::TabId;
use wire::text::{clip, one_line, quote};

use crate::reply::lines::happening_lines;
use crate::shell::commands::prelude::*;
use crate::shell::driver::LaneTab;
use crate::shell::place::{PagePath, Place};
use crate::shell::{lanes, setback};

const TITLE_CHARS: usize = 60;
const URL_CHARS: usize = 100;

pub const COMMANDS: &[Command] = &[
    Command::new("tabs", Tier::Read, "List the browser's tabs.", handler!(tabs)).takes(&[JSON]),
    Command::new("windows", Tier::Read, "List the windows with their tabs.", handler!(windows))
        .tool(ToolForm::None),
    Command::new("cd", Tier::Read, "Enter a tab or a directory.", handler!(change_directory))
        .effect(Effect::Moves)
        .takes(&[Parameter::optional("path", Kind::Path, "Where to go.").or("~")])
        .example("cd ~/tabs/github/main"),
    Command::new(
        "here",
        Tier::Read,
        "Enter the person's active tab; in a made lane, the lane's own.",
        handler!(here),
    )
    .effect(Effect::Moves),
    Command::new("pwd", Tier::Read, "Print the working directory.", handler!(print_directory)),
    Command::new(
        "refresh",
        Tier::Read,
        "Read the whole page again, without reloading it.",
        handler!(refresh),
    ),
];

async fn tabs(shell: &mut Shell, arguments: Arguments) -> Result<()> {
    let tabs = driver::tabs(shell).await?;
    if arguments.has("json") {
        shell.print(json!({"tabs": tabs}).to_string());
        return Ok(());
    }
    shell.remark("  ID  TITLE  URL  WIN");
    for tab in &tabs {
        let active = if tab.active { '*' } else { ' ' };
        shell.print(format!(
            "{active} {}  {}  {}{}",
            tab.id,
            described(tab),
            tab.window,
            standing(shell, tab)
        ));
    }
    Ok(())
}

fn described(tab: &LaneTab) -> String {
    format!("{}  {}", quote(&tab.title, TITLE_CHARS), clip(&one_line(&tab.url), URL_CHARS))
}

fn standing(shell: &Shell, tab: &LaneTab) -> &'static str {
    match tab {
        _ if shell.tab().ok() == Some(tab.id) => "  *current",
        LaneTab { in_lane: true, .. } => "  (this lane)",
        LaneTab { in_other_lane: true, .. } => "  (another lane)",
        _ => "",
    }
}

fn by_window(mut tabs: Vec<LaneTab>) -> Vec<(i64, Vec<LaneTab>)> {
    tabs.sort_by_key(|tab| tab.window);
    let windows = tabs.chunk_by(|left, right| left.window == right.window);
    windows.filter_map(|tabs| Some((tabs.first()?.window, tabs.to_vec()))).collect()
}

pub async fn windows(shell: &mut Shell, _: Arguments) -> Result<()> {
    for (window, tabs) in by_window(driver::tabs(shell).await?) {
        shell.print(format!("Window {window}"));
        for (tab, number) in tabs.iter().zip(1..) {
            let branch = if number == tabs.len() { "└─" } else { "├─" };
            let active = if tab.active { '*' } else { ' ' };
            shell.print(format!("{branch}{active}{}  {}{}", tab.id, described(tab), standing(shell, tab)));
        }
    }
    Ok(())
}

/// `ls` above the pages.
pub async fn list_browser(shell: &mut Shell, place: &Place, arguments: &Arguments) -> Result<()> {
    let mut tabs = driver::tabs(shell).await?;
    tabs.retain(|tab| !matches!(place, Place::Window(window) if *window != tab.window));
    let prefix = if shell.is_read_by_command { format!("{place}/") } else { String::new() };
    let directory = |name: &dyn Display, rest: String| {
        Row::listing(format!("{prefix}{name}/{rest}"), format!("{prefix}{name}"))
    };
    let (key, entries): (&str, Vec<(Row, Value)>) = match place {
        Place::Home => (
            "children",
            ["tabs", "windows"].map(|name| (directory(&name, String::new()), json!({"name": name}))).into(),
        ),
        Place::Windows => {
            let entry = |(id, tabs)| (directory(&id, String::new()), json!({"id": id, "tabs": tabs}));
            ("windows", by_window(tabs).into_iter().map(entry).collect())
        }
        _ => {
            let line = |tab: &LaneTab| {
                let Row { text, item } =
                    directory(&tab.id, format!(" (tab) {}{}", described(tab), standing(shell, tab)));
                Row { text: format!("[d] {text}"), item }
            };
            ("tabs", tabs.iter().map(|tab| (line(tab), json!(tab))).collect())
        }
    };
    let total = entries.len();
    let page = entries.into_iter().skip(arguments.count("offset").unwrap_or(0)).take(arguments.limit());
    let (lines, values): (Vec<Row>, Vec<Value>) = page.unzip();
    if arguments.has("count") {
        shell.print(total.to_string());
    } else if arguments.has("json") {
        shell.print(json!({ key: values }).to_string());
    } else {
        shell.print_rows(lines);
    }
    Ok(())
}

async fn change_directory(shell: &mut Shell, arguments: Arguments) -> Result<()> {
    let path = arguments.given("path");
    go_to(shell, &path).await?;
    shell.setback.is_astray &= !(path.starts_with('/') || setback::is_absolute(&path));
    Ok(())
}

async fn here(shell: &mut Shell, _: Arguments) -> Result<()> {
    let tab = if lanes::is_in_made_lane(shell) {
        lanes::tab_here(shell).await?
    } else {
        driver::active_tab(shell).await?
    };
    driver::adopt(shell, tab).await?;
    enter(shell, PagePath::root(tab), "%here%").await?;
    shell.setback.is_astray = false;
    Ok(())
}

async fn go_to(shell: &mut Shell, written: &str) -> Result<()> {
    match places::locate(shell, written).await? {
        Place::Page(path) => enter(shell, path, written).await,
        place => driver::move_to(shell, place),
    }
}

async fn enter(shell: &mut Shell, path: PagePath, written: &str) -> Result<()> {
    let is_new_tab = shell.tab().ok() != Some(path.tab) || written == "%here%";
    let settled = places::look_at(shell, &path, |files, at| {
        if !files.is_directory(at.node) && !files.has_children(at.node) {
            return Err(
                Code::TargetUnsuitable.error(format!("{written:.60}: not a directory. Use cat or text."))
            );
        }
        Ok(path.settled(files, at.node))
    });
    let settled = settled.await?;
    driver::move_to(shell, Place::Page(settled))?;
    if is_new_tab {
        shell.print(format!("✓ Entered tab {}", path.tab));
        print_page_heading(shell, path.tab).await?;
    }
    Ok(())
}

async fn print_directory(shell: &mut Shell, _: Arguments) -> Result<()> {
    places::check_cwd(shell).await?;
    shell.print(shell.state.cwd.to_string());
    Ok(())
}

async fn refresh(shell: &mut Shell, _: Arguments) -> Result<()> {
    let tab = shell.tab()?;
    driver::run_in(shell, tab, &Look { afresh: true }).await?;
    shell.print("✓ Refreshed");
    print_page_heading(shell, tab).await
}

async fn print_page_heading(shell: &mut Shell, tab: TabId) -> Result<()> {
    let root = PagePath::root(tab);
    let heading = places::look_at(shell, &root, |files, at| {
        let url = wire::redact::url(at.node.attribute("url").unwrap_or_default());
        let title = quote(&at.node.name, 2 * TITLE_CHARS);
        Ok(format!("Title: {title}\nURL: {}\nNodes: {}", clip(&url, 3 * URL_CHARS), files.tree.node_count()))
    });
    let heading = heading.await?;
    shell.print(heading);
    // The caller has now seen this document, so the next action tells only what it changed.
    if !shell.is_step() {
        shell.print_all(happening_lines(report::report_without_outline(&shell.exchange).happenings));
    }
    Ok(())
}
