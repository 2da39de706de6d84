//! The commands that enter text.

use page::{Node, Role, States};
use wire::step::Step;

use super::act::{ELEMENT, action, on};
use super::prelude::*;
use crate::engine::widgets::focus::{self, Sequel};
use crate::shell::driver::step;
use crate::shell::places::Aim;

const NEW_VALUE: Parameter = Parameter::required("value", Kind::Phrase, "The new value.");

pub const COMMANDS: &[Command] = &[
    action("type", "Type at the focus, with real keys.", handler!(type_text)).takes(&[Parameter::required(
        "text",
        Kind::Phrase,
        "What to add.",
    )]),
    action("fill", "Replace a field's value.", handler!(fill)).takes(&[
        ELEMENT,
        NEW_VALUE,
        Parameter::switch("markdown", &["--markdown"], "A rich editor gets the formats."),
    ]),
    action("submit", "Replace a field's value, then press Enter or click a button.", handler!(submit))
        .takes(&[
            Parameter::required("input", Kind::Path, "The field, or part of its name."),
            NEW_VALUE,
            Parameter::option("submit_button", &["--submit"], Kind::Path, "The button, or part of its name."),
        ])
        .teaches(&["--submit"])
        .example("submit search \"machine learning\""),
    action("replace_text", "Change one passage of an editor.", handler!(replace_text))
        .takes(&[ELEMENT, Parameter::required("find", Kind::Text, "The passage, as it stands."), NEW_VALUE])
        .example("replace_text body \"40 EUR\" \"55 EUR\""),
    action("select_text", "Select a passage, for a key or a toolbar.", handler!(select_text))
        .takes(&[ELEMENT, Parameter::required("find", Kind::Phrase, "The passage, as it stands.")]),
];

async fn type_text(shell: &mut Shell<'_>, arguments: Arguments) -> Result<()> {
    let tab = shell.tab()?;
    let is_secret = shell.reading(tab, async |tab| {
        let parked = focus::parked(tab);
        let gets_keys = |node: &Node| node.states.contains(States::FOCUSED) || Some(node.id) == parked;
        Ok(tab.read(|tree, _| tree.iter().any(|it| it.states.contains(States::SECRET) && gets_keys(it))))
    });
    let is_secret = is_secret.await?;
    shell.fields.note(is_secret);
    shell.act(tab, Step { value: arguments.text("text"), ..step("type") }, "Typed").await
}

/// Finds a field, and notes whether the line that fills it must be kept secret.
async fn field(shell: &mut Shell<'_>, path: &str) -> Result<Aim> {
    let takes_value = |node: &Node| node.states.contains(States::EDITABLE) || node.role == Role::SpinButton;
    let aim = shell.aim_loosely(path, takes_value).await?;
    shell.fields.note(aim.is_secret);
    Ok(aim)
}

async fn fill(shell: &mut Shell<'_>, arguments: Arguments) -> Result<()> {
    let aim = field(shell, &arguments.given("name")).await?;
    let markdown = arguments.has("markdown").then_some(true);
    let step = Step { value: arguments.text("value"), markdown, ..on(&aim, "fill") };
    shell.act(aim.tab, step, format!("Filled {}", aim.path)).await
}

async fn replace_text(shell: &mut Shell<'_>, arguments: Arguments) -> Result<()> {
    let aim = field(shell, &arguments.given("name")).await?;
    let step =
        Step { find: arguments.text("find"), value: arguments.text("value"), ..on(&aim, "replaceText") };
    shell.act(aim.tab, step, format!("Replaced the passage in {}", aim.path)).await
}

async fn select_text(shell: &mut Shell<'_>, arguments: Arguments) -> Result<()> {
    let aim = shell.aim(&arguments.given("name")).await?;
    let step = Step { find: arguments.text("find"), ..on(&aim, "selectText") };
    shell.act(aim.tab, step, format!("Selected the passage in {}", aim.path)).await
}

async fn submit(shell: &mut Shell<'_>, arguments: Arguments) -> Result<()> {
    let aim = field(shell, &arguments.given("input")).await?;
    shell.mark(aim.tab)?;
    if arguments.has("submit_button") { Sequel::Pointer } else { Sequel::Keys }.announce(shell.cx());
    shell.perform(aim.tab, Step { value: arguments.text("value"), ..on(&aim, "fill") }).await?;
    let sending = async {
        // The button may only appear once there is a value.
        let Some(button) = arguments.text("submit_button") else {
            return shell.perform(aim.tab, Step { key: Some("Enter".into()), ..on(&aim, "press") }).await;
        };
        let button = shell.aim_loosely(&button, |node| node.role == Role::Button).await?;
        shell.perform(button.tab, on(&button, "click")).await
    };
    if let Err(error) = sending.await {
        shell.print(format!("Filled {}, and then:", aim.path));
        return Err(error);
    }
    shell.report(aim.tab, format!("Submitted {}", aim.path));
    Ok(())
}
