//! fillForm: several fields in turn, and a last look that none has undone another.

use futures::future::try_join_all;
use page::notation::{Notation, Wanted};
use page::{NodeId, Ref};
use serde_json::Value;
use wire::step::{Arg, Step, Target};
use wire::text::quote;
use wire::{Code, Result};

use super::fill::{FILL, enter};
use super::{Operation, required};
use crate::engine::Cx;
use crate::engine::reply::Output;
use crate::engine::tab::Look;
use crate::engine::widgets::field::{Field, is_field, mismatch, unread};
use crate::engine::widgets::focus::Sequel;

const MAX_FIELDS: usize = 100;

pub const FILL_FORM: Operation = Operation {
    name: "fillForm",
    takes: &[Arg::Fields],
    help: "fields",
    prepare: |step| form_fields(step).map(|_| None),
    run: |cx, step| Box::pin(fill_form(cx, step)),
    ..FILL
};

fn form_fields(step: &Step) -> Result<Vec<(&str, String)>> {
    let fields = required(step, &step.fields, "fields")?;
    if !(1..=MAX_FIELDS).contains(&fields.len()) {
        return Err(Code::InvalidRequest.error(format!("fillForm takes from 1 to {MAX_FIELDS} fields.")));
    }
    let text = |key: &str, value: &Value| match value {
        Value::String(text) => Ok(text.clone()),
        Value::Number(_) | Value::Bool(_) => Ok(value.to_string()),
        _ => Err(Code::InvalidRequest.error(format!("The value for {} must be text.", quote(key, 60)))),
    };
    fields.iter().map(|(key, value)| Ok((key.as_str(), text(key, value)?))).collect()
}

async fn target_of(cx: &Cx, key: &str) -> Result<Target> {
    let tab = cx.page(Look::Quick).await?;
    let is_field_here = |id: &NodeId| tab.read(|tree, _| tree.get(*id).is_some_and(is_field));
    let has_syntax = key.starts_with(['#', '.']) || key.contains(['[', '>']);
    let (text, mut target) = (Some(key.to_owned()), Target::default());
    match tab.by_selector(key, None, true).await {
        _ if Ref::parse(key).is_some() => target.node_id = text,
        Ok(matches) if has_syntax || matches.iter().any(is_field_here) => target.selector = text,
        _ => target.name = text,
    }
    Ok(target)
}

async fn fill_form(cx: &Cx, step: &Step) -> Result<Output> {
    let (sequel, mut filled) = (Sequel::expected(cx), Vec::<Filled>::new());
    let mut fields = form_fields(step)?.into_iter().enumerate().peekable();
    while let Some((done, (key, value))) = fields.next() {
        if fields.peek().is_some() { Sequel::Field } else { sequel }.announce(cx);
        let target = target_of(cx, key).await?;
        let next = Step { target: Some(target.clone()), ..Step::default() };
        let entering = async {
            super::pending::commit_before(cx, &FILL, &next).await?;
            enter(cx, step, &target, &value).await
        };
        let node = entering.await;
        let node = node.map_err(|error| error.with("field", key).with("fieldsFilled", done))?;
        filled.retain(|earlier| earlier.node != node);
        if fields.peek().is_some() {
            let tab = cx.chosen_tab()?;
            let read = Field::read(&tab, node).await?;
            filled.extend(read.map(|field| Filled {
                key,
                node,
                words: tab.words_for(node),
                value: field.value,
            }));
        }
    }
    let tab = cx.chosen_tab()?;
    // The last field may have sent the form.
    let reading = try_join_all(filled.iter().map(|it| Field::read(&tab, it.node)));
    let held = tab.unless_navigating(reading).await.unwrap_or_default();
    for (earlier, now) in filled.iter().zip(held) {
        let mut error = match now {
            Some(now) if Wanted::new(&earlier.value).is_held(&now.value, &Notation::default()) => continue,
            Some(now) => mismatch(&tab, now.node, &now),
            None => unread(&earlier.words),
        };
        error.message +=
            " That was after the focus had left it. If it depends on another field, fill it last.";
        return Err(error.with("field", earlier.key));
    }
    Ok(Output::default())
}

struct Filled<'s> {
    key: &'s str,
    node: NodeId,
    words: String,
    value: String,
}
