//! Fields made of several: the boxes of a code, and the sections of a date or a time.

use chrome::input::keys;
use chrome::probe::{self, Caret, Field, FieldKind, Part, Unit};
use page::notation::moment;
use page::notation::pattern::Pattern;
use tab::{Tab, parking};
use wire::text::quote;
use wire::{Code, NodeId, Result};

use crate::act::editing::edit::Edit;
use crate::act::editing::wish::{self, Rest, Widget, Wish};
use crate::act::editing::{field, focus};
use crate::locate::element::Located;
use crate::miss::{self, Attempt};

pub(crate) const WIDGET: Widget = Widget {
    suits: |wish| !matches!(pieces_of(&wish.tab, &wish.field, wish.value, false), Ok(None)),
    begin: |wish| Box::pin(begin(wish)),
};

async fn begin(wish: Wish<'_>) -> Attempt<Rest<'_>> {
    let Wish { call, tab, field, value, entry, .. } = wish;
    let pieces =
        pieces_of(&tab, &field, value, false)?.ok_or_else(|| field::not_a_field(&tab, field.node))?;
    let first = pieces.0.first().and_then(|(at, _)| field.parts.get(*at));
    let node = first.map_or(field.node, |part| NodeId { local: part.local, ..field.node });
    let part = field::read(&tab, node).await?.ok_or_else(|| miss::left_page(&tab, node))?;
    let text: String = pieces.0.iter().map(|(_, piece)| piece.as_str()).collect();
    let mut edit = Edit::begin(call, &tab, Located { node, point: None }, &part, &text, entry.sequel).await?;
    Ok(wish::rest(async move { fill(&mut edit, &pieces).await }))
}

/// Parts by their positions, each with its piece of a value.
pub struct Pieces(Vec<(usize, String)>);

/// `None` if the value is not one for the field's parts. With `from_own`, a code starts in the box that is meant.
pub fn pieces_of(tab: &Tab, field: &Field, value: &str, from_own: bool) -> Result<Option<Pieces>> {
    let parts = &field.parts;
    let own = parts.iter().position(|part| part.local == field.node.local);
    let refusal = |cause: String| {
        let value = if field.secret { "that value".to_owned() } else { quote(value, 40) };
        Code::ValueMismatch.error(format!("{} cannot hold {value}: {cause}.", tab.words_for(field.node)))
    };
    let words: Vec<&str> =
        value.split(|it: char| !it.is_alphanumeric()).filter(|it| !it.is_empty()).collect();
    if parts.is_empty() {
        return Ok(None);
    }
    if parts.iter().all(|part| part.is_box) {
        let letters: Vec<String> = words.concat().chars().map(String::from).collect();
        let first = own.filter(|own| from_own && own + letters.len() <= parts.len());
        return match (letters.len(), first) {
            (0, _) if own.is_none() => {
                Ok(Some(Pieces((0..parts.len()).rev().map(|at| (at, String::new())).collect())))
            }
            (0 | 1, _) if own.is_some() => Ok(None),
            (_, Some(first)) => Ok(Some(Pieces((first..).zip(letters).collect()))),
            (count, _) if count == parts.len() => Ok(Some(Pieces((0..).zip(letters).collect()))),
            (count, _) => {
                Err(refusal(format!("it has {} boxes, and the value has {count} characters", parts.len())))
            }
        };
    }
    let readings = moment::readings(value, &[]);
    if let Some(pattern) = pattern_of(parts).filter(|_| !readings.is_empty()) {
        let chosen =
            moment::choose(&readings, value, pattern.order()).map_err(|it| refusal(it.to_string()))?;
        let written = chosen.and_then(|it| pattern.write(it)).unwrap_or_default();
        let pieces: Vec<String> = written.split([' ', ':']).map(str::to_owned).collect();
        return match pieces.len() == parts.len() {
            true => Ok(Some(Pieces((0..).zip(pieces).collect()))),
            false => Err(refusal("it has other sections than the value".to_owned())),
        };
    }
    Ok(match own {
        Some(own) if words.len() == 1 && !from_own => Some(Pieces(vec![(own, value.trim().to_owned())])),
        // Sections that do not say what they are take their pieces in order, which a year in front may upset.
        _ if words.len() == parts.len() && words.first().is_some_and(|it| it.len() < 4) => {
            Some(Pieces((0..).zip(words.into_iter().map(str::to_owned)).collect()))
        }
        _ => None,
    })
}

fn pattern_of(parts: &[Part]) -> Option<Pattern> {
    let is_of_twelve = parts.iter().any(|part| part.unit == Some(Unit::Meridiem));
    let format = |part: &Part| {
        Some(match part.unit? {
            Unit::Year => "%Y",
            Unit::Month => "%m",
            Unit::Day => "%d",
            Unit::Hour if is_of_twelve => "%I",
            Unit::Hour => "%H",
            Unit::Minute => "%M",
            Unit::Second => "%S",
            Unit::Meridiem => "%p",
        })
    };
    Some(Pattern::new(&parts.iter().map(format).collect::<Option<Vec<_>>>()?.join(" ")))
}

pub async fn fill(edit: &mut Edit<'_>, Pieces(pieces): &Pieces) -> Result<()> {
    let holds = |field: &Field| {
        pieces.iter().all(|(at, piece)| field.parts.get(*at).is_some_and(|it| holds_piece(it, piece)))
    };
    let last = enter(edit, pieces).await?;
    edit.look().await?;
    let had_it = holds(&edit.now);
    let mut is_there = edit.settle_and_look().await?;
    if is_there && holds(&edit.now) && edit.leaves() && parking::leave(&edit.tab, last, true).await? {
        is_there = edit.settle_and_look().await?;
    }
    match is_there {
        true if holds(&edit.now) => return Ok(()),
        // The page takes a whole code away once it has checked it.
        false if had_it || holds(&edit.now) => return Ok(()),
        false => return Err(edit.lost()),
        true => {}
    }
    let values = |field: &Field| field.parts.iter().map(|part| part.value.clone()).collect::<Vec<_>>();
    let shown = if edit.before.secret {
        "something else".to_owned()
    } else {
        quote(&values(&edit.now).join(" "), 60)
    };
    let old: Vec<(usize, String)> = (0..).zip(values(&edit.before)).collect();
    let restoring = async {
        if values(&edit.now) != values(&edit.before) {
            enter(edit, &old).await?;
            edit.settle_and_look().await?;
        }
        Ok(values(&edit.now) == values(&edit.before))
    };
    let restoring = restoring.await;
    Err(edit
        .failure(&format!("held {shown} instead: the page refused or changed what was entered"), restoring))
}

/// Returns the last part that had input.
async fn enter(edit: &mut Edit<'_>, pieces: &[(usize, String)]) -> Result<NodeId> {
    let (call, tab, mut node) = (edit.call, edit.tab.clone(), edit.node);
    for (turn, (at, piece)) in pieces.iter().enumerate() {
        if turn > 0 {
            // The page may move the focus on a moment after the last key.
            edit.ask(probe::after_key(edit.node.document)).await?;
            edit.look().await?;
        }
        let part = edit.now.parts.get(*at).cloned().ok_or_else(|| edit.lost())?;
        node = NodeId { local: part.local, ..node };
        edit.now = focus::focus(call, &tab, node, Caret::Kept, false).await?;
        field::refuse_if_readonly(&tab, &edit.now)?;
        if edit.now.kind == FieldKind::Text && !part.value.is_empty() {
            tab.probe(probe::select_span(node, None)).await?;
        }
        // One letter sets AM or PM.
        let letters = piece.chars().take(if part.unit == Some(Unit::Meridiem) { 1 } else { usize::MAX });
        match piece.is_empty() {
            true if part.value.is_empty() => {}
            true => edit.press(if part.is_box { "Backspace" } else { "Delete" }).await?,
            false => edit.send(letters.flat_map(keys::typing).collect()).await?,
        }
    }
    Ok(node)
}

fn holds_piece(part: &Part, piece: &str) -> bool {
    let plain = |text: &str| text.trim_start_matches('0').replace('.', "").to_lowercase();
    match part.is_box {
        true => part.value == piece || part.value == piece.to_uppercase(),
        false => !part.value.is_empty() && plain(&part.value) == plain(piece),
    }
}
