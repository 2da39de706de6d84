//! The shell's bookmarks and scripts in the profile's storage. Each item has a key of its own.

use chrome::storage::{self, Record, Stored};
use serde::{Deserialize, Serialize};
use wire::{FreeForm, Result};

use crate::call::gate::Call;

const PREFIX: &str = "shell.";
const VERSION: u32 = 1;

#[derive(Serialize, Deserialize)]
struct Item {
    value: FreeForm,
}

#[derive(Serialize)]
pub enum Shelved {
    Absent,
    Read(FreeForm),
    /// Of another version.
    Unreadable,
}

pub async fn keys(call: &Call) -> Result<Vec<String>> {
    let all = call.browser().call(storage::lasting_keys()).await?;
    Ok(all.iter().filter_map(|key| Some(key.strip_prefix(PREFIX)?.to_owned())).collect())
}

pub async fn read(call: &Call, key: &str) -> Result<Shelved> {
    Ok(match Record::lasting(&[PREFIX, key].concat(), VERSION).read(call.browser()).await? {
        Stored::Absent => Shelved::Absent,
        Stored::Read(Item { value }) => Shelved::Read(value),
        Stored::Unreadable(_) => Shelved::Unreadable,
    })
}

/// With no value, it removes the item.
pub async fn write(call: &Call, key: &str, value: Option<FreeForm>) -> Result<()> {
    let key = [PREFIX, key].concat();
    let record = Record::lasting(&key, VERSION);
    call.browser()
        .call(value.map_or_else(|| record.remove(), |value| record.overwrite(&Item { value })))
        .await
}
