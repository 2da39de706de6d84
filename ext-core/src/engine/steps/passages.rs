//! replaceText and selectText: one passage of an editor, with the rest left as it is.

use std::rc::Rc;

use futures::future::try_join_all;
use page::{NodeId, States};
use serde_json::json;
use wire::step::{Arg, Step};
use wire::text::quote;
use wire::{Code, Result};

use super::fill::{self, FILL, locate_field, with_line_feeds};
use super::{Operation, needs_target_and_value, required, target, value};
use crate::engine::attempt::Reach;
use crate::engine::reply::Output;
use crate::engine::target::Located;
use crate::engine::widgets::edit::Edit;
use crate::engine::widgets::field::{Field, Kind, not_a_field};
use crate::engine::widgets::focus::{self, Caret};
use crate::engine::widgets::{document, line, passage, rich};
use crate::engine::{Cx, Tab};

const MAX_EDITORS: usize = 2000;

pub const REPLACE_TEXT: Operation = Operation {
    name: "replaceText",
    takes: &[Arg::Target, Arg::Value, Arg::Find, Arg::Markdown],
    help: "find, value; changes that passage only",
    prepare: |step| match find(step) {
        Some(_) if step.markdown == Some(true) => Err(Code::InvalidRequest
            .error("With find, the new words take the passage's format. Leave markdown out.")),
        _ => needs_target_and_value(step),
    },
    run: |cx, step| Box::pin(replace_text(cx, step)),
    ..FILL
};

pub const SELECT_TEXT: Operation = Operation {
    name: "selectText",
    takes: &[Arg::Target, Arg::Find],
    help: "find; then press a key, click a toolbar or type",
    prepare: |step| target(step).and(required(step, &find(step), "find")).map(|_| None),
    run: |cx, step| Box::pin(select_text(cx, step)),
    ..FILL
};

fn find(step: &Step) -> Option<String> {
    step.find.as_deref().filter(|it| !it.is_empty()).map(with_line_feeds)
}

/// The editor that has the passage: the target, or one of the several that it holds. `None` if it has no editor.
async fn editor_with(tab: &Tab, field: &Field, wanted: &str) -> Result<Option<Field>> {
    let mut editors = vec![field.clone()];
    if field.kind == Kind::None || field.is_canvas {
        let inner: Vec<NodeId> = tab.read(|tree, _| {
            let all = tree.get(field.node).into_iter().flat_map(|outer| tree.subtree(outer).skip(1));
            all.filter(|it| it.states.contains(States::EDITABLE)).map(|it| it.id).take(MAX_EDITORS).collect()
        });
        editors = try_join_all(inner.into_iter().map(|node| Field::of(tab, node))).await?;
        editors.dedup_by_key(|it| it.node);
        editors.retain(|it| !it.secret && !it.is_canvas);
    }
    editors.retain(|it| it.is_editor() || it.kind == Kind::Text);
    // Its text is known only once it has the focus.
    if matches!(editors.as_slice(), [] | [Field { kind: Kind::Drawn, .. }]) {
        return Ok(editors.pop());
    }
    let texts: Vec<&str> = editors.iter().map(|it| it.value.as_str()).collect();
    let (which, _) = passage::only(&texts, wanted, &tab.words_for(field.node), field.secret)?;
    Ok(editors.into_iter().nth(which))
}

fn aimed_at(editor: &Field, field: &Field, located: Located) -> Located {
    if editor.node == field.node { located } else { Located { node: editor.node, point: None } }
}

async fn replace_text(cx: &Cx, step: &Step) -> Result<Output> {
    let (target, text) = (target(step)?, with_line_feeds(value(step)?));
    let Some(wanted) = find(step) else {
        return fill::enter(cx, step, target, &text).await.map(|_| Output::default());
    };
    let attempt = async || {
        let (tab, located, field) = locate_field(cx, target).await?;
        let editor =
            editor_with(&tab, &field, &wanted).await?.ok_or_else(|| not_a_field(&tab, located.node))?;
        Edit::begin(cx, &tab, aimed_at(&editor, &field, located), &editor, &text).await
    };
    let edit = &mut cx.patiently(step, attempt).await?;
    if edit.before.kind == Kind::Drawn {
        edit.read_by_copying().await?;
    }
    let old = edit.before.value.clone();
    let (_, found) = passage::only(&[&old], &wanted, &edit.words, edit.before.secret)?;
    match edit.before.kind {
        Kind::Rich => rich::replace(edit, found, &text).await?,
        _ if edit.before.is_editor() => document::replace(edit, Some(found), &text).await?,
        _ => line::fill(edit, line::one_line(&edit.words, &passage::spliced(&old, &found, &text))?).await?,
    }
    Ok(Output::default())
}

async fn select_text(cx: &Cx, step: &Step) -> Result<Output> {
    let wanted = find(step).unwrap_or_default();
    let attempt = async || {
        let (tab, located, field) = locate_field(cx, target(step)?).await?;
        let editor = match editor_with(&tab, &field, &wanted).await {
            // The words may stand beside the fields.
            Err(error) if error.code == Code::TargetNotFound && field.kind == Kind::None => None,
            outcome => outcome?,
        };
        let mark = cx.mark(&tab, Some(editor.as_ref().unwrap_or(&field).node.document));
        let holder = match editor {
            Some(editor) => {
                focus::give_focus(cx, &tab, aimed_at(&editor, &field, located), &editor, Caret::Kept).await?
            }
            None => as_text(&tab, located).await?,
        };
        Ok((mark, holder))
    };
    let (mark, holder) = cx.patiently(step, attempt).await?;
    let (tab, node) = (&mark.tab, holder.node);
    let words = tab.words_for(node);
    if holder.kind == Kind::Drawn {
        let message = format!("{words} keeps its selection to itself. Select with Shift and the arrow keys.");
        return Err(Code::TargetUnsuitable.error(message));
    }
    let (_, found) = passage::only(&[&holder.value], &wanted, &words, holder.secret)?;
    let span = passage::span(&holder.value, &found);
    tab.probe::<()>(node.document, "selectSpan", json!([node.local, span])).await?;
    cx.settle(&mark).await?;
    let is_field = holder.kind != Kind::None;
    let now = if is_field { Field::read(tab, node).await? } else { Field::as_text(tab, node).await? };
    match now.is_some_and(|now| now.selection == Some(span) && now.value == holder.value) {
        true => Ok(Output::default()),
        false => Err(Code::NoEffect.error(format!("{words} did not keep {} selected.", quote(&wanted, 80)))),
    }
}

async fn as_text(tab: &Rc<Tab>, located: Located) -> Result<Field> {
    tab.aim(located, Reach::HOVER).await?;
    Field::as_text(tab, located.node).await?.ok_or_else(|| tab.left_page(located.node))
}
