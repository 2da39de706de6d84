//! fill for checkboxes, switches and radio buttons.

use page::{NodeId, Role};
use wire::step::{Step, Target};
use wire::{Code, Result};

use super::pointer;
use crate::engine::Cx;
use crate::engine::widgets::field::{Field, unread};

/// From mixed, a click may lead to either state.
const MAX_CLICKS: usize = 2;

pub fn position(value: &str) -> Result<bool> {
    match value.trim().to_lowercase().as_str() {
        "true" | "on" | "yes" | "checked" | "1" => Ok(true),
        "false" | "off" | "no" | "unchecked" | "0" | "" => Ok(false),
        _ => Err(Code::InvalidRequest.error("A checkbox, switch or radio button takes true or false.")),
    }
}

pub async fn set(cx: &Cx, step: &Step, toggle: NodeId, given: &Target, is_on: bool) -> Result<()> {
    let tab = cx.chosen_tab()?;
    let (words, target) = (tab.words_for(toggle), tab.target_for(toggle, given));
    let field = Field::of(&tab, toggle).await?;
    let is_radio = field.input_type == "radio"
        || tab.read(|tree, _| tree.get(toggle).is_some_and(|it| it.role == Role::Radio));
    let mut state = field.value;
    if is_radio && !is_on && state == "true" {
        return Err(Code::TargetUnsuitable.error("A radio button is cleared by choosing another."));
    }
    for _ in 0..MAX_CLICKS {
        if state == is_on.to_string() {
            return Ok(());
        }
        let commits = tab.commits();
        Field::trace(&tab, field.node).await?;
        // It fails unless the state has changed.
        pointer::click_on(cx, step, &target, 1).await?;
        let is_superseded = tab.commits() != commits || tab.is_navigating() || tab.obstruction().is_some();
        let now = if is_superseded { None } else { Field::read(&tab, field.node).await? };
        state = match now {
            Some(now) if state == "mixed" || now.value == "mixed" => now.value,
            None if state == "mixed" => return Err(unread(&words)),
            _ => return Ok(()),
        };
    }
    match state == is_on.to_string() {
        true => Ok(()),
        false => Err(Code::ValueMismatch
            .error(format!("{words} is {state} after two clicks. See what the page says."))
            .uncertain()),
    }
}
