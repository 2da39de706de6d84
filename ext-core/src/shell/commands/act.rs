//! The commands that act on elements.

use page::{Node, Role};
use serde_json::{Value, json};
use wire::requests::TabId;
use wire::step::{Point, Step};

use super::prelude::*;
use crate::shell::driver::step;
use crate::shell::places::{Aim, Place};

pub(super) const ELEMENT: Parameter = Parameter::required("name", Kind::Path, "The element.");
/// Enough screens to reach the end of any page.
const ALL_THE_WAY: f64 = 100_000.0;

pub(super) const fn action(name: &'static str, summary: &'static str, run: Handler) -> Command {
    Command::new(name, Tier::Write, summary, run)
}

pub const COMMANDS: &[Command] = &[
    action("click", "Click an element.", handler!(click)).takes(&[
        ELEMENT,
        Parameter::option("button", &["--button"], Kind::Text, "left, middle or right."),
        Parameter::switch("double", &["--double"], "Click twice."),
    ]),
    action("hover", "Move the pointer onto an element.", handler!(hover)).takes(&[ELEMENT]),
    action("focus", "Give an element the focus.", handler!(focus)).takes(&[ELEMENT]),
    action("select", "Choose in a list.", handler!(select))
        .takes(&[ELEMENT, Parameter::required("value", Kind::Phrase, "An option's value or label.")]),
    action("key", "Press a key at the focus.", handler!(key))
        .takes(&[
            Parameter::required("key", Kind::Text, "Such as Enter, ArrowDown, F5, a or Control+A."),
            Parameter::option("modifiers", &["--modifiers"], Kind::Text, "Any of ctrl,shift,alt,meta."),
            Parameter::switch(
                "activate",
                &["--activate"],
                "Bring the tab to the front first. Keys work without it.",
            ),
        ])
        .example("key Tab --modifiers shift"),
    action("scroll", "Scroll by screens, or to an element.", handler!(scroll))
        .takes(&[
            Parameter::optional("direction", Kind::Text, "down, up, left, right, top, bottom or a path."),
            Parameter::optional("amount", Kind::Number, "Screens.").or("1"),
            Parameter::option(
                "target",
                &["--in"],
                Kind::Path,
                "What to scroll in; by default the working directory.",
            ),
            Parameter::switch("window", &["--window"], "Scroll the page, wherever the working directory is."),
        ])
        .example("scroll down 2"),
    action("drag", "Drag one element onto another.", handler!(drag))
        .takes(&[ELEMENT, Parameter::required("to", Kind::Path, "Where to drop it.")]),
    action("upload", "Give files to a file input, its button or a drop zone.", handler!(upload)).takes(&[
        ELEMENT,
        Parameter::required("files", Kind::List, "Absolute paths, in quotes if they have spaces."),
    ]),
    action("dialog", "Answer an alert, confirm or prompt.", handler!(dialog)).takes(&[
        Parameter::required("answer", Kind::Text, "accept or dismiss."),
        Parameter::optional("text", Kind::Phrase, "For a prompt."),
    ]),
    action("screenshot", "Take a picture of the viewport or an element.", handler!(screenshot))
        .effect(Effect::Reads)
        .takes(&[
            Parameter::optional("name", Kind::Path, "The element."),
            Parameter::switch("full", &["--full"], "The whole page."),
        ]),
];

pub(super) fn on(aim: &Aim, action: &str) -> Step {
    Step { target: Some(aim.target()), ..step(action) }
}

async fn click(shell: &mut Shell<'_>, arguments: Arguments) -> Result<()> {
    let button = serde_json::from_value(json!(arguments.text("button").map(|button| button.to_lowercase())))
        .map_err(|_| Code::InvalidRequest.error("--button takes left, middle or right."))?;
    let aim = shell.aim(&arguments.given("name")).await?;
    let step = Step { button, ..on(&aim, if arguments.has("double") { "doubleClick" } else { "click" }) };
    shell.act(aim.tab, step, format!("Clicked {}", aim.path)).await
}

async fn hover(shell: &mut Shell<'_>, arguments: Arguments) -> Result<()> {
    let aim = shell.aim(&arguments.given("name")).await?;
    shell.act(aim.tab, on(&aim, "hover"), format!("Hovering over {}", aim.path)).await
}

async fn focus(shell: &mut Shell<'_>, arguments: Arguments) -> Result<()> {
    let aim = shell.aim(&arguments.given("name")).await?;
    shell.perform(aim.tab, on(&aim, "focus")).await?;
    shell.remark(format!("✓ Focused {}", aim.path));
    shell.print_changes(aim.tab, false);
    Ok(())
}

async fn select(shell: &mut Shell<'_>, arguments: Arguments) -> Result<()> {
    let is_list = |node: &Node| matches!(node.role, Role::Combobox | Role::Listbox);
    let aim = shell.aim_loosely(&arguments.given("name"), is_list).await?;
    shell.fields.note(aim.is_secret);
    let step = Step { value: arguments.text("value"), ..on(&aim, "select") };
    shell.act(aim.tab, step, format!("Selected in {}", aim.path)).await
}

async fn key(shell: &mut Shell<'_>, arguments: Arguments) -> Result<()> {
    let (tab, modifiers, key) = (shell.tab()?, arguments.given("modifiers"), arguments.given("key"));
    let modifiers = modifiers.split([',', '+', ' ']).filter(|modifier| !modifier.is_empty());
    let chord = modifiers.chain([key.as_str()]).collect::<Vec<_>>().join("+");
    if arguments.has("activate") {
        shell.perform(tab, step("show")).await?;
    }
    shell.act(tab, Step { key: Some(chord.clone()), ..step("press") }, format!("Pressed {chord}")).await
}

async fn scroll(shell: &mut Shell<'_>, arguments: Arguments) -> Result<()> {
    let (direction, amount) = (arguments.text("direction"), arguments.number("amount").unwrap_or_default());
    let screens = match direction.as_deref().map(str::to_lowercase).as_deref() {
        None if arguments.has("target") => None,
        None | Some("down") => Some((0.0, amount)),
        Some("up") => Some((0.0, -amount)),
        Some("right") => Some((amount, 0.0)),
        Some("left") => Some((-amount, 0.0)),
        Some("bottom") => Some((0.0, ALL_THE_WAY)),
        Some("top") => Some((0.0, -ALL_THE_WAY)),
        Some(_) => None,
    };
    shell.check_cwd().await?;
    let is_inside =
        matches!(&shell.state.cwd, Place::Page(cwd) if !cwd.is_root()) && !arguments.has("window");
    let path = direction
        .filter(|_| screens.is_none())
        .or(arguments.text("target"))
        .or(is_inside.then(|| ".".into()));
    let (tab, scrolling): (TabId, Step) = match path {
        Some(path) => shell.aim(&path).await.map(|aim| (aim.tab, on(&aim, "scroll")))?,
        None => (shell.tab()?, step("scroll")),
    };
    shell.mark(tab)?;
    let result =
        shell.perform(tab, Step { screens: screens.map(|(x, y)| Point { x, y }), ..scrolling }).await?;
    let axis = if screens.is_some_and(|(across, _)| across != 0.0) { "X" } else { "Y" };
    let pixels = |key: String| result.get(&key).and_then(Value::as_i64).unwrap_or_default();
    let (at, end) = (pixels(format!("scroll{axis}")), pixels(format!("maxScroll{axis}")));
    shell.remark(format!("✓ Position: {at}/{end}px ({}%)", (100 * at).checked_div(end).unwrap_or(100)));
    shell.print_changes(tab, false);
    Ok(())
}

async fn drag(shell: &mut Shell<'_>, arguments: Arguments) -> Result<()> {
    let (from, to) = (shell.aim(&arguments.given("name")).await?, shell.aim(&arguments.given("to")).await?);
    let step = Step { to: Some(to.target()), ..on(&from, "drag") };
    shell.act(from.tab, step, format!("Dragged {} to {}", from.path, to.path)).await
}

async fn upload(shell: &mut Shell<'_>, arguments: Arguments) -> Result<()> {
    let aim = shell.aim(&arguments.given("name")).await?;
    let step = Step { files: Some(arguments.list("files").to_vec()), ..on(&aim, "upload") };
    shell.act(aim.tab, step, format!("Gave the files to {}", aim.path)).await
}

async fn dialog(shell: &mut Shell<'_>, arguments: Arguments) -> Result<()> {
    let step =
        Step { value: arguments.text("answer"), prompt_text: arguments.text("text"), ..step("handleDialog") };
    shell.act(shell.tab()?, step, "Answered the dialog").await
}

async fn screenshot(shell: &mut Shell<'_>, arguments: Arguments) -> Result<()> {
    let (tab, taking) = match arguments.text("name") {
        Some(path) => shell.aim(&path).await.map(|aim| (aim.tab, on(&aim, "screenshot")))?,
        None => (shell.tab()?, step("screenshot")),
    };
    let result =
        Value::from(shell.perform(tab, Step { full_page: Some(arguments.has("full")), ..taking }).await?);
    let artifact = result["screenshot"]["uri"].as_str().unwrap_or_default();
    shell.print(format!("✓ Screenshot, {} by {} {artifact}", result["width"], result["height"]).trim_end());
    shell.print_changes(tab, false);
    Ok(())
}
