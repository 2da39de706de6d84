//! type: text as real keys, at the end of a field or at the caret.

use page::notation::{Wanted, digits};
use wire::step::{Arg, Step, Target};
use wire::{Code, Result};

use super::fill::{locate_field, with_line_feeds};
use super::keyboard::{FOCUS, Keys, press_at, press_key, send_keys};
use super::{Operation, value};
use crate::engine::input::keys;
use crate::engine::reply::Output;
use crate::engine::tab::Look;
use crate::engine::widgets::edit::Edit;
use crate::engine::widgets::field::{Field, Kind};
use crate::engine::widgets::focus::{self, Caret, Sequel, TYPING};
use crate::engine::widgets::{document, parts, passage, picked, typed};
use crate::engine::{Cx, Tab};

/// Each costs a round trip, and the step has a deadline.
const MAX_TYPED_CHARS: usize = 2000;
const OWN_KEYS: [char; 2] = ['\n', '\t'];

pub const TYPE: Operation =
    Operation {
        name: "type",
        takes: &[Arg::Target, Arg::Value],
        help: "value; real keys, at the target's end or, with no target, at the caret",
        prepare: |step| match value(step)?.chars().count() {
            ..=MAX_TYPED_CHARS => Ok(None),
            _ => Err(Code::LimitExceeded
                .error(format!("type takes at most {MAX_TYPED_CHARS} characters. Use fill."))),
        },
        run: |cx, step| Box::pin(type_text(cx, step)),
        ..FOCUS
    };

/// A line break or a tab is a key of its own, as it may send a form or move the focus to a button.
async fn type_text(cx: &Cx, step: &Step) -> Result<Output> {
    let text = with_line_feeds(value(step)?);
    let (mut rest, mut target, mut follows_enter) = (text.as_str(), step.target.as_ref(), false);
    while let Some(first) = rest.chars().next() {
        let typed = match OWN_KEYS.contains(&first) {
            true if rest.len() > 1 && is_in_code_editor(cx, target).await => {
                type_run(cx, step, rest, target.take(), false).await?
            }
            true => press_at(cx, step, &rest[..1], target.take(), Caret::End).await.map(|()| 1)?,
            false => type_run(cx, step, rest, target.take(), follows_enter).await?,
        };
        (rest, follows_enter) = (&rest[typed..], first == '\n');
    }
    if text.ends_with('\n') {
        cx.progress.steady.take();
    }
    Ok(Output::default())
}

/// What fails here fails again when the key is sent.
async fn is_in_code_editor(cx: &Cx, target: Option<&Target>) -> bool {
    let field = async {
        match target {
            Some(target) => locate_field(cx, target).await.map(|(.., field)| field),
            None => focus::resume(&*cx.page(Look::Quick).await?).await,
        }
    };
    field.await.is_ok_and(|it| it.kind == Kind::Code)
}

/// Types the start of `rest`, and returns how many bytes that was.
async fn type_run(
    cx: &Cx,
    step: &Step,
    rest: &str,
    target: Option<&Target>,
    follows_enter: bool,
) -> Result<usize> {
    let run = rest.split(OWN_KEYS).next().unwrap_or_default();
    // In a code editor, Enter indents or takes a suggestion, and so does Tab.
    let lines = rest.strip_suffix('\n').unwrap_or(rest);
    let takes_lines = |field: &Field| field.kind == Kind::Code && lines != run;
    let is_date =
        |field: &Field| field.kind == Kind::Picked && Wanted::new(run).has_notation() && digits(run) != run;
    let is_indented = |field: &Field| follows_enter && field.is_editor() && field.kind != Kind::Rich;
    let events = &|tab: &Tab, field: &Field| {
        let waits = takes_lines(field)
            || is_date(field)
            || is_indented(field)
            || parts::share(tab, field, run, true)?.is_some();
        Ok(run.chars().next().filter(|_| !waits).map(keys::typing).unwrap_or_default())
    };
    let edit =
        &mut send_keys(cx, step, Keys { target, act: TYPING, is_text: true, caret: Caret::End, events })
            .await?;
    edit.watch_for_parting();
    let (tab, before) = (edit.tab.clone(), edit.before.clone());
    let text = if takes_lines(&before) { lines } else { run };
    if text != rest {
        edit.sequel = Sequel::Keys;
    }
    if before.secret {
        cx.remember_secret(&[&before.value, text].concat());
    }
    if let Some(share) = parts::share(&tab, &before, run, true)? {
        parts::fill(edit, &share).await?;
    } else if is_date(&before) {
        picked::fill(edit, &picked::spelling(&tab, &before, run).await?).await?;
    } else if takes_lines(&before) {
        document::replace(edit, Some(typed::place(&before)), text).await?;
    } else {
        if is_indented(&before) {
            select_indentation(edit).await?;
            edit.send(run.chars().take(1).flat_map(keys::typing).collect()).await?;
        }
        type_on(edit, step, run).await?;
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
async fn type_on(edit: &mut Edit<'_>, step: &Step, text: &str) -> Result<()> {
    let (cx, tab) = (edit.cx, edit.tab.clone());
    let is_number = edit.before.kind == Kind::Text && Wanted::new(text).number().is_some();
    let after_first = if is_number && edit.look().await? { edit.now.value.clone() } else { String::new() };
    for letter in text.chars().skip(1) {
        cx.refuse_if_moved_on(&tab)?;
        // Where the page has moved the focus to a button, a space would press it.
        if letter == ' ' && tab.focused().await? != edit.node {
            press_key(cx, step, " ", None).await?;
        } else {
            cx.send_input(&tab, keys::typing(letter)).await?;
        }
    }
    typed::confirm(edit, text, &after_first).await
}
