//! The commands that open, leave and close pages.

use ops::navigation::navigate::Navigate;
use ops::tabs::close::Close;

use crate::shell::commands::prelude::*;
use crate::shell::place::Place;

const URL: &[Parameter] = &[Parameter::required("url", Kind::Text, "https is assumed.")];

pub const COMMANDS: &[Command] = &[
    Command::of(Navigate::SPEC, "open", handler!(open))
        .summary("Open a URL in a new background tab, and enter it.")
        .effect(Effect::Navigates)
        .takes(URL),
    Command::of(Navigate::SPEC, "navigate", handler!(navigate))
        .effect(Effect::Navigates)
        .takes(URL)
        .aliases(&["goto"]),
    Command::of(Close::SPEC, "close", handler!(close)).takes(&[Parameter::optional(
        "tabId",
        Kind::Text,
        "Its id; by default this tab.",
    )]),
];

async fn open(shell: &mut Shell, arguments: Arguments) -> Result<()> {
    let tab = driver::open_tab(shell, arguments.given("url")).await?;
    reporting::report(shell, tab, format!("Opened tab {tab}"));
    Ok(())
}

async fn navigate(shell: &mut Shell, arguments: Arguments) -> Result<()> {
    match shell.tab() {
        Ok(tab) => {
            driver::act(
                shell,
                tab,
                &Navigate { url: arguments.given("url"), ..Navigate::default() },
                "Navigated",
            )
            .await
        }
        Err(_) => open(shell, arguments).await,
    }
}

async fn close(shell: &mut Shell, arguments: Arguments) -> Result<()> {
    let tab = match arguments.text("tabId") {
        // Part of a title could close one of the person's tabs by mistake.
        Some(id) => (id.trim_end_matches('/').rsplit('/').next().and_then(|id| id.parse().ok()))
            .ok_or_else(|| Code::InvalidRequest.error(format!("{id:.40}: not a tab's id. Run tabs.")))?,
        None => shell.tab()?,
    };
    driver::adopt(shell, tab).await?;
    driver::run_in(shell, tab, &Close {}).await?;
    if shell.tab().ok() == Some(tab) {
        driver::move_to(shell, Place::Home)?;
    }
    shell.print(format!("✓ Closed tab {tab}"));
    Ok(())
}
