//! Reads a stored bookmark or script.

use engine::act::shelf::{self, Shelved};

use crate::prelude::*;

#[derive(Default, Serialize, Deserialize, JsonSchema)]
pub struct ShelfRead {
    pub key: String,
}

impl Op for ShelfRead {
    const SPEC: &'static Spec = &Spec::read("shelf-read", "Read a bookmark or a script.");
    type Output = Item;

    async fn run(&self, call: &Call) -> Result<Item> {
        Ok(Item { item: shelf::read(call, &self.key).await? })
    }
}

#[derive(Serialize)]
pub struct Item {
    pub item: Shelved,
}

impl Output for Item {}
