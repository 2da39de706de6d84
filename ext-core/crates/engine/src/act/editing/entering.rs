//! Puts text in a field of one line, and takes it out again.

use chrome::input::keys;
use page::notation::{Notation, Wanted};
use wire::Result;

use crate::act::editing::edit::Edit;

/// A field that mangles inserted text gets up to this many keys instead.
pub const MAX_KEYS: usize = 200;

#[derive(Clone, Copy, PartialEq)]
pub enum Keying {
    Inserted,
    Typed,
}

/// Empties the field. A mask may then show a zero or a prefix, which the next key should replace.
pub async fn clear(edit: &mut Edit<'_>) -> Result<()> {
    edit.refocus().await?;
    // In an empty field, Backspace would remove the tag before it.
    if !edit.now.value.is_empty() || edit.now.input_type == "number" {
        edit.select(None).await?;
        edit.press("Backspace").await?;
        edit.rest().await?;
    }
    match edit.now.value.contains(|it: char| it.is_ascii_digit()) && !edit.now.value.starts_with('+') {
        true => edit.select(None).await,
        false => Ok(()),
    }
}

pub async fn insert(edit: &mut Edit<'_>, text: &str) -> Result<()> {
    put(edit, text, Keying::Inserted).await
}

pub async fn put(edit: &mut Edit<'_>, text: &str, way: Keying) -> Result<()> {
    if way == Keying::Typed || text.is_empty() {
        clear(edit).await?;
        return edit.type_keys(text).await;
    }
    edit.refocus().await?;
    if !edit.now.value.is_empty() || edit.now.input_type == "number" {
        edit.select(None).await?;
    }
    edit.send(keys::pasting(text)).await
}

pub async fn restore(edit: &mut Edit<'_>, notation: &Notation) -> Result<bool> {
    let old = Wanted::new(&edit.before.value);
    // On a till, the 3 that a page began with is entered as 3.00, and shown so.
    let is_back = |edit: &Edit| {
        edit.has_old_value() || (old.number().is_some() && old.is_held(&edit.now.value, notation))
    };
    if is_back(edit) && (edit.is_restored().await? || is_back(edit)) {
        return Ok(true);
    }
    let spellings = old.spellings(notation).unwrap_or_default();
    let typed = spellings.iter().filter(|it| it.chars().count() <= MAX_KEYS).map(|it| (it, Keying::Typed));
    for (text, way) in std::iter::once((&old.text, Keying::Inserted)).chain(typed) {
        put(edit, text, way).await?;
        edit.rest().await?;
        if is_back(edit) && (edit.is_restored().await? || is_back(edit)) {
            return Ok(true);
        }
    }
    edit.is_restored().await
}
