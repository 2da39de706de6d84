//! focus and press: real keys, for whatever has the focus.

use page::{Node, Role};
use policy::Tier;
use policy::risk::{self, Risk};
use wire::Result;
use wire::step::{Arg, Step, Target};

use super::fill::locate_field;
use super::{Effect, Operation, needs_target, required, target};
use crate::engine::attempt::Act;
use crate::engine::input::keys::Chord;
use crate::engine::input::{Event, Gesture};
use crate::engine::reply::Output;
use crate::engine::tab::Look;
use crate::engine::target::Want;
use crate::engine::widgets::edit::Edit;
use crate::engine::widgets::field::{Field, Kind, is_page, not_a_field};
use crate::engine::widgets::focus::{self, Caret, TYPING, give_focus};
use crate::engine::{Concern, Cx, Tab};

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

async fn focus(cx: &Cx, step: &Step) -> Result<Output> {
    let attempt = async || {
        let (tab, located) = cx.locate_to_act(target(step)?, Want::suiting(Node::is_interactive)).await?;
        let mark = cx.mark(&tab, Some(located.node.document));
        give_focus(cx, &tab, located, &Field::of(&tab, located.node).await?, Caret::Kept).await.map(|_| mark)
    };
    cx.settle(&cx.patiently(step, attempt).await?).await.map(|()| Output::default())
}

/// Keys for a target or, with none, for what has the focus.
pub(super) struct Keys<'k> {
    pub target: Option<&'k Target>,
    pub act: Act,
    pub is_text: bool,
    /// Where they go in a target.
    pub caret: Caret,
    /// They may be none, for a field that takes its text in another way.
    pub events: &'k dyn Fn(&Tab, &Field) -> Result<Vec<Event>>,
}

pub(super) async fn send_keys<'c>(cx: &'c Cx, step: &Step, keys: Keys<'_>) -> Result<Edit<'c>> {
    let Keys { target, act, is_text, caret, events } = keys;
    let attempt = async || {
        let tab = cx.page(Look::Quick).await?;
        cx.refuse_if_moved_on(&tab)?;
        if let Some(target) = target {
            let (located, field) = match caret == Caret::End {
                true => locate_field(cx, target).await.map(|(_, located, field)| (located, field))?,
                false => {
                    let (_, located) = cx.locate_to_act(target, Want::suiting(Node::is_interactive)).await?;
                    (located, Field::of(&tab, located.node).await?)
                }
            };
            if !tab.read(|tree, _| tree.get(located.node).is_some_and(is_page)) {
                give_focus(cx, &tab, located, &field, caret).await?;
            }
        }
        let field = focus::resume(&tab).await?;
        let node = field.node;
        // A terminal or a game takes keys without being a field, but only a target can say so.
        let takes_keys = |node: &Node| target.is_some() && !matches!(node.role, Role::Button | Role::Link);
        if is_text
            && matches!(field.kind, Kind::None | Kind::Toggle)
            && field.parts.is_empty()
            && !tab.read(|tree, _| tree.get(node).is_some_and(takes_keys))
        {
            return Err(not_a_field(&tab, node));
        }
        if is_text {
            field.refuse_if_readonly(&tab)?;
        }
        cx.ask_about(&tab, node, tab.intent(node).await?.as_ref(), act).await?;
        let (mark, events) = (cx.mark(&tab, Some(node.document)), events(&tab, &field)?);
        if !events.is_empty() {
            focus::note_input(cx, &tab, &field);
            cx.deliver(&tab, node, Gesture::Keys, events).await?.require_seen(&tab, node)?;
        }
        Ok(Edit::in_focused(cx, mark, node, field))
    };
    cx.patiently(step, attempt).await
}

async fn press(cx: &Cx, step: &Step) -> Result<Output> {
    press_key(cx, step, required(step, &step.key, "key")?, step.target.as_ref())
        .await
        .map(|()| Output::default())
}

pub(super) async fn press_key(cx: &Cx, step: &Step, key: &str, target: Option<&Target>) -> Result<()> {
    press_at(cx, step, key, target, Caret::Kept).await
}

pub(super) async fn press_at(
    cx: &Cx,
    step: &Step,
    key: &str,
    target: Option<&Target>,
    caret: Caret,
) -> Result<()> {
    let chord = Chord::parse(key, false)?;
    let act = match chord.text() {
        _ if chord.is_enter() => Act { verb: "Enter in", risk: risk::of_enter },
        _ if chord.is_space() => {
            Act { verb: "Space on", risk: |it| risk::of_typing(it).or(risk::of_activation(it)) }
        }
        Some(_) => Act { verb: "a key in", ..TYPING },
        None => Act { verb: "a key in", risk: |_| None },
    };
    let events = &|tab: &Tab, _: &Field| Ok(Chord::parse(key, tab.is_mac())?.events());
    let edit = send_keys(cx, step, Keys { target, act, is_text: false, caret, events }).await?;
    if edit.before.secret && key.chars().count() == 1 {
        cx.remember_secret(&[&edit.before.value, key].concat());
    }
    cx.settle(&edit.mark).await
}
