//! Text as real keys, at the end of a field or at the caret.

use chrome::input::keys;
use chrome::probe::{Caret, Field, FieldKind};
use page::notation::{Wanted, digits};
use tab::Tab;
use tab::read::geometry;
use tab::state::model::Depth;
use wire::text::with_line_feeds;
use wire::{Locator, Result};

use crate::act::editing::edit::Edit;
use crate::act::editing::{field, focus, passage};
use crate::act::keyboard::{self, Keys};
use crate::act::vetting;
use crate::act::widgets::{document, parts, picked};
use crate::act::{delivery, typed};
use crate::call::gate::Call;
use crate::call::spec::Sequel;
use crate::locate::element;
use crate::locate::judging::Act;

const OWN_KEYS: [char; 2] = ['\n', '\t'];

/// A line break or a tab is a key of its own, as it may send a form or move the focus to a button.
pub async fn type_text(call: &Call, mut target: Option<&Locator>, text: &str) -> Result<()> {
    let text = with_line_feeds(text);
    vetting::will_enter(call, text.trim_end());
    let (mut rest, mut follows_enter) = (text.as_str(), false);
    while let Some(first) = rest.chars().next() {
        let typed = match OWN_KEYS.contains(&first) {
            true if rest.len() > 1 && is_in_code_editor(call, target).await => {
                type_run(call, rest, target.take(), false).await?
            }
            true => keyboard::press_at(call, &rest[..1], target.take(), Caret::End).await.map(|()| 1)?,
            false => type_run(call, rest, target.take(), follows_enter).await?,
        };
        (rest, follows_enter) = (&rest[typed..], first == '\n');
    }
    if text.ends_with('\n') {
        call.allow_navigation();
    }
    Ok(())
}

/// What fails here fails again when the key is sent.
async fn is_in_code_editor(call: &Call, target: Option<&Locator>) -> bool {
    let field = async {
        match target {
            Some(target) => field::locate(call, target).await.map(|(.., field)| field),
            None => focus::resume(&*call.page(Depth::Quick).await?).await,
        }
    };
    field.await.is_ok_and(|it| it.kind == FieldKind::Code)
}

/// Types the start of `rest`, and returns how many bytes that was.
async fn type_run(call: &Call, rest: &str, target: Option<&Locator>, follows_enter: bool) -> Result<usize> {
    let run = rest.split(OWN_KEYS).next().unwrap_or_default();
    // In a code editor, Enter indents or takes a suggestion, and so does Tab.
    let lines = rest.strip_suffix('\n').unwrap_or(rest);
    let takes_lines = |field: &Field| field.kind == FieldKind::Code && lines != run;
    let is_date = |field: &Field| {
        field.kind == FieldKind::Picked && Wanted::new(run).has_notation() && digits(run) != run
    };
    let is_indented = |field: &Field| follows_enter && field.is_editor() && field.kind != FieldKind::Rich;
    let events = &|tab: &Tab, field: &Field| {
        let waits = takes_lines(field)
            || is_date(field)
            || is_indented(field)
            || parts::pieces_of(tab, field, run, true)?.is_some();
        Ok(run.chars().next().filter(|_| !waits).map(keys::typing).unwrap_or_default())
    };
    let edit = &mut keyboard::send_keys(
        call,
        Keys { target, act: Act::Typing, is_text: true, caret: Caret::End, events },
    )
    .await?;
    edit.watch_for_parting();
    let (tab, before) = (edit.tab.clone(), edit.before.clone());
    let text = if takes_lines(&before) { lines } else { run };
    if text != rest {
        edit.sequel = Sequel::Keys;
    }
    if before.secret {
        field::remember_secret(call, &[&before.value, text].concat());
    }
    if let Some(pieces) = parts::pieces_of(&tab, &before, run, true)? {
        parts::fill(edit, &pieces).await?;
    } else if is_date(&before) {
        picked::fill(edit, &picked::spelling(&tab, &before, run).await?).await?;
    } else if takes_lines(&before) {
        document::replace(edit, Some(typed::place(&before)), text).await?;
    } else {
        if is_indented(&before) {
            select_indentation(edit).await?;
            edit.send(run.chars().take(1).flat_map(keys::typing).collect()).await?;
        }
        type_on(edit, run).await?;
    }
    Ok(text.len())
}

/// What the editor put after the line break is no part of the text, so the next key replaces it.
async fn select_indentation(edit: &mut Edit<'_>) -> Result<()> {
    let (value, caret) = (&edit.before.value, typed::place(&edit.before).end);
    let head = value[..caret].trim_end_matches([' ', '\t']);
    if head.ends_with('\n') && head.len() < caret {
        edit.before.selection = Some(passage::span(value, &(head.len()..caret)));
        edit.select(edit.before.selection).await?;
    }
    Ok(())
}

/// After the first key.
async fn type_on(edit: &mut Edit<'_>, text: &str) -> Result<()> {
    let (call, tab) = (edit.call, edit.tab.clone());
    let is_number = edit.before.kind == FieldKind::Text && Wanted::new(text).number().is_some();
    let after_first = if is_number && edit.look().await? { edit.now.value.clone() } else { String::new() };
    for letter in text.chars().skip(1) {
        element::refuse_if_moved_on(call, &tab)?;
        // Where the page has moved the focus to a button, a space would press it.
        if letter == ' ' && geometry::focused(&tab).await? != edit.node {
            keyboard::press_key(call, " ", None).await?;
        } else {
            delivery::send_input(call, &tab, keys::typing(letter)).await?;
        }
    }
    typed::confirm(edit, text, &after_first).await
}
