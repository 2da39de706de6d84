//! The commands that open, leave and close pages.

use wire::step::Step;

use super::prelude::*;
use crate::shell::driver::step;

const URL: &[Parameter] = &[Parameter::required("url", Kind::Text, "https is assumed.")];

const fn navigation(name: &'static str, summary: &'static str, run: Handler) -> Command {
    Command::new(name, Tier::Write, summary, run).effect(Effect::Navigates)
}

pub const COMMANDS: &[Command] = &[
    navigation("open", "Open a URL in a new background tab, and enter it.", handler!(open)).takes(URL),
    navigation("navigate", "Load a URL in this tab.", handler!(navigate)).takes(URL).aliases(&["goto"]),
    navigation("back", "Go back in the tab's history.", handler!(back)),
    navigation("forward", "Go forward in the tab's history.", handler!(forward)),
    Command::new("reload", Tier::Write, "Load the page again.", handler!(reload)),
    Command::new("close", Tier::Write, "Close a tab.", handler!(close)).takes(&[Parameter::optional(
        "tabId",
        Kind::Text,
        "Its id; by default this tab.",
    )]),
];

fn going_to(arguments: &Arguments) -> Step {
    Step { url: arguments.text("url"), ..step("navigate") }
}

async fn open(shell: &mut Shell<'_>, arguments: Arguments) -> Result<()> {
    let tab = shell.open_tab(going_to(&arguments)).await?;
    shell.report(tab, format!("Opened tab {tab}"));
    Ok(())
}

async fn navigate(shell: &mut Shell<'_>, arguments: Arguments) -> Result<()> {
    match shell.tab() {
        Ok(tab) => shell.act(tab, going_to(&arguments), "Navigated").await,
        Err(_) => open(shell, arguments).await,
    }
}

async fn back(shell: &mut Shell<'_>, _: Arguments) -> Result<()> {
    shell.act(shell.tab()?, step("back"), "Went back").await
}

async fn forward(shell: &mut Shell<'_>, _: Arguments) -> Result<()> {
    shell.act(shell.tab()?, step("forward"), "Went forward").await
}

async fn reload(shell: &mut Shell<'_>, _: Arguments) -> Result<()> {
    shell.act(shell.tab()?, step("reload"), "Reloaded").await
}

async fn close(shell: &mut Shell<'_>, arguments: Arguments) -> Result<()> {
    let tab = match arguments.text("tabId") {
        // Part of a title could close one of the person's tabs by mistake.
        Some(id) => (id.trim_end_matches('/').rsplit('/').next().and_then(|id| id.parse().ok()))
            .ok_or_else(|| Code::InvalidRequest.error(format!("{id:.40}: not a tab's id. Run tabs.")))?,
        None => shell.tab()?,
    };
    shell.adopt(tab).await?;
    shell.perform(tab, step("close")).await?;
    if shell.tab().ok() == Some(tab) {
        shell.move_to(crate::shell::places::Place::Home)?;
    }
    shell.print(format!("✓ Closed tab {tab}"));
    Ok(())
}
