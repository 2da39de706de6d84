//! One passage of an editor, with the rest left as it is.

use std::rc::Rc;

use chrome::probe::{self, Caret, Field, FieldKind, Reach};
use futures::future::try_join_all;
use page::States;
use tab::Tab;
use wire::text::{quote, with_line_feeds};
use wire::{Code, Locator, NodeId};

use crate::act::editing::edit::Edit;
use crate::act::editing::{field, focus, passage};
use crate::act::widgets::{document, line, rich};
use crate::act::{aim, settle, vetting};
use crate::call::attempt;
use crate::call::gate::Call;
use crate::locate::element::Located;
use crate::miss::{self, Attempt, Miss, Obstacle};

const MAX_EDITORS: usize = 2000;

/// The editor that has the passage: the target, or one of the several that it holds. `None` if it has no editor.
async fn editor_with(tab: &Tab, field: &Field, wanted: &str) -> Attempt<Option<Field>> {
    let mut editors = vec![field.clone()];
    if field.kind == FieldKind::None || field.is_canvas {
        let inner: Vec<NodeId> = tab.read(|tree| {
            let all = tree.get(field.node).into_iter().flat_map(|outer| tree.subtree(outer).skip(1));
            all.filter(|it| it.states.contains(States::EDITABLE)).map(|it| it.id).take(MAX_EDITORS).collect()
        });
        editors = try_join_all(inner.into_iter().map(|node| field::of(tab, node))).await?;
        editors.dedup_by_key(|it| it.node);
        editors.retain(|it| !it.secret && !it.is_canvas);
    }
    editors.retain(|it| it.is_editor() || it.kind == FieldKind::Text);
    // Its text is known only once it has the focus.
    if matches!(editors.as_slice(), [] | [Field { kind: FieldKind::Drawn, .. }]) {
        return Ok(editors.pop());
    }
    let texts: Vec<&str> = editors.iter().map(|it| it.value.as_str()).collect();
    let (which, _) = passage::only(&texts, wanted, &tab.words_for(field.node), field.secret)?;
    Ok(editors.into_iter().nth(which))
}

fn aimed_at(editor: &Field, field: &Field, located: Located) -> Located {
    if editor.node == field.node { located } else { Located { node: editor.node, point: None } }
}

pub async fn replace_text(call: &Call, target: &Locator, wanted: &str, text: &str) -> Attempt<()> {
    let (wanted, text) = (with_line_feeds(wanted), with_line_feeds(text));
    vetting::will_enter(call, &text);
    let attempt = async || {
        let (tab, located, field) = field::locate(call, target).await?;
        let editor = editor_with(&tab, &field, &wanted)
            .await?
            .ok_or_else(|| field::not_a_field(&tab, located.node))?;
        Edit::begin(call, &tab, aimed_at(&editor, &field, located), &editor, &text, call.sequel()).await
    };
    let edit = &mut attempt::retry(call, attempt).await?;
    if edit.before.kind == FieldKind::Drawn {
        edit.read_by_copying().await?;
    }
    let old = edit.before.value.clone();
    let (_, found) = passage::only(&[&old], &wanted, &edit.words, edit.before.secret)?;
    match edit.before.kind {
        FieldKind::Rich => rich::replace(edit, found, &text).await?,
        _ if edit.before.is_editor() => document::replace(edit, Some(found), &text).await?,
        _ => {
            line::fill(edit, line::single_line(&edit.words, &passage::spliced(&old, &found, &text))?).await?
        }
    }
    Ok(())
}

pub async fn select_text(call: &Call, target: &Locator, wanted: &str) -> Attempt<()> {
    let wanted = with_line_feeds(wanted);
    let attempt = async || {
        let (tab, located, field) = field::locate(call, target).await?;
        let editor = match editor_with(&tab, &field, &wanted).await {
            // The words may stand beside the fields.
            Err(error) if error.is(Obstacle::Absent) && field.kind == FieldKind::None => None,
            outcome => outcome?,
        };
        let mark = settle::mark(call, &tab, Some(editor.as_ref().unwrap_or(&field).node.document));
        let holder = match editor {
            Some(editor) => {
                focus::give_focus(call, &tab, aimed_at(&editor, &field, located), &editor, Caret::Kept)
                    .await?
            }
            None => as_text(&tab, located).await?,
        };
        Ok((mark, holder))
    };
    let (mark, holder) = attempt::retry(call, attempt).await?;
    let (tab, node) = (&mark.tab, holder.node);
    let words = tab.words_for(node);
    if holder.kind == FieldKind::Drawn {
        let message = format!("{words} keeps its selection to itself. Select with Shift and the arrow keys.");
        return Err(Miss::failed(Code::TargetUnsuitable, message));
    }
    let (_, found) = passage::only(&[&holder.value], &wanted, &words, holder.secret)?;
    let span = passage::span(&holder.value, &found);
    tab.probe(probe::select_span(node, Some(span))).await?;
    settle::settle(call, &mark).await?;
    let is_field = holder.kind != FieldKind::None;
    let now = if is_field { field::read(tab, node).await? } else { field::as_text(tab, node).await? };
    match now.is_some_and(|now| now.selection == Some(span) && now.value == holder.value) {
        true => Ok(()),
        false => Err(Miss::failed(
            Code::NoEffect,
            format!("{words} did not keep {} selected.", quote(&wanted, 80)),
        )),
    }
}

async fn as_text(tab: &Rc<Tab>, located: Located) -> Attempt<Field> {
    aim::aim(tab, located, Reach::HOVER).await?;
    field::as_text(tab, located.node).await?.ok_or_else(|| miss::left_page(tab, located.node))
}
