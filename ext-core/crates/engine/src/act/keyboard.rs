//! Real keys, for an element or for whatever has the focus.

use chrome::input::Input;
use chrome::input::keys::Chord;
use chrome::probe::{self, Caret, Field, FieldKind, Gesture};
use page::{Node, Role};
use policy::risk::Risk;
use tab::Tab;
use tab::state::model::Depth;
use wire::Locator;

use crate::act::editing::edit::Edit;
use crate::act::editing::{field, focus};
use crate::act::{clipboard, delivery, settle, vetting};
use crate::call::gate::Call;
use crate::call::{attempt, custody};
use crate::locate::choice::Want;
use crate::locate::element;
use crate::locate::judging::Act;
use crate::miss::Attempt;
use crate::state::question::Concern;

pub async fn give_focus(call: &Call, target: &Locator) -> Attempt<()> {
    let attempt = async || {
        let (tab, located) =
            element::locate_to_act(call, target, Want::suiting(Node::is_interactive)).await?;
        let mark = settle::mark(call, &tab, Some(located.node.document));
        focus::give_focus(call, &tab, located, &field::of(&tab, located.node).await?, Caret::Kept)
            .await
            .map(|_| mark)
    };
    Ok(settle::settle(call, &attempt::retry(call, attempt).await?).await?)
}

/// Keys for a target or, with none, for what has the focus.
pub(crate) struct Keys<'k> {
    pub target: Option<&'k Locator>,
    pub act: Act<'k>,
    pub is_text: bool,
    /// Where they go in a target.
    pub caret: Caret,
    /// They may be none, for a field that takes its text in another way.
    pub events: &'k dyn Fn(&Tab, &Field) -> wire::Result<Vec<Input>>,
}

pub(crate) async fn send_keys<'c>(call: &'c Call, keys: Keys<'_>) -> Attempt<Edit<'c>> {
    let Keys { target, act, is_text, caret, events } = keys;
    let attempt = async || {
        let tab = call.page(Depth::Quick).await?;
        element::refuse_if_moved_on(call, &tab)?;
        if let Some(target) = target {
            let (located, field) = match caret == Caret::End {
                true => field::locate(call, target).await.map(|(_, located, field)| (located, field))?,
                false => {
                    let (_, located) =
                        element::locate_to_act(call, target, Want::suiting(Node::is_interactive)).await?;
                    (located, field::of(&tab, located.node).await?)
                }
            };
            if !tab.read(|tree| tree.get(located.node).is_some_and(field::is_page)) {
                focus::give_focus(call, &tab, located, &field, caret).await?;
            }
        }
        let field = focus::resume(&tab).await?;
        let node = field.node;
        // A terminal or a game takes keys without being a field, but only a target can say so.
        let takes_keys = |node: &Node| target.is_some() && !matches!(node.role, Role::Button | Role::Link);
        if is_text
            && matches!(field.kind, FieldKind::None | FieldKind::Toggle)
            && field.parts.is_empty()
            && !tab.read(|tree| tree.get(node).is_some_and(takes_keys))
        {
            return Err(field::not_a_field(&tab, node));
        }
        if is_text {
            field::refuse_if_readonly(&tab, &field)?;
        }
        vetting::vet_control(call, &tab, node, tab.peek(probe::intent(node)).await?.as_ref(), act, None)
            .await?;
        let (mark, events) = (settle::mark(call, &tab, Some(node.document)), events(&tab, &field)?);
        if field.secret {
            custody::admit_keys(&tab, node, &events).await?;
        }
        if !events.is_empty() {
            focus::note_input(call, &tab, &field);
            delivery::require_seen(
                &tab,
                node,
                delivery::deliver(call, &tab, node, Gesture::Keys, events).await?,
            )?;
        }
        Ok(Edit::in_focused(call, mark, node, field, call.sequel()))
    };
    attempt::retry(call, attempt).await
}

pub async fn press_key(call: &Call, key: &str, target: Option<&Locator>) -> Attempt<()> {
    press_at(call, key, target, Caret::Kept).await
}

pub async fn press_at(call: &Call, key: &str, target: Option<&Locator>, caret: Caret) -> Attempt<()> {
    let chord = Chord::parse(key, false)?;
    let pastes = chord.events().iter().any(Input::pastes);
    let act = match chord.text() {
        _ if chord.is_enter() => Act::Enter { is_chord: chord.is_shortcut() },
        _ if chord.is_space() => Act::Space,
        _ if chord.is_delete() => Act::DeleteKey,
        None if !chord.is_shortcut() && !pastes => Act::OtherKey,
        _ => Act::Typing,
    };
    if pastes {
        clipboard::allow_pasting(call, key).await?;
    }
    let events = &|tab: &Tab, _: &Field| Ok(Chord::parse(key, tab.is_mac())?.events());
    let edit = send_keys(call, Keys { target, act, is_text: false, caret, events }).await?;
    if edit.before.secret && key.chars().count() == 1 {
        field::remember_secret(call, &[&edit.before.value, key].concat());
    }
    Ok(settle::settle(call, &edit.mark).await?)
}

/// What about a key needs approval, wherever it goes. Fails for a key that there is not.
pub fn concern_of(key: &str) -> wire::Result<Option<Concern>> {
    let reason = format!("pressing {key} may activate any control");
    Ok(Chord::parse(key, false)?.may_be_access_key().then_some(Concern { risk: Risk::Unknown, reason }))
}
