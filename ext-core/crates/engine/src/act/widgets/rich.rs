//! The formats of a rich editor: entering them from Markdown, and keeping them when a passage is replaced.

use chrome::probe::{self, Field, FieldKind, Run};
use wire::text::{one_line, quote, utf16_len};
use wire::{Code, Result};

use crate::act::editing::edit::{Edit, Outcome};
use crate::act::editing::markdown::{self, Formatted};
use crate::act::editing::passage::{self, Passage};
use crate::act::editing::wish::{self, Rest, Widget, Wish};
use crate::act::widgets::document::{self, Way};
use crate::call::spec::Sequel;
use crate::miss::Attempt;

pub(crate) const WIDGET: Widget = Widget {
    suits: |wish| wish.field.kind == FieldKind::Rich && wish.entry.is_markdown,
    begin: |wish| Box::pin(begin(wish)),
};

async fn begin(wish: Wish<'_>) -> Attempt<Rest<'_>> {
    let formatted = markdown::parse(wish.value)?;
    let mut edit = wish.edit().await?;
    Ok(wish::rest(async move { fill(&mut edit, &formatted).await }))
}

/// The run of each character that is not white space.
fn by_letter(runs: &[Run]) -> Vec<&Run> {
    runs.iter().flat_map(|run| std::iter::repeat_n(run, count_letters(&run.text))).collect()
}

fn count_letters(text: &str) -> usize {
    text.chars().filter(|it| !it.is_whitespace()).count()
}

async fn runs(edit: &Edit<'_>) -> Result<Vec<Run>> {
    edit.ask(probe::read_runs(edit.node)).await
}

async fn fill(edit: &mut Edit<'_>, wanted: &Formatted) -> Result<()> {
    // How far apart blocks stand is the editor's to say.
    let lines = |text: &str| text.lines().map(one_line).filter(|it| !it.is_empty()).collect::<Vec<_>>();
    let expected = lines(&wanted.text);
    let mut cause = String::new();
    for turn in 0..2 {
        // The first block takes on the format of the one that it replaces, unless that has gone.
        if turn > 0 {
            edit.refocus().await?;
            document::overwrite(edit, "", Way::Inserted).await?;
            edit.rest().await?;
        }
        document::overwrite(edit, wanted.text.trim_end(), Way::AsMarkup(&wanted.markup)).await?;
        cause = match edit.conclude("", |field: &Field| lines(&field.value) == expected).await? {
            Outcome::Held if edit.mark.is_superseded() => return Ok(()),
            Outcome::Held => {
                let held = runs(edit).await?;
                let mut pairs = by_letter(&wanted.runs).into_iter().zip(by_letter(&held));
                match pairs.find_map(|(wanted, held)| shortfall(wanted, held, false)) {
                    Some(shortfall) => format!("{shortfall}. Leave that format out"),
                    None => return Ok(()),
                }
            }
            Outcome::Lost => return Err(edit.lost()),
            outcome => {
                document::cause_in(edit, outcome, &lines(&edit.now.value).join("\n"), &expected.join("\n"))
            }
        };
        if edit.before.is_block {
            break;
        }
    }
    Err(document::fail(edit, &cause).await)
}

pub async fn replace(edit: &mut Edit<'_>, passage: Passage, text: &str) -> Result<()> {
    let (first, sequel) = (edit.before.clone(), edit.sequel);
    // From the end, so that the places of the others hold.
    for (position, (part, words)) in
        passage::changes(&first.value, &passage, text).into_iter().enumerate().rev()
    {
        edit.sequel = if position == 0 { sequel } else { Sequel::Keys };
        match change(edit, part, words).await {
            Err(error) if error.code == Code::ValueMismatch && edit.before.value != first.value => {
                edit.before = first;
                return Err(document::fail(
                    edit,
                    &format!("did not take {} with its formats", quote(words, 40)),
                )
                .await);
            }
            outcome => outcome?,
        }
        edit.before = edit.now.clone();
    }
    Ok(())
}

async fn change(edit: &mut Edit<'_>, passage: Passage, text: &str) -> Result<()> {
    let (old, old_runs) = (edit.before.value.clone(), runs(edit).await?);
    let before = by_letter(&old_runs);
    let (head, gone) = (count_letters(&old[..passage.start]), count_letters(&old[passage.clone()]));
    let own = before.get(head).copied().filter(|_| gone > 0);
    let first = old[passage.clone()].chars().next().map_or(0, char::len_utf16);
    // What is entered at the edge of a link or a bold word falls outside it.
    // Chromium itself keeps the others.
    let is_at_risk = |format: &String| format.starts_with("link") || edit.before.spaced.is_none();
    let is_formatted =
        own.is_some_and(|run| run.formats.iter().any(is_at_risk) && count_letters(&run.text) > 1);
    let (start, end) = passage::span(&old, &passage);
    if is_formatted && start + first < end && !text.is_empty() && !text.contains('\n') {
        let added = utf16_len(text);
        for (span, text) in [
            ((start + first, start + first), text),
            ((start + first + added, end + added), ""),
            ((start, start + first), ""),
        ] {
            edit.select(Some(span)).await?;
            document::put(edit, text, Way::Inserted).await?;
            edit.rest().await?;
        }
        let expected = passage::spliced(&old, &passage, text);
        match edit.conclude("", |field| field.has_text(&expected)).await? {
            Outcome::Held => {}
            Outcome::Lost => return Err(edit.lost()),
            Outcome::Refused if document::go_back(edit).await? => {
                document::replace(edit, Some(passage), text).await?
            }
            outcome => return Err(document::fail(edit, &document::cause(edit, outcome, &expected)).await),
        }
    } else {
        document::replace(edit, Some(passage.clone()), text).await?;
    }
    if edit.mark.is_superseded() {
        return Ok(());
    }
    let held_runs = runs(edit).await?;
    let (after, added) = (by_letter(&held_runs), count_letters(text));
    // Where lines were joined or split, the rest of the last one takes on another block's format.
    let moves_tail = text.contains('\n')
        || old.get(passage::of_span(&old, (start, end))).is_some_and(|it| it.contains('\n'));
    let rest_of_line = old[passage::of_span(&old, (end, end)).end..].split('\n').next().unwrap_or_default();
    let skipped = if moves_tail { count_letters(rest_of_line) } else { 0 };
    let heads = before.iter().zip(&after).take(head);
    let tails = before.iter().skip(head + gone + skipped).zip(after.iter().skip(head + added + skipped));
    let new = own.zip(after.get(head)).filter(|_| added > 0 && !moves_tail);
    let shortfall = heads.chain(tails).find_map(|(old, new)| self::shortfall(old, new, true));
    match shortfall.or_else(|| new.and_then(|(old, new)| self::shortfall(old, new, false))) {
        Some(shortfall) => Err(document::fail(edit, &shortfall).await),
        None => Ok(()),
    }
}

/// An editor may complete or shorten a link's address.
fn has_format(run: &Run, format: &str) -> bool {
    let address = |format: &str| {
        let link = format.strip_prefix("link ")?.trim_end_matches('/').trim_start_matches(['.', '/']);
        Some(percent_encoding::percent_decode_str(link).decode_utf8_lossy().into_owned())
    };
    run.formats.iter().any(|own| match (address(own), address(format)) {
        (Some(own), Some(other)) => {
            own == other || (!own.contains("://") && other.ends_with(&format!("/{own}")))
        }
        _ => own == format,
    })
}

/// How `held` falls short of `run`, in words that go on from the editor's name.
fn shortfall(run: &Run, held: &Run, is_exact: bool) -> Option<String> {
    let is_of_block = |it: &&String| matches!(it.as_bytes(), [b'h', _] | b"numbered" | b"bulleted");
    let lost = run.formats.iter().find(|it| !has_format(held, it));
    let gained = held.formats.iter().filter(|it| is_exact || is_of_block(it)).find(|it| !has_format(run, it));
    let (verb, format) = lost.map(|it| ("did not keep", it)).or(gained.map(|it| ("added", it)))?;
    Some(format!("{verb} the format {} at {}", quote(format, 60), quote(run.text.trim(), 40)))
}
