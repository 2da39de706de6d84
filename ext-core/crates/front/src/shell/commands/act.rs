//! The commands that act on elements, and that say more than their operations' arguments do.

use ops::acting::click::Click;
use ops::acting::double_click::DoubleClick;
use ops::acting::press::Press;
use ops::acting::scroll::Scroll;
use ops::reading::screenshot::{Pictured, Screenshot};
use ops::tabs::show::Show;
use serde_json::json;
use wire::choices::Button;
use wire::{Locator, Point, TabId};

use crate::shell::commands::prelude::*;
use crate::shell::place::Place;
use crate::shell::places::Aim;

/// Enough screens to reach the end of any page.
const ALL_THE_WAY: f64 = 100_000.0;

pub const COMMANDS: &[Command] = &[
    Command::of(Click::SPEC, "click", handler!(click))
        .takes(&[
            Parameter::required("name", Kind::Path, "The element, by its path or its label."),
            Parameter::option("button", &["--button"], Kind::Text, "left, middle or right."),
            Parameter::option(
                "within",
                &["--within"],
                Kind::Text,
                "Words of the row, card or section that holds it.",
            ),
            Parameter::option("modifiers", &["--modifiers"], Kind::Text, "Any of ctrl,shift,alt,meta."),
            Parameter::switch("double", &["--double"], "Click twice."),
        ])
        .teaches(&["--within"])
        .example("click Delete --within \"Customer 17\""),
    Command::of(Press::SPEC, "key", handler!(key))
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
    Command::of(Scroll::SPEC, "scroll", handler!(scroll))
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
    Command::of(Screenshot::SPEC, "screenshot", handler!(screenshot)).takes(&[
        Parameter::optional("name", Kind::Path, "The element."),
        Parameter::switch("full", &["--full"], "The whole page."),
        Parameter::switch("labels", &["--labels"], "Draw each control's ref on the picture."),
    ]),
];

async fn click(shell: &mut Shell, arguments: Arguments) -> Result<()> {
    let button: Option<Button> =
        serde_json::from_value(json!(arguments.text("button").map(|button| button.to_lowercase())))
            .map_err(|_| Code::InvalidRequest.error("--button takes left, middle or right."))?;
    let (name, modifiers) = (arguments.given("name"), Vec::from_iter(arguments.text("modifiers")));
    let Aim { tab, target, path, .. } = match arguments.text("within") {
        None => places::aim(shell, &name).await?,
        within => Aim {
            tab: shell.tab()?,
            target: Locator { name: Some(name.clone()), within, ..Locator::default() },
            is_secret: false,
            path: name,
        },
    };
    let (button, done) = (button.unwrap_or_default(), format!("Clicked {path}"));
    match arguments.has("double") {
        true => driver::act(shell, tab, &DoubleClick { target, button, modifiers }, done).await,
        false => driver::act(shell, tab, &Click { target, button, modifiers }, done).await,
    }
}

async fn key(shell: &mut Shell, arguments: Arguments) -> Result<()> {
    let (tab, modifiers, key) = (shell.tab()?, arguments.given("modifiers"), arguments.given("key"));
    let modifiers = modifiers.split([',', '+', ' ']).filter(|modifier| !modifier.is_empty());
    let chord = modifiers.chain([key.as_str()]).collect::<Vec<_>>().join("+");
    if arguments.has("activate") {
        driver::run_in(shell, tab, &Show {}).await?;
    }
    driver::act(shell, tab, &Press { target: None, key: chord.clone() }, format!("Pressed {chord}")).await
}

async fn scroll(shell: &mut Shell, arguments: Arguments) -> Result<()> {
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
    places::check_cwd(shell).await?;
    let is_inside =
        matches!(&shell.state.cwd, Place::Page(cwd) if !cwd.is_root()) && !arguments.has("window");
    let path = direction
        .filter(|_| screens.is_none())
        .or(arguments.text("target"))
        .or(is_inside.then(|| ".".into()));
    let (tab, target) = target_or_page(shell, path).await?;
    shell.view(tab)?.mark();
    let scrolling = Scroll { target, screens: screens.map(|(x, y)| Point { x, y }), ..Scroll::default() };
    let now = driver::run_in(shell, tab, &scrolling).await?;
    let is_across = screens.is_some_and(|(across, _)| across != 0.0);
    let (at, end) =
        if is_across { now.scroll_x.zip(now.max_scroll_x) } else { now.scroll_y.zip(now.max_scroll_y) }
            .unwrap_or_default();
    shell.remark(format!("✓ Position: {at}/{end}px ({}%)", (100 * at).checked_div(end).unwrap_or(100)));
    reporting::print_changes(shell, tab, false);
    Ok(())
}

async fn screenshot(shell: &mut Shell, arguments: Arguments) -> Result<()> {
    let (tab, target) = target_or_page(shell, arguments.text("name")).await?;
    let taking = Screenshot {
        target,
        full_page: arguments.has("full"),
        labels: arguments.has("labels"),
        saving: shell.saving.take().unwrap_or_default(),
        ..Screenshot::default()
    };
    let Pictured { width, height, screenshot, path, .. } = driver::run_in(shell, tab, &taking).await?;
    if let Some(path) = path {
        shell.print(format!("✓ Wrote {path}"));
        return Ok(());
    }
    let artifact = screenshot.as_ref().and_then(|artifact| artifact["uri"].as_str()).unwrap_or_default();
    shell.print(format!("✓ Screenshot, {width} by {height} {artifact}").trim_end());
    reporting::print_changes(shell, tab, false);
    Ok(())
}

async fn target_or_page(shell: &mut Shell, path: Option<String>) -> Result<(TabId, Option<Locator>)> {
    match path {
        Some(path) => places::aim(shell, &path).await.map(|aim| (aim.tab, Some(aim.target))),
        None => Ok((shell.tab()?, None)),
    }
}
