//! submit: a value, and the key or the click that sends it.

use ops::acting::click::Click;
use ops::acting::fill::Fill;
use ops::acting::press::Press;
use wire::locator::Loosely;

use crate::shell::commands::prelude::*;
use crate::shell::places::Aim;

pub const COMMANDS: &[Command] = &[Command::of(Fill::SPEC, "submit", handler!(submit))
    .summary("Replace a field's value, then press Enter or click a button.")
    .takes(&[
        Parameter::required("input", Kind::Path, "The field, or part of its name."),
        Parameter::required("value", Kind::Phrase, "The new value."),
        Parameter::option("submit_button", &["--submit"], Kind::Path, "The button, or part of its name."),
    ])
    .teaches(&["--submit"])
    .example("submit search \"machine learning\"")];

async fn submit(shell: &mut Shell, arguments: Arguments) -> Result<()> {
    let Aim { tab, target, is_secret, path } =
        places::aim_loosely(shell, &arguments.given("input"), Loosely::Field).await?;
    shell.fields.note(is_secret);
    shell.view(tab)?.mark();
    shell.sequel = if arguments.has("submit_button") { Click::SPEC } else { Press::SPEC }.sequel;
    driver::run_in(
        shell,
        tab,
        &Fill { target: target.clone(), value: Some(arguments.given("value")), ..Fill::default() },
    )
    .await?;
    let sending = async {
        // The button may only appear once there is a value.
        let Some(button) = arguments.text("submit_button") else {
            return driver::run_in(shell, tab, &Press { target: Some(target), key: "Enter".into() }).await;
        };
        let button = places::aim_loosely(shell, &button, Loosely::Button).await?;
        driver::run_in(shell, button.tab, &Click { target: button.target, ..Click::default() }).await
    };
    if let Err(error) = sending.await {
        shell.print(format!("Filled {path}, and then:"));
        return Err(error);
    }
    reporting::report(shell, tab, format!("Submitted {path}"));
    Ok(())
}
