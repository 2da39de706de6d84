//! Text areas and editors: text enters as a paste does, and is compared letter for letter.

use chrome::input::keys;
use chrome::probe::{self, FieldKind, Flavour};
use wire::Result;
use wire::text::quote;

use crate::act::editing::edit::{Edit, Outcome};
use crate::act::editing::passage::{self, Passage};
use crate::act::editing::wish::{self, Rest, Widget, Wish};
use crate::miss::Attempt;

/// Chromium lays the field out again for each line that is inserted.
const MAX_INSERTED_LINES: usize = 40;
const MAX_UNDOS: usize = 6;

pub(crate) const WIDGET: Widget =
    Widget { suits: |wish| wish.field.is_editor(), begin: |wish| Box::pin(begin(wish)) };

async fn begin(wish: Wish<'_>) -> Attempt<Rest<'_>> {
    let mut edit = wish.edit().await?;
    Ok(wish::rest(async move {
        if edit.before.kind == FieldKind::Drawn {
            edit.read_by_copying().await?;
        }
        replace(&mut edit, None, wish.value).await
    }))
}

#[derive(Clone, Copy, PartialEq)]
pub enum Way<'m> {
    /// By real input.
    Inserted,
    Pasted,
    /// With a block for each line, for an editor that takes pasted plain text to be something else.
    AsLines,
    AsMarkup(&'m str),
    /// For an editor that indents or closes brackets in whatever is entered.
    InModel,
}

fn ways(edit: &Edit<'_>, text: &str) -> &'static [Way<'static>] {
    use Way::*;
    match (edit.before.kind, text.split('\n').count()) {
        (FieldKind::Code, _) => &[Pasted, InModel],
        (FieldKind::Drawn, _) => &[Pasted, Inserted],
        _ if text.is_empty() => &[Inserted, Inserted],
        (FieldKind::Rich, 1) => &[Inserted, AsLines],
        (FieldKind::Rich, ..=MAX_INSERTED_LINES) => &[Pasted, AsLines, Inserted],
        (FieldKind::Rich, _) => &[Pasted, AsLines],
        (_, ..=MAX_INSERTED_LINES) => &[Inserted, Pasted],
        _ => &[Pasted],
    }
}

/// Puts `text` in place of a passage, or of everything.
pub async fn replace(edit: &mut Edit<'_>, passage: Option<Passage>, text: &str) -> Result<()> {
    let old = edit.before.value.clone();
    let expected = passage.as_ref().map_or(text.to_owned(), |it| passage::spliced(&old, it, text));
    let (ways, mut cause) = (ways(edit, text), String::new());
    for (turn, way) in ways.iter().enumerate() {
        edit.refocus().await?;
        match &passage {
            _ if *way == Way::InModel => mend(edit, &expected).await?,
            Some(passage) if edit.before.kind != FieldKind::Drawn => {
                edit.select(Some(passage::span(&old, passage))).await?;
                put(edit, text, *way).await?;
            }
            _ => overwrite(edit, &expected, *way).await?,
        }
        // A tag field may be an editable region too.
        let tag = if edit.before.is_bare && !text.contains('\n') { text } else { "" };
        let outcome = edit.conclude(tag, |field| field.has_text(&expected)).await?;
        let goes_on = match outcome {
            Outcome::Held => return Ok(()),
            Outcome::Lost => return Err(edit.lost()),
            // A timer that the focus started may have reset the field, and does not run twice.
            Outcome::Undone => turn == 0 && edit.now.has_focus && !edit.mark.caused_requests(),
            // An editor that takes no paste at all has its reasons, which its model would pass by.
            Outcome::Refused => {
                edit.before.kind != FieldKind::Code || !edit.has_old_value() || text.is_empty()
            }
        };
        let must_go_back = edit.before.kind != FieldKind::Code && (passage.is_some() || edit.before.is_block);
        cause = self::cause(edit, outcome, &expected);
        if !goes_on || turn + 1 == ways.len() || (must_go_back && !go_back(edit).await?) {
            break;
        }
    }
    Err(fail(edit, &cause).await)
}

pub async fn fail(edit: &mut Edit<'_>, cause: &str) -> wire::Error {
    let restoring = async {
        go_back(edit).await?;
        edit.is_restored().await
    };
    let restoring = restoring.await;
    edit.failure(cause, restoring)
}

/// Names the first line that differs, as the start of a long text would show nothing.
pub fn cause(edit: &Edit<'_>, outcome: Outcome, expected: &str) -> String {
    cause_in(edit, outcome, &edit.now.value, expected)
}

pub fn cause_in(edit: &Edit<'_>, outcome: Outcome, held: &str, expected: &str) -> String {
    if edit.now.secret || edit.has_old_value() || !(expected.contains('\n') || held.contains('\n')) {
        return edit.cause(outcome);
    }
    let line = held[..passage::difference(held, expected).0.start].matches('\n').count();
    let shown = |text: &str| text.split('\n').nth(line).map_or("nothing".to_owned(), |it| quote(it, 80));
    format!(
        "held {} in line {} instead of {}: the page changed what was entered",
        shown(held),
        line + 1,
        shown(expected)
    )
}

pub async fn overwrite(edit: &mut Edit<'_>, text: &str, way: Way<'_>) -> Result<()> {
    let is_empty =
        if edit.now.kind == FieldKind::Rich { edit.now.is_bare } else { edit.now.value.is_empty() };
    match edit.now.kind {
        // In an empty editor, Backspace would remove the block before it.
        _ if is_empty && text.is_empty() => return Ok(()),
        _ if is_empty && edit.now.selection.is_some() => {}
        // Only the real key selects pictures and the like too.
        FieldKind::Rich | FieldKind::Drawn if !edit.now.is_block => {
            edit.press("Mod+A").await?;
            edit.tab.probe(probe::next_frame(edit.node.document)).await?;
            if edit.now.is_canvas {
                edit.ask(probe::select_blocks(edit.node, edit.tab.is_mac())).await?;
            }
        }
        _ => edit.select(None).await?,
    }
    put(edit, text, way).await
}

/// In place of the selection.
pub async fn put(edit: &mut Edit<'_>, text: &str, way: Way<'_>) -> Result<()> {
    let flavour = match way {
        _ if text.is_empty() => return edit.press("Backspace").await,
        Way::Inserted | Way::InModel => return edit.send(keys::pasting(text)).await,
        Way::Pasted => Flavour::Plain,
        Way::AsLines => Flavour::Lines,
        Way::AsMarkup(markup) => Flavour::Markup(markup.to_owned()),
    };
    match edit.edit_by(probe::paste(edit.node, text, flavour)).await? {
        Some(false) if text.split('\n').count() <= MAX_INSERTED_LINES || edit.now.kind != FieldKind::Rich => {
            edit.send(keys::pasting(text)).await
        }
        _ => Ok(()),
    }
}

/// Changes only what differs from `expected`, in a text area or a code editor.
pub async fn mend(edit: &mut Edit<'_>, expected: &str) -> Result<()> {
    let (passage, text) = passage::difference(&edit.now.value, expected);
    let span = passage::span(&edit.now.value, &passage);
    if edit.now.kind == FieldKind::Code {
        return edit.edit_by(probe::replace_in_model(edit.node, span, text)).await.map(drop);
    }
    edit.select(Some(span)).await?;
    edit.edit_by(probe::paste(edit.node, text, Flavour::Plain)).await.map(drop)
}

/// Says whether the editor has its old text again.
pub async fn go_back(edit: &mut Edit<'_>) -> Result<bool> {
    if edit.has_old_value() && edit.now.formats == edit.before.formats {
        return Ok(true);
    }
    edit.refocus().await?;
    let old = edit.before.value.clone();
    match edit.before.kind {
        // Only undoing brings back every format and picture.
        FieldKind::Rich => {
            for _ in 0..MAX_UNDOS {
                let last = edit.now.value.clone();
                edit.press("Mod+Z").await?;
                if !edit.settle_and_look().await?
                    || (edit.has_old_value() && edit.now.formats == edit.before.formats)
                {
                    return Ok(edit.has_old_value());
                }
                edit.refocus().await?;
                if edit.now.value == last {
                    break;
                }
            }
            let markup: String = edit.ask(probe::old_markup(edit.node)).await?;
            overwrite(edit, &old, Way::AsMarkup(&markup)).await?;
        }
        FieldKind::Drawn => overwrite(edit, &old, Way::Pasted).await?,
        _ => mend(edit, &old).await?,
    }
    Ok(edit.settle_and_look().await? && edit.has_old_value())
}
