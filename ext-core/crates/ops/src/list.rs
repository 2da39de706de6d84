//! The way to meet each operation by its type.

use engine::Op;
use schemars::JsonSchema;
use serde::Serialize;
use serde::de::DeserializeOwned;

pub trait List {
    fn add<O: Op + Default + Serialize + DeserializeOwned + JsonSchema>(&mut self);
}
