//! Bookmarks and scripts, which last as long as the browser's profile.

use std::rc::Rc;

use engine::Op;
use engine::act::shelf::Shelved;
use ops::files::shelf_keys::ShelfKeys;
use ops::files::shelf_read::ShelfRead;
use ops::files::shelf_write::ShelfWrite;
use page::files::closest;
use policy::Tier;
use serde::Serialize;
use serde::de::DeserializeOwned;
use serde_json::{Value, json};
use wire::{Code, Result};

use crate::shell::context::Shell;
use crate::shell::{driver, setback};

const MAX_ITEMS: usize = 200;
const MAX_BYTES: usize = 16_384;
const MAX_NAME_CHARS: usize = 64;

#[derive(Clone, Copy, strum::Display)]
pub enum Shelf {
    #[strum(to_string = "bookmark")]
    Bookmarks,
    #[strum(to_string = "script")]
    Scripts,
}

impl Shelf {
    /// Each item has a key of its own, so two lanes that save at once lose nothing.
    fn key(self, name: &str) -> String {
        format!("{self}.{name}")
    }
}

fn is_read_only(shell: &Shell) -> bool {
    shell.exchange.rules().permit(shell.command, Tier::Write).is_err()
}

/// A writer in the same lane never runs them.
fn unstored(shell: &Shell) -> impl Iterator<Item = (&String, &Value)> {
    shell.state.unstored.iter().filter(|_| is_read_only(shell))
}

/// Sets or removes an item. The panel runs the profile's scripts with every tier, so a read-only caller
/// changes none of those, and its own last only as long as its lane.
async fn change(shell: &mut Shell, key: String, record: Option<Value>) -> Result<()> {
    setback::refuse_write_after_failure(shell)?;
    let is_own = unstored(shell).any(|(own, _)| *own == key);
    if is_own || (is_read_only(shell) && matches!(read(shell, &key).await?, Shelved::Absent)) {
        let unstored = Rc::make_mut(&mut shell.state.unstored);
        match record {
            Some(record) => unstored.insert(key, record),
            None => unstored.remove(&key),
        };
        shell.notices.push("(this server is read-only, so that lasts only as long as the lane)".into());
        return Ok(());
    }
    let manner = driver::manner(shell, ShelfWrite::SPEC);
    engine::perform(&shell.exchange, &ShelfWrite { key, value: record }, &manner).await
}

pub async fn stored_names(shell: &Shell, shelf: Shelf) -> Result<Vec<String>> {
    let stored = driver::run(shell, &ShelfKeys {}).await?.keys;
    let keys = stored.iter().map(String::as_str);
    let mut names: Vec<String> = keys
        .chain(unstored(shell).map(|(key, _)| key.as_str()))
        .filter_map(|key| Some(key.strip_prefix(&shelf.key(""))?.to_owned()))
        .collect();
    names.sort();
    names.dedup();
    Ok(names)
}

pub async fn fetch<T: DeserializeOwned>(shell: &Shell, shelf: Shelf, name: &str) -> Result<T> {
    let key = shelf.key(name);
    let own = unstored(shell).find(|(own, _)| **own == key).map(|(_, value)| Shelved::Read(value.clone()));
    let value = match own.unwrap_or(read(shell, &key).await?) {
        Shelved::Absent => return Err(missing(shell, shelf, name).await?),
        Shelved::Read(value) => T::deserialize(value).ok(),
        Shelved::Unreadable => None,
    };
    value.ok_or_else(|| {
        Code::VersionMismatch.error(format!(
            "{name}: this {shelf} was saved by another version of tabwright. Update the extension, or save it again."
        ))
    })
}

pub async fn store(shell: &mut Shell, shelf: Shelf, name: &str, value: impl Serialize) -> Result<()> {
    let is_plain = name.chars().all(|letter| letter.is_alphanumeric() || "_-.".contains(letter));
    if !is_plain || !(1..=MAX_NAME_CHARS).contains(&name.chars().count()) {
        let rule = format!("a name is 1 to {MAX_NAME_CHARS} letters, digits, dots, dashes and underscores");
        return Err(Code::InvalidRequest.error(format!("{name:.40}: {rule}.")));
    }
    let record = json!(value);
    if record.to_string().len() > MAX_BYTES {
        return Err(
            Code::LimitExceeded.error(format!("A {shelf} holds at most {MAX_BYTES} bytes. Shorten it."))
        );
    }
    if stored_names(shell, shelf).await?.iter().filter(|other| *other != name).count() >= MAX_ITEMS {
        return Err(Code::LimitExceeded.error(format!("There are {MAX_ITEMS} {shelf}s already. Delete one.")));
    }
    change(shell, shelf.key(name), Some(record)).await
}

pub async fn discard(shell: &mut Shell, shelf: Shelf, name: &str) -> Result<()> {
    if !stored_names(shell, shelf).await?.iter().any(|stored| stored == name) {
        return Err(missing(shell, shelf, name).await?);
    }
    change(shell, shelf.key(name), None).await
}

async fn missing(shell: &Shell, shelf: Shelf, name: &str) -> Result<wire::Error> {
    let names = stored_names(shell, shelf).await?.into_iter().map(|name| (name.to_lowercase(), name));
    let alike = closest(name, names, 1).pop();
    let advice =
        alike.map_or_else(|| format!("Run {shelf} to list them."), |alike| format!("Did you mean {alike}?"));
    Ok(Code::TargetNotFound.error(format!("{name:.64}: no such {shelf}. {advice}")))
}

async fn read(shell: &Shell, key: &str) -> Result<Shelved> {
    Ok(driver::run(shell, &ShelfRead { key: key.to_owned() }).await?.item)
}
