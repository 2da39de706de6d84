//! Checkboxes, switches and radio buttons.

use chrome::probe::FieldKind;
use page::Role;
use wire::choices::Clicking;
use wire::{Code, Locator, NodeId};

use crate::act::editing::field;
use crate::act::editing::wish::{self, Rest, Widget, Wish};
use crate::act::pointer;
use crate::call::gate::Call;
use crate::miss::{Attempt, Miss};

/// From mixed, a click may lead to either state.
const MAX_CLICKS: usize = 2;

pub(crate) const WIDGET: Widget = Widget { suits, begin: |wish| Box::pin(begin(wish)) };

async fn begin(wish: Wish<'_>) -> Attempt<Rest<'_>> {
    let is_shown = wish.tab.read(|tree| tree.get(wish.field.node).is_some());
    let toggle = if is_shown { wish.field.node } else { wish.located.node };
    Ok(wish::rest(set(wish.call, toggle, wish.target, position(wish.value)?)))
}

fn suits(wish: &Wish) -> bool {
    matches!(
        (wish.field.kind, wish.role),
        (FieldKind::Toggle, _) | (FieldKind::None, Role::Checkbox | Role::Switch | Role::Radio)
    )
}

fn position(value: &str) -> Attempt<bool> {
    match value.trim().to_lowercase().as_str() {
        "true" | "on" | "yes" | "checked" | "1" => Ok(true),
        "false" | "off" | "no" | "unchecked" | "0" | "" => Ok(false),
        _ => {
            Err(Miss::failed(Code::InvalidRequest, "A checkbox, switch or radio button takes true or false."))
        }
    }
}

pub async fn set(call: &Call, toggle: NodeId, given: &Locator, is_on: bool) -> Attempt<()> {
    let tab = call.chosen_tab()?;
    let (words, target) = (tab.words_for(toggle), tab.locator_of(toggle).unwrap_or_else(|| given.clone()));
    let field = field::of(&tab, toggle).await?;
    let is_radio = field.input_type == "radio"
        || tab.read(|tree| tree.get(toggle).is_some_and(|it| it.role == Role::Radio));
    let mut state = field.value;
    if is_radio && !is_on && state == "true" {
        return Err(Miss::failed(Code::TargetUnsuitable, "A radio button is cleared by choosing another."));
    }
    for _ in 0..MAX_CLICKS {
        if state == is_on.to_string() {
            return Ok(());
        }
        let commits = tab.commits();
        field::trace(&tab, field.node).await?;
        // It fails unless the state has changed.
        pointer::click(call, &target, &Clicking::PLAIN).await?;
        let is_superseded = tab.commits() != commits || tab.is_navigating() || tab.obstruction().is_some();
        let now = if is_superseded { None } else { field::read(&tab, field.node).await? };
        state = match now {
            Some(now) if state == "mixed" || now.value == "mixed" => now.value,
            None if state == "mixed" => return Err(field::unread(&words).into()),
            _ => return Ok(()),
        };
    }
    match state == is_on.to_string() {
        true => Ok(()),
        false => Err(Miss::failed(
            Code::ValueMismatch,
            format!("{words} is {state} after two clicks. See what the page says."),
        )
        .uncertain()),
    }
}
