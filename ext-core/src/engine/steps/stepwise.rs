//! fill for fields that take no inserted text: codes in boxes, dates in sections, and drawn sliders.

use std::rc::Rc;

use super::field::{Field, Kind, essence, mismatch};
use super::keyboard::{Caret, TYPING, give_focus};
use crate::engine::attempt::Reach;
use crate::engine::input::Gesture;
use crate::engine::input::keys::{self, Chord};
use crate::engine::target::Located;
use crate::engine::{Cx, Tab};
use crate::page::NodeId;
use crate::protocol::{Code, Result};
use crate::view::text::quote;

const MAX_PRESSES: f64 = 500.0;
const MAX_ROUNDS: usize = 6;

/// Each part with its piece of the value, if the value is one for all of them.
pub fn split(field: &Field, value: &str) -> Option<Vec<(NodeId, String)>> {
    let words: Vec<String> = value
        .split(|it: char| !it.is_alphanumeric())
        .filter(|it| !it.is_empty())
        .map(str::to_owned)
        .collect();
    let letters: Vec<String> = words.concat().chars().map(String::from).collect();
    let has_boxes = !field.input_type.is_empty() || field.kind == Kind::None;
    let pieces = [Some(words), has_boxes.then_some(letters)].into_iter().flatten();
    let pieces = pieces.into_iter().find(|it| it.len() == field.parts.len() && it.len() > 1)?;
    Some(field.parts.iter().map(|local| NodeId { local: *local, ..field.node }).zip(pieces).collect())
}

pub async fn type_parts(cx: &Cx, tab: &Rc<Tab>, parts: &[(NodeId, String)]) -> Result<()> {
    let Some((first, _)) = parts.first() else { return Ok(()) };
    tab.aim(Located { node: *first, point: None }, Reach::TYPE).await?;
    if tab.has_state(*first, crate::page::States::SECRET) {
        cx.remember_secret(&String::from_iter(parts.iter().map(|(_, piece)| piece.as_str())));
    }
    cx.ask_about(tab, *first, tab.intent(*first).await?.as_ref(), TYPING).await?;
    let mark = cx.mark(tab, Some(first.document));
    for (node, piece) in parts {
        let part = Field::read(tab, *node).await?.ok_or_else(|| tab.left_page(*node))?;
        part.refuse_if_readonly(tab)?;
        let caret = if part.kind == Kind::Text { Caret::All } else { Caret::Kept };
        give_focus(cx, tab, Located { node: *node, point: None }, &part, caret).await?;
        cx.deliver(tab, *node, Gesture::Keys, piece.chars().flat_map(keys::typing).collect()).await?;
    }
    cx.settle(&mark).await?;
    for (node, piece) in parts.iter().filter(|_| !mark.is_superseded()) {
        let plain = |text: &str| essence(text).trim_start_matches('0').to_owned();
        // The page takes a whole code away once it has checked it.
        match Field::read(tab, *node).await? {
            Some(held) if plain(&held.value) != plain(piece) => {
                return Err(mismatch(tab, *node, Some(&held)));
            }
            _ => {}
        }
    }
    Ok(())
}

/// Moves a slider or a spin button by its arrow keys. The first press shows how far each one goes.
pub async fn slide(cx: &Cx, tab: &Rc<Tab>, located: Located, field: &Field, value: &str) -> Result<()> {
    let (node, number) =
        (field.node, |text: &str| text.trim().parse::<f64>().ok().filter(|it| it.is_finite()));
    let (wanted, mut now) = number(value).zip(number(&field.value)).ok_or_else(|| {
        let words = tab.words_for(node);
        Code::TargetUnsuitable.error(format!(
            "{words} cannot be set to {}. Give a number, or press its keys.",
            quote(value, 40)
        ))
    })?;
    give_focus(cx, tab, located, field, Caret::Kept).await?;
    let mut stride = f64::INFINITY;
    let mut held = Some(field.clone());
    let mut pairs = [["ArrowLeft", "ArrowRight"], ["ArrowDown", "ArrowUp"]].into_iter().peekable();
    for _ in 0..MAX_ROUNDS {
        let presses = if stride.is_finite() { ((wanted - now).abs() / stride).round() } else { 1.0 };
        let Some(pair) = pairs.peek().filter(|_| now != wanted && presses > 0.0) else { break };
        let key = Chord::parse(pair[usize::from(wanted > now)], false)?.events();
        let mark = cx.mark(tab, Some(node.document));
        for _ in 0..presses.min(MAX_PRESSES) as usize {
            cx.deliver(tab, node, Gesture::Keys, key.clone()).await?;
        }
        cx.settle(&mark).await?;
        held = Field::read(tab, node).await?;
        match held.as_ref().and_then(|it| number(&it.value)).filter(|next| *next != now) {
            Some(next) => (stride, now) = (stride.min((next - now).abs()), next),
            None if stride.is_finite() => break,
            None => drop(pairs.next()),
        }
    }
    if now == wanted { Ok(()) } else { Err(mismatch(tab, node, held.as_ref())) }
}
