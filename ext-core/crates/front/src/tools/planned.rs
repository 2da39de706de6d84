//! An operation that a caller has named, with its arguments as they came.

use std::rc::Rc;

use engine::{AnyOp, Exchange, Manner};
use page::view::data::Data;
use serde_json::{Map, Value, json};
use wire::{Code, Locator, Result};

use crate::catalog::Entry;
use crate::shell::calls;
use crate::{conforming, schema};

pub const LOCATORS: [&str; 3] = ["target", "to", "next"];

pub struct Planned {
    pub entry: &'static Entry,
    arguments: Map<String, Value>,
}

impl Planned {
    pub fn new(entry: &'static Entry, mut arguments: Map<String, Value>) -> Result<Self> {
        arguments.retain(|_, value| !value.is_null());
        match schema::required(entry.schema()).find(|name| !arguments.contains_key(*name)) {
            Some(missing) => Err(Code::InvalidRequest.error(format!("{} needs {missing}.", entry.spec.name))),
            None => Ok(Self { entry, arguments }),
        }
    }

    /// For an argument that no schema shows.
    pub fn add(&mut self, name: &str, value: Value) {
        self.arguments.insert(name.to_owned(), value);
    }

    pub fn target(&self) -> Option<Locator> {
        conforming::parse(self.arguments.get("target")?.clone()).ok()
    }

    /// Fails for arguments that cannot work.
    pub fn checked(&self) -> Result<Box<dyn AnyOp>> {
        let op = (self.entry.read)(self.arguments.clone().into())?;
        op.check().map(|()| op)
    }

    /// A shell path is followed only now, as an earlier step may have changed the working directory.
    pub async fn perform(&self, exchange: &Rc<Exchange>, manner: &Manner) -> Result<Data> {
        let mut arguments = self.arguments.clone();
        for (_, locator) in arguments.iter_mut().filter(|(name, _)| LOCATORS.contains(&name.as_str())) {
            if let Some(path) = locator["path"].as_str().filter(|path| !path.trim().is_empty()) {
                locator["route"] = json!(calls::route(exchange, path).await?);
            }
        }
        let op = (self.entry.read)(arguments.into())?;
        Ok(engine::perform_any(exchange, &*op, manner).await?.data())
    }
}

/// Takes out the locators that say nothing, and returns the others.
pub fn tidy_locators(arguments: &mut Map<String, Value>) -> Result<Vec<Locator>> {
    let mut locators = Vec::new();
    for name in LOCATORS {
        match conforming::parse::<Option<Locator>>(arguments.get(name).cloned().unwrap_or_default())?
            .filter(|it| !it.is_blank())
        {
            Some(locator) => locators.push(locator.check().map(|()| locator)?),
            None => drop(arguments.shift_remove(name)),
        }
    }
    Ok(locators)
}
