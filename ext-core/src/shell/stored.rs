//! Bookmarks and scripts, which last as long as the browser's profile.

use std::rc::Rc;

use page::files::closest;
use policy::Tier;
use serde::Serialize;
use serde::de::DeserializeOwned;
use serde_json::{Value, json};
use wire::{Code, Result};

use super::Shell;
use crate::engine::DEFAULT_TIMEOUT_MS;

const FORMAT: u64 = 1;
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
        format!("shell.{self}.{name}")
    }
}

impl Shell<'_> {
    fn is_read_only(&self) -> bool {
        self.cx().rules().permit(self.command, Tier::Write).is_err()
    }

    /// A writer in the same lane never runs them.
    fn unstored(&self) -> impl Iterator<Item = (&String, &Value)> {
        self.state.unstored.iter().filter(|_| self.is_read_only())
    }

    /// Sets or removes an item. The panel runs the profile's scripts with every tier, so a read-only caller
    /// changes none of those, and its own last only as long as its lane.
    async fn change(&mut self, key: String, record: Option<Value>) -> Result<()> {
        self.refuse_write_after_failure()?;
        let is_own = self.unstored().any(|(own, _)| *own == key);
        if is_own
            || (self.is_read_only()
                && self.chrome("storage.local.get", json!([key])).await?.get(&key).is_none())
        {
            let unstored = Rc::make_mut(&mut self.state.unstored);
            match record {
                Some(record) => unstored.insert(key, record),
                None => unstored.remove(&key),
            };
            self.notices.push("(this server is read-only, so that lasts only as long as the lane)".into());
            return Ok(());
        }
        let changing = async {
            match record {
                Some(record) => self.chrome("storage.local.set", json!([{ key: record }])).await,
                None => self.chrome("storage.local.remove", json!([key])).await,
            }
        };
        self.cx().guarded(self.command, Tier::Write, DEFAULT_TIMEOUT_MS, changing).await.map(drop)
    }

    pub(super) async fn stored_names(&self, shelf: Shelf) -> Result<Vec<String>> {
        let keys = self.chrome("storage.local.getKeys", json!([])).await?;
        let keys = keys.as_array().into_iter().flatten().filter_map(Value::as_str);
        let mut names: Vec<String> = keys
            .chain(self.unstored().map(|(key, _)| key.as_str()))
            .filter_map(|key| Some(key.strip_prefix(&shelf.key(""))?.to_owned()))
            .collect();
        names.sort();
        names.dedup();
        Ok(names)
    }

    pub(super) async fn fetch<T: DeserializeOwned>(&self, shelf: Shelf, name: &str) -> Result<T> {
        let key = shelf.key(name);
        let found = self.chrome("storage.local.get", json!([key])).await?;
        let own = self.unstored().find(|(own, _)| **own == key).map(|(_, record)| record);
        let Some(record) = own.or(found.get(&key)) else { return Err(self.missing(shelf, name).await?) };
        let value = T::deserialize(&record["value"]).ok().filter(|_| record["version"] == FORMAT);
        value.ok_or_else(|| {
            Code::VersionMismatch.error(format!(
                "{name}: this {shelf} was saved by another version of tabwright. Update the extension, or save it again."
            ))
        })
    }

    pub(super) async fn store(&mut self, shelf: Shelf, name: &str, value: impl Serialize) -> Result<()> {
        let is_plain = name.chars().all(|letter| letter.is_alphanumeric() || "_-.".contains(letter));
        if !is_plain || !(1..=MAX_NAME_CHARS).contains(&name.chars().count()) {
            let rule =
                format!("a name is 1 to {MAX_NAME_CHARS} letters, digits, dots, dashes and underscores");
            return Err(Code::InvalidRequest.error(format!("{name:.40}: {rule}.")));
        }
        let record = json!({"version": FORMAT, "value": value});
        if record.to_string().len() > MAX_BYTES {
            return Err(
                Code::LimitExceeded.error(format!("A {shelf} holds at most {MAX_BYTES} bytes. Shorten it."))
            );
        }
        if self.stored_names(shelf).await?.iter().filter(|other| *other != name).count() >= MAX_ITEMS {
            return Err(
                Code::LimitExceeded.error(format!("There are {MAX_ITEMS} {shelf}s already. Delete one."))
            );
        }
        self.change(shelf.key(name), Some(record)).await
    }

    pub(super) async fn discard(&mut self, shelf: Shelf, name: &str) -> Result<()> {
        if !self.stored_names(shelf).await?.iter().any(|stored| stored == name) {
            return Err(self.missing(shelf, name).await?);
        }
        self.change(shelf.key(name), None).await
    }

    async fn missing(&self, shelf: Shelf, name: &str) -> Result<wire::Error> {
        let names = self.stored_names(shelf).await?.into_iter().map(|name| (name.to_lowercase(), name));
        let alike = closest(name, names, 1).pop();
        let advice = alike
            .map_or_else(|| format!("Run {shelf} to list them."), |alike| format!("Did you mean {alike}?"));
        Ok(Code::TargetNotFound.error(format!("{name:.64}: no such {shelf}. {advice}")))
    }
}
