//! Chooses in a native list by script, and in any other as a person would.

use std::rc::Rc;

use chrome::probe::{self, Field, FieldKind, ListParts};
use page::{Node, Role};
use tab::Tab;
use wire::text::{one_line, quote};
use wire::{Locator, NodeId};

use crate::act::editing::field;
use crate::act::editing::wish::Filled;
use crate::act::lists::{choices, drawn, native, options};
use crate::act::pointer;
use crate::call::attempt;
use crate::call::gate::Call;
use crate::locate::choice::{self, Want};
use crate::locate::element;
use crate::miss::{Attempt, Obstacle};

enum Remainder {
    Nothing,
    Radio(NodeId),
    Drawn(Rc<Tab>, Box<Field>, ListParts),
}

pub(crate) async fn choose(call: &Call, target: &Locator, wanted: &str) -> Attempt<Filled> {
    let attempt = async || {
        let (tab, located) = match element::locate_to_act(call, target, Want::suiting(field::is_field)).await
        {
            Err(error) if error.is(Obstacle::Ambiguous) => {
                return radio_of(&*call.chosen_tab()?, target, wanted)
                    .await?
                    .map(Remainder::Radio)
                    .ok_or(error);
            }
            outcome => outcome?,
        };
        let mut field = field::of(&tab, located.node).await?;
        let mut parts = tab.peek(probe::list_parts(field.node)).await?;
        if let Some(local) = parts.stand_in {
            field = field::of(&tab, NodeId { local, ..field.node }).await?;
            parts = tab.peek(probe::list_parts(field.node)).await?;
        }
        match field.kind {
            FieldKind::Select => {
                native::choose(call, &tab, &field, wanted).await.map(|()| Remainder::Nothing)
            }
            _ => Ok(Remainder::Drawn(tab, Box::new(field), parts)),
        }
    };
    match attempt::retry(call, attempt).await? {
        Remainder::Drawn(_, field, _) if field.suggests => {
            return Ok(Filled::NeedsText { lacks_option: false });
        }
        Remainder::Drawn(tab, field, parts) => {
            Box::pin(drawn::choose(call, tab, *field, parts, wanted)).await?
        }
        Remainder::Radio(radio) => pointer::click_node(call, &*call.chosen_tab()?, radio, target).await?,
        Remainder::Nothing => {}
    }
    Ok(Filled::Done)
}

/// Of a selector that matches a group of radio buttons, the one that is meant.
pub async fn radio_of(tab: &Tab, target: &Locator, wanted: &str) -> Attempt<Option<NodeId>> {
    let Some(selector) = target.selector.as_deref().filter(|it| !it.trim().is_empty()) else {
        return Ok(None);
    };
    let radios = choice::by_selector(tab, selector, Some("radio"), false).await?;
    let labelled =
        tab.read(|tree| radios.iter().filter_map(|id| Some((*id, one_line(&tree.get(*id)?.name)))).collect());
    let offers = options::with_facts(tab, labelled).await?;
    Ok(choices::choosable(&format!("The group {}", quote(selector, 80)), &offers, wanted)?.map(|it| it.node))
}

/// The field of a list that takes its text only as a filter.
pub fn is_filter(tab: &Tab, field: NodeId) -> bool {
    let is_select = |it: &Node| it.attribute("class").is_some_and(|it| it.to_lowercase().contains("select"));
    tab.read(|tree| {
        let field = tree.get(field).filter(|it| it.role == Role::Combobox);
        field.is_some_and(|it| std::iter::once(it).chain(tree.ancestors(it).take(5)).any(is_select))
    })
}
