//! Lists the profile's bookmarks and scripts.

use engine::act::shelf;

use crate::prelude::*;

#[derive(Default, Serialize, Deserialize, JsonSchema)]
pub struct ShelfKeys {}

impl Op for ShelfKeys {
    const SPEC: &'static Spec = &Spec::read("shelf-keys", "List the stored bookmarks and scripts.");
    type Output = Keys;

    async fn run(&self, call: &Call) -> Result<Keys> {
        Ok(Keys { keys: shelf::keys(call).await? })
    }
}

#[derive(Serialize)]
pub struct Keys {
    pub keys: Vec<String>,
}

impl Output for Keys {}
