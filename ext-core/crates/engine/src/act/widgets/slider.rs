//! A slider or a spin button that the page draws, and that only its arrow keys move.

use chrome::probe::{Field, FieldKind};
use page::Role;
use page::notation::Wanted;
use tab::Tab;
use wire::text::{quote, same_words};
use wire::{Code, Result};

use crate::act::editing::edit::{Edit, Outcome};
use crate::act::editing::wish::{self, Rest, Widget, Wish};
use crate::miss::Attempt;

const MAX_PRESSES: f64 = 500.0;
const MAX_ROUNDS: usize = 6;

pub(crate) const WIDGET: Widget = Widget { suits, begin: |wish| Box::pin(begin(wish)) };

async fn begin(wish: Wish<'_>) -> Attempt<Rest<'_>> {
    let has_stops = wish.role == Role::Slider && has_own_scale(&wish.field);
    let position = (!has_stops).then(|| wanted_position(&wish.tab, &wish.field, wish.value)).transpose()?;
    let mut edit = wish.edit().await?;
    Ok(wish::rest(async move {
        match position {
            Some(position) => fill(&mut edit, position).await,
            None => fill_by_text(&mut edit, wish.value).await,
        }
    }))
}

fn suits(Wish { field, role, .. }: &Wish) -> bool {
    (*role == Role::Slider && has_own_scale(field))
        || (field.kind == FieldKind::None && matches!(role, Role::Slider | Role::SpinButton))
}

fn position(text: &str) -> Option<f64> {
    text.trim().parse().ok().filter(|it: &f64| it.is_finite())
}

fn number_in(text: &str) -> Option<f64> {
    let mut numbers =
        text.split_whitespace().filter_map(|word| Wanted::new(word).number().map(ToString::to_string));
    numbers.next().filter(|_| numbers.next().is_none()).and_then(|it| position(&it))
}

/// Its positions are only the numbers of what it shows, as 2 may be of "5 seats".
fn has_own_scale(field: &Field) -> bool {
    let is_slider = field.kind == FieldKind::None || field.input_type == "range";
    let text = field.value_text.as_deref().filter(|it| is_slider && !it.trim().is_empty());
    text.is_some_and(|text| number_in(text) != position(&field.value))
}

fn wanted_position(tab: &Tab, field: &Field, value: &str) -> Result<f64> {
    number_in(value).filter(|_| position(&field.value).is_some()).ok_or_else(|| {
        let (words, value) = (tab.words_for(field.node), quote(value, 40));
        Code::TargetUnsuitable
            .error(format!("{words} cannot be set to {value}. Give a number, or press its keys."))
    })
}

/// Goes from stop to stop until it shows the value.
async fn fill_by_text(edit: &mut Edit<'_>, value: &str) -> Result<()> {
    let (wanted, is_bare) = (number_in(value), Wanted::new(value).number().is_some());
    let shown = |field: &Field| field.value_text.clone().unwrap_or_default();
    let fits =
        |field: &Field| same_words(&shown(field), value) || (is_bare && number_in(&shown(field)) == wanted);
    let is_above = |field: &Field| number_in(&shown(field)).zip(wanted).map(|(now, wanted)| now > wanted);
    let mut keys = ["ArrowRight", "ArrowLeft"];
    keys.rotate_left(usize::from(is_above(&edit.now) == Some(true)));
    for key in keys {
        let side = is_above(&edit.now);
        for _ in 0..MAX_PRESSES as usize {
            let last = edit.now.value.clone();
            if fits(&edit.now) || is_above(&edit.now) != side {
                break;
            }
            edit.press(key).await?;
            edit.rest().await?;
            let is_there = edit.now.value != last || edit.settle_and_look().await?;
            if !is_there || edit.now.value == last {
                break;
            }
        }
    }
    conclude(edit, fits).await
}

async fn fill(edit: &mut Edit<'_>, wanted: f64) -> Result<()> {
    slide(edit, wanted).await?;
    // Steps of a tenth do not add up exactly.
    let is_there = |shown: Option<f64>| shown.is_some_and(|now| (now - wanted).abs() < 1e-9);
    if is_there(position(&edit.now.value)) && has_own_scale(&edit.now) {
        return fill_by_text(edit, &wanted.to_string()).await;
    }
    conclude(edit, |field| is_there(position(&field.value))).await
}

async fn conclude(edit: &mut Edit<'_>, fits: impl Fn(&Field) -> bool) -> Result<()> {
    let cause = match edit.conclude("", fits).await? {
        Outcome::Held => return Ok(()),
        Outcome::Lost => return Err(edit.lost()),
        Outcome::Refused => format!(
            "came no nearer than {}",
            quote(edit.now.value_text.as_ref().unwrap_or(&edit.now.value), 60)
        ),
        outcome => edit.cause(outcome),
    };
    let restoring = async {
        edit.refocus().await?;
        slide(edit, position(&edit.before.value).unwrap_or_default()).await?;
        edit.is_restored().await
    };
    let restoring = restoring.await;
    Err(edit.failure(&cause, restoring))
}

/// The first press shows how far each one goes.
async fn slide(edit: &mut Edit<'_>, wanted: f64) -> Result<()> {
    let mut stride = f64::INFINITY;
    let mut pairs = [["ArrowLeft", "ArrowRight"], ["ArrowDown", "ArrowUp"]].into_iter().peekable();
    for _ in 0..MAX_ROUNDS {
        let Some(now) = position(&edit.now.value) else { break };
        let presses = if stride.is_finite() { ((wanted - now).abs() / stride).round() } else { 1.0 };
        let Some(pair) = pairs.peek().filter(|_| now != wanted && presses > 0.0) else { break };
        for _ in 0..presses.min(MAX_PRESSES) as usize {
            edit.press(pair[usize::from(wanted > now)]).await?;
        }
        if !edit.settle_and_look().await? {
            break;
        }
        match position(&edit.now.value).filter(|next| *next != now) {
            Some(next) => stride = stride.min((next - now).abs()),
            None if stride.is_finite() => break,
            None => drop(pairs.next()),
        }
    }
    Ok(())
}
