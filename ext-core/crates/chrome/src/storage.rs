//! Records in Chromium's storage. Each has a version, and one that cannot be read is never written over.

use serde::Serialize;
use serde::de::DeserializeOwned;
use serde_json::{Value, json};
use wire::{Code, FreeForm, Result};

use crate::api::{Api, ask, tell};
use crate::browser::Browser;

#[derive(Clone, Copy, PartialEq)]
enum Area {
    Local,
    Session,
}

#[derive(Clone, Copy)]
pub struct Record<'k> {
    area: Area,
    key: &'k str,
    version: u32,
}

pub enum Stored<T> {
    Absent,
    Read(T),
    /// Of another version, or damaged.
    Unreadable(FreeForm),
}

impl<T> Stored<T> {
    pub fn ok(self) -> Option<T> {
        if let Self::Read(read) = self { Some(read) } else { None }
    }
}

impl<'k> Record<'k> {
    /// It lasts as long as the profile.
    pub const fn lasting(key: &'k str, version: u32) -> Self {
        Self { area: Area::Local, key, version }
    }

    /// It outlives the worker. It is in memory, and Chromium drops it when the browser or the extension restarts.
    pub const fn passing(key: &'k str, version: u32) -> Self {
        Self { area: Area::Session, key, version }
    }

    fn method(self, local: &'static str, session: &'static str) -> &'static str {
        if self.area == Area::Local { local } else { session }
    }

    pub async fn read<T: DeserializeOwned>(self, browser: &Browser) -> Result<Stored<T>> {
        let method = self.method("storage.local.get", "storage.session.get");
        let mut found: Value = browser.call(ask(method, json!([self.key]))).await?;
        let record = found.get_mut(self.key).map(Value::take).unwrap_or_default();
        Ok(match T::deserialize(&record) {
            _ if record.is_null() => Stored::Absent,
            Ok(read) if record["version"] == self.version => Stored::Read(read),
            _ => Stored::Unreadable(record),
        })
    }

    pub async fn write<T: Serialize + DeserializeOwned>(self, browser: &Browser, content: &T) -> Result<()> {
        if let Stored::Unreadable(_) = self.read::<T>(browser).await? {
            return Err(Code::VersionMismatch.error(format!(
                "The stored {} record is damaged or from a newer tabwright, so it was left as it is. Update \
                 the extension, or remove it and add it again.",
                self.key
            )));
        }
        browser.call(self.overwrite(content)).await
    }

    /// Whatever is there. `content` is a struct, which gains the field `version`.
    pub fn overwrite(self, content: &impl Serialize) -> Api<()> {
        let mut record = json!({"version": self.version});
        if let (Value::Object(fields), Value::Object(content)) = (&mut record, json!(content)) {
            fields.extend(content);
        }
        tell(self.method("storage.local.set", "storage.session.set"), json!([{ self.key: record }]))
    }

    pub fn remove(self) -> Api<()> {
        tell(self.method("storage.local.remove", "storage.session.remove"), json!([self.key]))
    }
}

pub fn lasting_keys() -> Api<Vec<String>> {
    ask("storage.local.getKeys", json!([]))
}

/// Grants and tokens are for the worker and the extension's pages, not for the probe.
pub fn keep_from_pages() -> Api<()> {
    tell("storage.local.setAccessLevel", json!([{"accessLevel": "TRUSTED_CONTEXTS"}]))
}
