//! Finds the form field or the editor that an element stands for, and reads it.

use std::rc::Rc;

use chrome::cdp;
use chrome::probe::{self, Field, FieldKind, Function, objects};
use page::{Node, Role, States};
use tab::Tab;
use wire::{Code, Error, Locator, NodeId, Result};

use crate::call::gate::Call;
use crate::locate::choice::Want;
use crate::locate::element::{self, Located};
use crate::miss::{self, Attempt, Miss, Obstacle};

pub fn is_field(node: &Node) -> bool {
    use Role::*;
    node.states.contains(States::EDITABLE)
        || matches!(
            node.role,
            Textbox | Searchbox | Combobox | Listbox | SpinButton | Slider | Checkbox | Radio | Switch
        )
}

pub fn is_page(node: &Node) -> bool {
    (node.role == Role::Document || ["body", "html"].contains(&node.tag.as_str())) && !is_field(node)
}

/// An editor hides the text area that it was made from, which still has the id and the label.
pub async fn locate(call: &Call, target: &Locator) -> Attempt<(Rc<Tab>, Located, Field)> {
    let want = Want::suiting(is_field);
    let (hidden, (tab, located)) = match element::locate_to_act(call, target, want).await {
        Err(error) if error.is(Obstacle::Hidden) => {
            let found = element::locate_to_act(call, target, Want { may_be_hidden: true, ..want }).await;
            (Some(error.clone()), found.map_err(|_| error)?)
        }
        outcome => (None, outcome?),
    };
    let field = of(&tab, located.node).await?;
    match hidden {
        Some(error) if field.node == located.node || !field.is_editor() => Err(error),
        _ if field.is_editor()
            && !field.is_text_area()
            && located.point.is_none()
            && field.node != located.node =>
        {
            Ok((tab, Located { node: field.node, point: None }, field))
        }
        _ => Ok((tab, located, field)),
    }
}

/// The field that an element is, labels, is part of or alone contains. Failing that, of kind `None`.
pub async fn of(tab: &Tab, node: NodeId) -> Attempt<Field> {
    let own = ask(tab, probe::field_of(node)).await?.ok_or_else(|| miss::left_page(tab, node))?;
    let inner = tab.read(|tree| {
        let is_own = |it: &Node| is_field(it) && it.role != Role::Combobox;
        let wrapper =
            tree.get(own.node).filter(|it| own.kind == FieldKind::None && !is_own(it) && !is_page(it))?;
        let only = |suits: fn(&Node) -> bool| {
            let mut fields = tree.subtree(wrapper).skip(1).filter(|it| suits(it));
            fields.next().filter(|_| fields.next().is_none()).map(|field| field.id)
        };
        let others = || only(|it| it.role == Role::Combobox).or_else(|| only(is_field));
        only(|it| it.states.contains(States::EDITABLE)).or_else(|| others().filter(|_| !is_field(wrapper)))
    });
    let field = match inner.filter(|_| own.parts.is_empty()) {
        Some(inner) => ask(tab, probe::field_of(inner)).await?.unwrap_or(own),
        None => own,
    };
    Ok(with_model(tab, field).await?)
}

/// Follows a field that was rendered again during an edit. `None` if it has left the page.
/// The question goes out at once.
pub fn read(tab: &Tab, node: NodeId) -> impl Future<Output = Result<Option<Field>>> {
    ask(tab, probe::read_field(node))
}

/// As `read`, and has the probe note the field as it is, so that `read` can follow it from here on.
pub async fn trace(tab: &Tab, node: NodeId) -> Attempt<Field> {
    ask(tab, probe::trace_field(node)).await?.ok_or_else(|| miss::left_page(tab, node))
}

/// Ends only when the page begins to leave.
pub async fn at_parting(tab: &Tab, node: NodeId) -> Result<Option<Field>> {
    ask(tab, probe::field_at_parting(node)).await
}

/// Any element, with its text as its value.
pub async fn as_text(tab: &Tab, node: NodeId) -> Result<Option<Field>> {
    ask(tab, probe::read_as_text(node)).await
}

fn ask(tab: &Tab, function: Function<Option<Field>>) -> impl Future<Output = Result<Option<Field>>> {
    let (document, asked) = (function.document, tab.peek(function));
    async move { Ok(asked.await?.map(|field| field.placed_in(document))) }
}

/// A bundled editor is in no variable that a script can name, but Chromium can list the page's objects.
/// That takes a collection of garbage, and is needed once for each editor.
pub async fn with_model(tab: &Tab, field: Field) -> Result<Field> {
    if !field.has_hidden_model {
        return Ok(field);
    }
    let world = tab.world(field.node.document)?;
    let context = tab.state.borrow().frames.get(&world.frame).and_then(|it| it.unique_page_context.clone());
    let Some(context) = context else { return Ok(field) };
    let session = world.session.as_deref();
    let searching = async {
        let prototype =
            tab.send(session, objects::object(&context, "Object.prototype")).await?.unwrap_or_default();
        let found = tab.send(session, cdp::runtime::instances_of(&prototype, objects::GROUP)).await?;
        tab.send(session, objects::adopt_editors(&found)).await
    };
    let searched = searching.await;
    tab.release_objects(&world);
    searched?;
    Ok(read(tab, field.node).await?.unwrap_or(field))
}

pub fn refuse_if_readonly(tab: &Tab, field: &Field) -> Attempt<()> {
    let advice =
        if field.is_editor() { "Do first what unlocks it" } else { "Click it to see if it opens a picker" };
    match field.readonly {
        true => {
            Err(Obstacle::Disabled.miss(format!("{} is read-only. {advice}.", tab.words_for(field.node))))
        }
        false => Ok(()),
    }
}

pub fn not_a_field(tab: &Tab, node: NodeId) -> Miss {
    let error = Miss::failed(
        Code::TargetUnsuitable,
        format!("{} takes no text. Choose a field.", tab.words_for(node)),
    );
    let fields = tab.read(|tree| {
        let around = tree.get(node).into_iter().flat_map(|node| tree.ancestors(node)).take(3).last();
        around
            .into_iter()
            .flat_map(|it| tree.subtree(it))
            .filter(|it| is_field(it))
            .map(|it| it.id)
            .take(3)
            .collect::<Vec<_>>()
    });
    miss::with_candidates(tab, error, &fields)
}

pub fn mismatch(tab: &Tab, node: NodeId, held: &Field) -> Error {
    let (words, held) = (tab.words_for(node), held.quoted());
    Code::ValueMismatch.error(format!("{words} holds {held}: the page refused or changed what was entered."))
}

pub fn unread(words: &str) -> Error {
    let message = format!(
        "{words} left the page before it could be read back. Look at what the page made of the input."
    );
    Code::ValueMismatch.error(message).uncertain()
}

/// To be called before the text goes into a secret field.
pub fn remember_secret(call: &Call, text: &str) {
    call.engine.surroundings.vault.remember(call.browser(), text, &call.session.id, call.tab_id());
}
