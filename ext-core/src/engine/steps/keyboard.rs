//! focus, press and type: real keys, for whatever has the focus.

use std::rc::Rc;

use serde::{Deserialize, Serialize};
use serde_json::json;

use super::field::{Field, Kind, is_field, is_page, mismatch};
use super::fill::not_a_field;
use super::{Effect, Operation, needs_target, required, target, value};
use crate::engine::attempt::{Act, Reach};
use crate::engine::input::keys::{self, Chord};
use crate::engine::input::{Event, Gesture};
use crate::engine::reply::Output;
use crate::engine::settle::Mark;
use crate::engine::tab::Look;
use crate::engine::target::{Located, Want};
use crate::engine::{Concern, Cx, Tab};
use crate::page::{Node, Role, States};
use crate::policy::Tier;
use crate::policy::risk::{self, Risk};
use crate::protocol::step::{Arg, Step, Target};
use crate::protocol::{Code, Result};

/// Each costs a round trip, and the step has a deadline.
const MAX_TYPED_CHARS: usize = 2000;

pub const FOCUS: Operation = Operation {
    name: "focus",
    takes: &[Arg::Target],
    help: "",
    tier: Tier::Write,
    effect: Effect::Stays,
    prepare: needs_target,
    run: |cx, step| Box::pin(focus(cx, step)),
};

pub const PRESS: Operation = Operation {
    name: "press",
    takes: &[Arg::Target, Arg::Key],
    help: "key",
    effect: Effect::MayNavigate,
    prepare: |step| {
        let key = required(step, &step.key, "key")?;
        let chord = Chord::parse(key, false)?;
        let concern = |risk, effect| Concern { risk, reason: format!("pressing {key} {effect}") };
        let by_access_key = || concern(Risk::ConsequentialControl, "may activate any control");
        Ok((chord.uses_clipboard().then(|| concern(Risk::Clipboard, "uses the clipboard")))
            .or(chord.may_be_access_key().then(by_access_key)))
    },
    run: |cx, step| Box::pin(press(cx, step)),
    ..FOCUS
};

pub const TYPE: Operation =
    Operation {
        name: "type",
        takes: &[Arg::Target, Arg::Value],
        help: "value; appends, with real keys",
        prepare: |step| match value(step)?.chars().count() {
            ..=MAX_TYPED_CHARS => Ok(None),
            _ => Err(Code::LimitExceeded
                .error(format!("type takes at most {MAX_TYPED_CHARS} characters. Use fill."))),
        },
        run: |cx, step| Box::pin(type_text(cx, step)),
        ..FOCUS
    };

pub(super) const TYPING: Act = Act { verb: "typing in", risk: risk::of_typing };

async fn focus(cx: &Cx, step: &Step) -> Result<Output> {
    let attempt = async || {
        let (tab, located) = cx.locate_to_act(target(step)?, Want::suiting(Node::is_interactive)).await?;
        let mark = cx.mark(&tab, Some(located.node.document));
        give_focus(cx, &tab, located, &Field::of(&tab, located.node).await?, Caret::Kept).await.map(|()| mark)
    };
    cx.settle(&cx.patiently(step, attempt).await?).await.map(|()| Output::default())
}

#[derive(Clone, Copy, PartialEq, Serialize)]
#[serde(rename_all = "lowercase")]
pub(super) enum Caret {
    Kept,
    All,
    End,
}

#[derive(Deserialize)]
#[serde(rename_all = "lowercase")]
enum Focus {
    Kept,
    /// Its caret was sent to the end.
    Moved,
    Refused,
    Detached,
}

/// `field` is what the element is, labels or holds.
pub(super) async fn give_focus(
    cx: &Cx,
    tab: &Rc<Tab>,
    located: Located,
    field: &Field,
    caret: Caret,
) -> Result<()> {
    let node = field.node;
    // A script could focus what a person could not reach.
    tab.aim(located, Reach::TYPE).await?;
    match tab.probe(node.document, "focusOn", json!([node.local, caret])).await? {
        // An editor may not have drawn its last line.
        Focus::Moved if field.kind == Kind::Rich && field.parts.is_empty() => {
            let key = if tab.is_mac() { "Meta+ArrowDown" } else { "Control+End" };
            cx.deliver(tab, node, Gesture::Keys, Chord::parse(key, tab.is_mac())?.events()).await.map(drop)
        }
        Focus::Kept | Focus::Moved => Ok(()),
        Focus::Detached => Err(tab.left_page(node)),
        Focus::Refused => {
            cx.page(Look::Quick).await?;
            let (words, other) = (tab.words_for(node), tab.focused().await?);
            Err(Code::TargetUnsuitable.error(match tab.has_state(other, States::EDITABLE) {
                true => format!(
                    "{words} does not keep the focus, which is in {}. Use that, or click first.",
                    tab.words_for(other)
                ),
                false => format!("{words} does not take the focus. Click it."),
            }))
        }
    }
}

/// Keys for a target or, with none, for what has the focus.
struct Keys<'k> {
    target: Option<&'k Target>,
    act: Act,
    is_text: bool,
    events: &'k dyn Fn(&Tab) -> Result<Vec<Event>>,
}

/// Returns the field as it was before.
async fn send_keys(
    cx: &Cx,
    step: &Step,
    Keys { target, act, is_text, events }: Keys<'_>,
) -> Result<(Mark, Field)> {
    let attempt = async || {
        let tab = cx.page(Look::Quick).await?;
        cx.refuse_if_moved_on(&tab)?;
        if let Some(target) = target {
            let want = Want::suiting(if is_text { is_field } else { Node::is_interactive });
            let (_, located) = cx.locate_to_act(target, want).await?;
            if !tab.read(|tree, _| tree.get(located.node).is_some_and(is_page)) {
                let caret = if is_text { Caret::End } else { Caret::Kept };
                give_focus(cx, &tab, located, &Field::of(&tab, located.node).await?, caret).await?;
            }
        }
        let node = tab.focused().await?;
        let (field, intent) = futures::try_join!(Field::read(&tab, node), tab.intent(node))?;
        let field = field.ok_or_else(|| tab.left_page(node))?;
        // A terminal or a game takes keys without being a field, but only a target can say so.
        let takes_keys = |node: &Node| target.is_some() && !matches!(node.role, Role::Button | Role::Link);
        if is_text
            && matches!(field.kind, Kind::None | Kind::Toggle)
            && !tab.read(|tree, _| tree.get(node).is_some_and(takes_keys))
        {
            return Err(not_a_field(&tab, node));
        }
        if is_text {
            field.refuse_if_readonly(&tab)?;
        }
        cx.ask_about(&tab, node, intent.as_ref(), act).await?;
        let mark = cx.mark(&tab, Some(node.document));
        cx.deliver(&tab, node, Gesture::Keys, events(&tab)?).await?.require_seen(&tab, node)?;
        Ok((mark, field))
    };
    cx.patiently(step, attempt).await
}

async fn press(cx: &Cx, step: &Step) -> Result<Output> {
    press_key(cx, step, required(step, &step.key, "key")?, step.target.as_ref())
        .await
        .map(|()| Output::default())
}

pub(super) async fn press_key(cx: &Cx, step: &Step, key: &str, target: Option<&Target>) -> Result<()> {
    let chord = Chord::parse(key, false)?;
    let act = match chord.text() {
        _ if chord.is_enter() => Act { verb: "Enter in", risk: risk::of_enter },
        _ if chord.is_space() => {
            Act { verb: "Space on", risk: |it| risk::of_typing(it).or(risk::of_activation(it)) }
        }
        Some(_) => Act { verb: "a key in", ..TYPING },
        None => Act { verb: "a key in", risk: |_| None },
    };
    let events = &|tab: &Tab| Ok(Chord::parse(key, tab.is_mac())?.events());
    let (mark, before) = send_keys(cx, step, Keys { target, act, is_text: false, events }).await?;
    if before.secret && key.chars().count() == 1 {
        cx.remember_secret(&[&before.value, key].concat());
    }
    cx.settle(&mark).await
}

/// A line break or a tab is a key of its own, as it may send a form or move the focus to a button.
async fn type_text(cx: &Cx, step: &Step) -> Result<Output> {
    let text = value(step)?.replace("\r\n", "\n").replace('\r', "\n");
    let mut target = step.target.as_ref();
    for piece in text.split_inclusive(['\n', '\t']) {
        let run = piece.trim_end_matches(['\n', '\t']);
        if !run.is_empty() {
            type_run(cx, step, run, target.take()).await?;
        }
        if let Some(key) = piece.strip_prefix(run).filter(|key| !key.is_empty()) {
            press_key(cx, step, key, target.take()).await?;
        }
    }
    if text.ends_with('\n') {
        cx.progress.steady.take();
    }
    Ok(Output::default())
}

async fn type_run(cx: &Cx, step: &Step, text: &str, target: Option<&Target>) -> Result<()> {
    let mut letters = text.chars();
    let first = letters.next().map(keys::typing).unwrap_or_default();
    let (mark, before) =
        send_keys(cx, step, Keys { target, act: TYPING, is_text: true, events: &|_| Ok(first.clone()) })
            .await?;
    let (tab, node) = (&mark.tab, before.node);
    if before.secret {
        cx.remember_secret(text);
        cx.remember_secret(&[&before.value, text].concat());
    }
    for letter in letters {
        cx.refuse_if_moved_on(tab)?;
        // Where the page has moved the focus to a button, a space would press it.
        if letter == ' ' && tab.focused().await? != node {
            press_key(cx, step, " ", None).await?;
        } else {
            cx.send_input(tab, keys::typing(letter)).await?;
        }
    }
    cx.settle(&mark).await?;
    if mark.is_superseded() || before.kind == Kind::None {
        return Ok(());
    }
    let focused = tab.focused().await?;
    let after = match Field::read(tab, node).await? {
        // A framework may have replaced the field, and kept the focus in it.
        None => Field::read(tab, focused).await?.filter(|it| it.kind == before.kind),
        after => after,
    };
    match after {
        // With no target, the text may have replaced a selection that said the same.
        Some(after) if after.gained(&before, text) || (target.is_none() && after.holds(text)) => Ok(()),
        None if !before.parts.is_empty() => Ok(()),
        after => {
            let mut error = mismatch(tab, node, after.as_ref()).uncertain();
            if focused != node {
                error.message += &format!(" The focus moved to {} meanwhile.", tab.words_for(focused));
            }
            Err(error)
        }
    }
}
