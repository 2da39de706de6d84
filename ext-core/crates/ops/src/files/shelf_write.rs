//! Stores a bookmark or a script or, with no value, removes it.

use engine::act::shelf;

use crate::prelude::*;

#[derive(Default, Serialize, Deserialize, JsonSchema)]
pub struct ShelfWrite {
    pub key: String,
    pub value: Option<FreeForm>,
}

impl Op for ShelfWrite {
    const SPEC: &'static Spec = &Spec::write("shelf-write", Effect::None, "Store a bookmark or a script.");
    type Output = ();

    async fn run(&self, call: &Call) -> Result<()> {
        shelf::write(call, &self.key, self.value.clone()).await
    }
}
