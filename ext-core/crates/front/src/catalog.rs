//! The operations by name, each with the schema of its arguments.

use std::sync::LazyLock;

use engine::{AnyOp, Op, Spec};
use schemars::JsonSchema;
use serde::de::DeserializeOwned;
use serde_json::Value;
use wire::{Code, Result};

use crate::conforming;
use crate::schema::{self, Schema};

pub struct Entry {
    pub spec: &'static Spec,
    pub read: fn(Value) -> Result<Box<dyn AnyOp>>,
    schema: LazyLock<Schema>,
}

impl Entry {
    pub const fn of<O: Op + DeserializeOwned + JsonSchema>() -> Self {
        Self {
            spec: O::SPEC,
            read: |arguments| Ok(Box::new(conforming::parse::<O>(arguments)?)),
            schema: LazyLock::new(schema::of::<O>),
        }
    }

    pub fn schema(&self) -> &Schema {
        &self.schema
    }
}

struct Entries(Vec<Entry>);

impl ops::List for Entries {
    fn add<O: Op + DeserializeOwned + JsonSchema>(&mut self) {
        self.0.push(Entry::of::<O>());
    }
}

pub fn all() -> impl Iterator<Item = &'static Entry> {
    static ALL: LazyLock<Entries> = LazyLock::new(|| {
        let mut entries = Entries(Vec::new());
        ops::list(&mut entries);
        entries
    });
    ALL.0.iter()
}

pub fn named(name: &str) -> Result<&'static Entry> {
    all()
        .find(|entry| entry.spec.name == name)
        .ok_or_else(|| Code::InvalidRequest.error(format!("There is no action {name:.40}.")))
}
