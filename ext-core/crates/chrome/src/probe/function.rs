//! A call of a function in the probe's world of one document.

use std::marker::PhantomData;

use serde::Deserialize;
use serde::de::DeserializeOwned;
use serde_json::{Value, json};
use wire::{Code, Error, Result};

use crate::cdp::runtime::Evaluated;
use crate::cdp::{Command, command};

const BY_NAME: &str = "function (name, given) { return tabwright[name](...JSON.parse(given)); }";

/// The extension's isolated world in one document.
#[derive(Debug, Clone)]
pub struct World {
    pub document: u32,
    pub frame: String,
    pub session: Option<String>,
    pub context: i64,
    pub unique_context: String,
}

#[must_use]
pub struct Function<T> {
    pub document: u32,
    declaration: &'static str,
    /// `Runtime.CallArgument`s.
    arguments: Value,
    returns: PhantomData<fn() -> T>,
}

#[derive(Deserialize)]
#[serde(transparent, bound = "")]
pub struct Returned<T>(Evaluated, #[serde(skip)] PhantomData<fn() -> T>);

impl<T> Function<T> {
    pub(super) fn new(document: u32, declaration: &'static str, arguments: Value) -> Self {
        Self { document, declaration, arguments, returns: PhantomData }
    }

    /// The arguments go as text, as chrome.debugger drops every null from an object.
    pub(super) fn named(document: u32, name: &str, arguments: Vec<Value>) -> Self {
        let arguments = json!([{"value": camel_case(name)}, {"value": Value::Array(arguments).to_string()}]);
        Self::new(document, BY_NAME, arguments)
    }

    pub fn in_world(self, world: &World) -> Command<Returned<T>> {
        call(world, self.declaration, self.arguments).giving("")
    }
}

fn call(world: &World, declaration: &str, arguments: Value) -> Command {
    let call = json!({
        "functionDeclaration": declaration,
        "uniqueContextId": world.unique_context,
        "arguments": arguments,
        "returnByValue": true,
        "awaitPromise": true,
        "silent": true,
    });
    command("Runtime.callFunctionOn", call)
}

pub(super) fn camel_case(name: &str) -> String {
    let mut words = name.split('_');
    let first = words.next().unwrap_or_default().to_owned();
    words
        .filter_map(|word| word.split_at_checked(1))
        .fold(first, |name, (head, tail)| name + &head.to_uppercase() + tail)
}

impl<T: DeserializeOwned> Returned<T> {
    pub fn read(answer: Result<Self>) -> Result<T> {
        serde_json::from_value(value_of(answer.map(|returned| returned.0))?)
            .map_err(|error| fault(&error.to_string()))
    }
}

fn value_of(answer: Result<Evaluated>) -> Result<Value> {
    // Chromium has many words for a context that is gone, and no other reason to refuse the call.
    let answer = answer
        .map_err(|error| if error.code == Code::BrowserOperationFailed { document_gone() } else { error })?;
    match answer.exception_details {
        Some(thrown) => {
            Err(fault(thrown.exception.description.unwrap_or_default().lines().next().unwrap_or_default()))
        }
        None => Ok(answer.result.value.unwrap_or_default()),
    }
}

fn fault(cause: &str) -> Error {
    Code::BrowserOperationFailed.error(format!("The page could not be read: {cause:.300}"))
}

pub fn document_gone() -> Error {
    Code::UnexpectedNavigation.error("The page went to another document meanwhile. Look at it again.")
}
