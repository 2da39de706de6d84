//! Splices in TOML, where an entry may be a table with a header, dotted keys or an inline table.

use std::cmp::Reverse;
use std::ops::Range;

use serde_json::Value;
use toml_edit::{Document, InlineTable, Item, Key, Table};

use super::fault::Fault;
use super::lines::{self, BLANKS};

pub fn read(text: &str) -> Result<Value, Fault> {
    Ok(from_table(parse(text)?.as_table()))
}

pub fn add(text: &str, section: &str, name: &str, entry: &Value) -> Result<String, Fault> {
    match parse(text)?.get(section) {
        None | Some(Item::Table(_)) => {
            let space = if text.is_empty() { "" } else { "\n" };
            let fields = entry.as_object().into_iter().flatten();
            let fields: String =
                fields.map(|(name, value)| format!("\n{}", assignment(name, value))).collect();
            Ok(lines::append(text, &format!("{space}[{section}.{name}]{fields}")))
        }
        // No header may extend an inline table.
        Some(Item::Value(toml_edit::Value::InlineTable(table))) => {
            let (before, after) = text.split_at(table.span().ok_or(Fault::Layout)?.start + 1);
            let comma = if table.is_empty() { "" } else { "," };
            Ok(format!("{before} {}{comma}{after}", assignment(name, entry)))
        }
        Some(other) => {
            let start = other.span().map_or(0, |span| span.start);
            Err(Fault::at(text, start, format!("{section} should be a table")))
        }
    }
}

/// Where only values differ, they are rewritten in place, so that the entry's comments stay.
pub fn update(text: &str, section: &str, name: &str, old: &Value, new: &Value) -> Result<String, Fault> {
    let document = parse(text)?;
    let in_place = || {
        let (old, new) = old.as_object().zip(new.as_object()).filter(|(old, new)| old.len() == new.len())?;
        let entry = document.get(section)?.get(name)?;
        let changed = new.iter().filter(|(field, value)| old.get(*field) != Some(value));
        changed.map(|(field, value)| Some((entry.get(field)?.as_value()?.span()?, render(value)))).collect()
    };
    let Some::<Vec<_>>(mut splices) = in_place() else {
        return add(&remove(text, section, name)?, section, name, new);
    };
    splices.sort_by_key(|(span, _)| Reverse(span.start));
    let mut text = text.to_owned();
    splices.into_iter().for_each(|(span, value)| text.replace_range(span, &value));
    Ok(text)
}

pub fn remove(text: &str, section: &str, name: &str) -> Result<String, Fault> {
    let document = parse(text)?;
    let parent = document.get(section).ok_or(Fault::Layout)?;
    if let Some(table) = parent.as_inline_table() {
        return remove_inline(text, table, name).ok_or(Fault::Layout);
    }
    let mut blocks = Vec::new();
    collect_blocks(parent.get(name).ok_or(Fault::Layout)?, &mut blocks);
    blocks.sort_by_key(|block| Reverse(block.start));
    let mut text = text.to_owned();
    for block in blocks {
        let (mut start, end) = (lines::start(&text, block.start), lines::end(&text, block.end));
        // A header takes the blank line above it along.
        if lines::begins_line(&text, block.start) {
            let above = lines::break_before(&text, start);
            start = above.filter(|above| lines::start(&text, *above) == *above).unwrap_or(start);
        }
        lines::cut(&mut text, start..end);
    }
    Ok(text)
}

fn remove_inline(text: &str, table: &InlineTable, name: &str) -> Option<String> {
    let (key, value) = table.get_key_value(name)?;
    let (before, after) = (text[..key.span()?.start].trim_end_matches(BLANKS), &text[value.span()?.end..]);
    Some(match after.trim_start_matches(BLANKS).strip_prefix(',') {
        Some(after) => [before, after].concat(),
        None => [before.strip_suffix(',').unwrap_or(before), after].concat(),
    })
}

/// The stretches of text that define `item`. None overlaps another.
fn collect_blocks(item: &Item, blocks: &mut Vec<Range<usize>>) {
    match item {
        Item::Table(table) => collect_table(table, blocks),
        Item::ArrayOfTables(tables) => tables.iter().for_each(|table| collect_table(table, blocks)),
        other => blocks.extend(other.span()),
    }
}

fn collect_table(table: &Table, blocks: &mut Vec<Range<usize>>) {
    let mut inner = Vec::new();
    table.iter().for_each(|(_, item)| collect_blocks(item, &mut inner));
    if let Some(header) = table.span().filter(|_| !table.is_implicit() && !table.is_dotted()) {
        let ends = table.get_values().into_iter().filter_map(|(_, value)| Some(value.span()?.end));
        let whole = header.start..ends.fold(header.end, usize::max);
        inner.retain(|block| !whole.contains(&block.start));
        inner.push(whole);
    }
    blocks.append(&mut inner);
}

fn parse(text: &str) -> Result<Document<&str>, Fault> {
    Document::parse(text)
        .map_err(|error| Fault::in_syntax(text, error.span().map_or(0, |span| span.start), error.message()))
}

fn from_table(table: &Table) -> Value {
    let from_item = |item: &Item| match item {
        Item::None => Value::Null,
        Item::Value(value) => from_value(value),
        Item::Table(table) => from_table(table),
        Item::ArrayOfTables(tables) => tables.iter().map(from_table).collect(),
    };
    table.iter().map(|(name, item)| (name, from_item(item))).collect()
}

fn from_value(value: &toml_edit::Value) -> Value {
    use toml_edit::Value::*;
    match value {
        String(text) => text.value().as_str().into(),
        Integer(number) => (*number.value()).into(),
        Float(number) => (*number.value()).into(),
        Boolean(truth) => (*truth.value()).into(),
        Datetime(time) => time.value().to_string().into(),
        Array(items) => items.iter().map(from_value).collect(),
        InlineTable(table) => table.iter().map(|(name, value)| (name, from_value(value))).collect(),
    }
}

fn assignment(name: &str, value: &Value) -> String {
    format!("{} = {}", Key::new(name), render(value))
}

/// JSON's strings, numbers and truth values are TOML's too.
fn render(value: &Value) -> String {
    match value {
        Value::Array(items) => format!("[{}]", Vec::from_iter(items.iter().map(render)).join(", ")),
        Value::Object(fields) => {
            format!(
                "{{ {} }}",
                Vec::from_iter(fields.iter().map(|(name, it)| assignment(name, it))).join(", ")
            )
        }
        other => other.to_string(),
    }
}
