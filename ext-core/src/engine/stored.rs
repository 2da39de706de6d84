//! Records in Chromium's storage. Each has a version, and one that cannot be read is never written over.

use serde::Serialize;
use serde::de::DeserializeOwned;
use serde_json::{Value, json};
use wire::{Code, Result};

use crate::browser::Browser;

/// A record of `chrome.storage.local`.
pub struct Record {
    pub key: &'static str,
    pub version: u32,
}

pub enum Stored<T> {
    Absent,
    Read(T),
    /// Of another version, or damaged.
    Unreadable(Value),
}

impl<T: DeserializeOwned> Stored<T> {
    pub fn of(record: &Value, version: u32) -> Self {
        match T::deserialize(record) {
            _ if record.is_null() => Self::Absent,
            Ok(read) if record["version"] == version => Self::Read(read),
            _ => Self::Unreadable(record.clone()),
        }
    }
}

impl Record {
    pub async fn read<T: DeserializeOwned>(&self, browser: &Browser) -> Result<Stored<T>> {
        let found = browser.api("storage.local.get", json!([self.key])).await?;
        Ok(Stored::of(&found[self.key], self.version))
    }

    pub async fn write<T: Serialize + DeserializeOwned>(&self, browser: &Browser, content: &T) -> Result<()> {
        if let Stored::Unreadable(_) = self.read::<T>(browser).await? {
            return Err(Code::VersionMismatch.error(format!(
                "The stored {} record is damaged or from a newer tabwright, so it was left as it is. Update \
                 the extension, or remove it and add it again.",
                self.key
            )));
        }
        let mut record = json!(content);
        if let Value::Object(fields) = &mut record {
            fields.insert("version".into(), self.version.into());
        }
        browser.api("storage.local.set", json!([{ self.key: record }])).await.map(drop)
    }
}
