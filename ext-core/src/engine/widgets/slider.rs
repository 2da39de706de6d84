//! A slider or a spin button that the page draws, and that only its arrow keys move.

use super::edit::{Edit, Outcome};
use super::field::Field;
use crate::engine::Tab;
use crate::notation::Wanted;
use crate::protocol::{Code, Result};
use crate::view::text::quote;

const MAX_PRESSES: f64 = 500.0;
const MAX_ROUNDS: usize = 6;

fn position(text: &str) -> Option<f64> {
    text.trim().parse().ok().filter(|it: &f64| it.is_finite())
}

pub fn wanted_position(tab: &Tab, field: &Field, value: &str) -> Result<f64> {
    let wanted = Wanted::new(value).number().and_then(|number| position(&number.to_string()));
    wanted.filter(|_| position(&field.value).is_some()).ok_or_else(|| {
        let (words, value) = (tab.words_for(field.node), quote(value, 40));
        Code::TargetUnsuitable
            .error(format!("{words} cannot be set to {value}. Give a number, or press its keys."))
    })
}

pub async fn fill(edit: &mut Edit<'_>, wanted: f64) -> Result<()> {
    slide(edit, wanted).await?;
    // Steps of a tenth do not add up exactly.
    let fits = |field: &Field| position(&field.value).is_some_and(|now| (now - wanted).abs() < 1e-9);
    let cause = match edit.conclude("", fits).await? {
        Outcome::Held => return Ok(()),
        Outcome::Lost => return Err(edit.lost()),
        Outcome::Refused => format!("came no nearer than {}", edit.now.quoted()),
        outcome => edit.cause(outcome),
    };
    let restoring = async {
        edit.refocus().await?;
        slide(edit, position(&edit.before.value).unwrap_or(wanted)).await?;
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
