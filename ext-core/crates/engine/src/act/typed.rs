//! Whether keys left a field with what they said.

use chrome::probe::{Field, FieldKind};
use page::notation::{Meaning, Notation, Wanted, digits, number};
use tab::read::geometry;
use wire::Result;

use crate::act::editing::edit::{Edit, Outcome};
use crate::act::editing::passage::{self, Passage};
use crate::act::editing::{entering, field};
use crate::act::settle;
use crate::act::widgets::{document, line};

/// Where the keys went: in place of the selection, or else at the end.
pub fn place(field: &Field) -> Passage {
    field.selection.map_or(field.value.len()..field.value.len(), |span| passage::of_span(&field.value, span))
}

fn essence(text: &str) -> String {
    text.chars().filter(|letter| letter.is_alphanumeric()).flat_map(char::to_lowercase).collect()
}

/// `after_first` is what the field showed after the first key.
pub async fn confirm(edit: &mut Edit<'_>, text: &str, after_first: &str) -> Result<()> {
    let before = edit.before.clone();
    let expected = passage::spliced(&before.value, &place(&before), text);
    let joined = |field: &Field| field.parts.iter().map(|part| essence(&part.value)).collect::<String>();
    let outcome = match before.kind {
        FieldKind::None | FieldKind::Toggle | FieldKind::Terminal if before.parts.is_empty() => {
            return settle::settle(edit.call, &edit.mark).await;
        }
        _ if !before.parts.is_empty() => {
            edit.conclude(text, |field| joined(field).contains(&essence(text))).await?
        }
        FieldKind::Select => {
            edit.conclude("", |field| essence(&field.value).starts_with(&essence(text))).await?
        }
        // Its sections take the digits in the order of the browser's language.
        FieldKind::Picked => {
            let is_typed = |number: &str| digits(text).contains(number.trim_start_matches('0'));
            let fits = |field: &Field| {
                field.value != before.value && field.value.split(['-', 'T', ':', 'W']).all(is_typed)
            };
            edit.conclude("", fits).await?
        }
        FieldKind::Drawn => {
            let count = |field: &Field| field.value.matches(text.trim()).count();
            edit.conclude("", |field| count(field) > count(&before)).await?
        }
        FieldKind::Rich => return in_rich_editor(edit, text, &expected).await,
        _ if before.is_editor() => return in_plain_editor(edit, text, &expected).await,
        _ => return in_line(edit, text, &expected, after_first).await,
    };
    verdict(edit, outcome)
}

fn verdict(edit: &Edit<'_>, outcome: Outcome) -> Result<()> {
    match outcome {
        Outcome::Held => Ok(()),
        Outcome::Lost => Err(edit.lost()),
        _ => Err(field::mismatch(&edit.tab, edit.node, &edit.now).uncertain()),
    }
}

async fn in_line(edit: &mut Edit<'_>, text: &str, expected: &str, after_first: &str) -> Result<()> {
    let old = edit.before.value.clone();
    let mut readings = vec![Wanted::new(expected)];
    // A mask's frame, or its zero, is no text to add to. Nor are the separators between its groups.
    let is_blank =
        digits(&old).trim_matches('0').is_empty() && (old.contains(['_', '0']) || old.contains("yy"));
    let held = Wanted::new(&old);
    let has_fraction = held.number().is_some_and(|it| !it.fraction.is_empty()) && !held.is_ambiguous_number();
    if is_blank || edit.before.selection.is_none() {
        readings.push(Wanted::new(text));
    } else if !has_fraction
        && !old.contains(char::is_alphabetic)
        && digits(text) == text
        && !old.starts_with('-')
    {
        readings.push(Wanted::new(&(digits(&old) + text)));
    }
    if edit.before.input_type == "password" {
        readings.iter_mut().for_each(|it| it.meaning = Meaning::Exact);
    }
    let mut notation = line::notation_of(edit, &Wanted::new(expected)).await?;
    if let Some((decimal, _)) = number::till_of(after_first) {
        notation = Notation { decimal: Some(decimal), ..notation };
    }
    // A field that refused every key still "holds" its old value and those keys' absence.
    let has_changed =
        |field: &Field| field.value != old || expected == old || place_is_all(field, &old, text);
    let fits =
        |field: &Field| has_changed(field) && readings.iter().any(|it| line::holds(field, it, &notation));
    let cause = match edit.conclude(expected, fits).await? {
        Outcome::Held => return Ok(()),
        Outcome::Lost => return Err(edit.lost()),
        outcome => edit.cause(outcome),
    };
    let focused = geometry::focused(&edit.tab).await?;
    let has_strayed = focused != edit.now.node && edit.tab.has_state(focused, page::States::EDITABLE);
    let restoring = entering::restore(edit, &notation).await;
    let mut error = edit.failure(&cause, restoring);
    if has_strayed {
        error.message += &format!(
            " The focus moved to {} meanwhile, which may have got the rest.",
            edit.tab.words_for(focused)
        );
        error.uncertain = true;
    }
    Err(error)
}

/// Keys over a selection that cannot be read, as in a number input, may write the same again.
fn place_is_all(field: &Field, old: &str, text: &str) -> bool {
    field.selection.is_none() && old == text
}

/// An editor may close a bracket or indent a line by itself, which is no part of the text.
async fn in_plain_editor(edit: &mut Edit<'_>, text: &str, expected: &str) -> Result<()> {
    let bare = |text: &str| text.replace(|it: char| it.is_whitespace() || ")]}>\"'`".contains(it), "");
    let has_more = edit.look().await? && edit.now.value != expected && edit.now.value.len() >= expected.len();
    let is_code =
        edit.now.kind == FieldKind::Code && edit.now.value != edit.before.value && edit.now.value != expected;
    if is_code || (has_more && bare(&edit.now.value) == bare(expected)) {
        document::mend(edit, expected).await?;
        let end = place(&edit.before).start + text.len();
        edit.select(Some(passage::span(expected, &(end..end)))).await?;
    }
    match edit.conclude(expected, |field| field.has_text(expected)).await? {
        Outcome::Held => Ok(()),
        Outcome::Lost => Err(edit.lost()),
        outcome => Err(document::fail(edit, &document::cause(edit, outcome, expected)).await),
    }
}

/// Typing is how a person asks for curly quotes, a list or bold text, so the editor may take keys for that.
async fn in_rich_editor(edit: &mut Edit<'_>, text: &str, expected: &str) -> Result<()> {
    let before = edit.before.clone();
    let straight = |text: &str| {
        let plain = text.replace(['“', '”'], "\"").replace(['‘', '’'], "'").replace('…', "...");
        plain.replace(['–', '—'], "--").replace('\u{a0}', " ").trim_end().to_owned()
    };
    let unmarked = |text: &str| {
        let is_marker =
            |word: &&str| *word == "-" || word.trim_start_matches(|it: char| it.is_ascii_digit()) == ".";
        let plain = straight(text).replace(['*', '_', '`', '~', '#', '>'], "");
        plain.split_whitespace().filter(|word| !is_marker(word)).collect::<Vec<_>>().join(" ")
    };
    let is_exact = |field: &Field| {
        field.has_text(expected)
            || (before.selection.is_none()
                && field.value.matches(text).count() > before.value.matches(text).count())
    };
    let is_restyled = |field: &Field| {
        straight(&field.value) == straight(expected)
            || (field.formats > before.formats && unmarked(&field.value) == unmarked(expected))
    };
    let outcome = edit.conclude(expected, |field| is_exact(field) || is_restyled(field)).await?;
    if outcome == Outcome::Held && !is_exact(&edit.now) && edit.now.value.trim_end() != expected.trim_end() {
        edit.call.note(format!(
            "{} turned some of the keys into formats or signs. For the very text, use fill.",
            edit.words
        ));
    }
    verdict(edit, outcome)
}
