//! A name of opencode-chromium, and the operation that it stands for.

use policy::Tier;
use serde_json::{Map, Value, json};

use crate::catalog;
use crate::legacy::parameters;
use crate::schema::{self, Schema};

#[derive(Clone, Copy)]
pub struct Granular {
    /// Of its tool, after `browser_`. With a dot in it, it is a capability alone.
    pub name: &'static str,
    pub capabilities: &'static [&'static str],
    pub help: &'static str,
    /// Names from `parameters`, apart by spaces. `*` follows a required one, and `~` one that is ignored.
    /// `@own` stands for all that the operation takes.
    pub takes: &'static str,
    pub operation: &'static str,
    /// The operation's arguments for an input. An `action` among them names another operation.
    pub arguments: fn(&Value) -> Value,
}

pub const fn declare(
    name: &'static str,
    takes: &'static str,
    help: &'static str,
    operation: &'static str,
    arguments: fn(&Value) -> Value,
) -> Granular {
    Granular { name, capabilities: &[], help, takes, operation, arguments }
}

impl Granular {
    pub const fn also(self, capabilities: &'static [&'static str]) -> Self {
        Self { capabilities, ..self }
    }

    pub fn is_tool(&self) -> bool {
        !self.name.contains('.')
    }

    /// A required `tabId` names a tab that is not yet the session's.
    pub fn works_in_tab(&self) -> bool {
        !self.required().any(|name| name == "tabId")
    }

    pub fn required(&self) -> impl Iterator<Item = &'static str> + use<> {
        self.takes.split_whitespace().filter_map(|word| word.strip_suffix('*'))
    }

    pub fn ignored(&self) -> impl Iterator<Item = &'static str> + use<> {
        self.takes.split_whitespace().filter_map(|word| word.strip_suffix('~'))
    }

    pub fn schema(&self) -> Schema {
        let mut properties = Map::new();
        for word in self.takes.split_whitespace() {
            match catalog::named(self.operation).ok().filter(|_| word == "@own") {
                Some(entry) => properties.extend(
                    schema::properties(entry.schema()).map(|(name, shape)| (name.clone(), shape.clone())),
                ),
                None => parameters::add(&mut properties, word),
            }
        }
        let fields = [
            ("type", json!("object")),
            ("properties", properties.into()),
            ("required", self.required().collect()),
        ];
        fields.into_iter().map(|(key, value)| (key.to_owned(), value)).collect()
    }

    pub fn safety(&self) -> &'static str {
        match (self.name, catalog::named(self.operation).map_or(Tier::Read, |entry| entry.spec.tier)) {
            ("history" | "clipboard_read_text" | "network.inspect" | "network.har", _) => "sensitive-read",
            // They change no page, but do change the browser or the session.
            ("trace_record" | "claim_tab" | "name_session" | "finalize", _) => "write",
            (_, Tier::Read) => "read",
            _ => "write",
        }
    }
}

pub fn same(input: &Value) -> Value {
    input.clone()
}

pub fn with(input: &Value, key: &str, value: Value) -> Value {
    let mut fields = input.clone();
    fields[key] = value;
    fields
}

/// The element that an input names, if it names one.
pub fn target(input: &Value) -> Value {
    let node = input.get("nodeId").unwrap_or(&input["containerNodeId"]);
    let target = json!({"nodeId": node, "selector": input["selector"], "x": input["x"], "y": input["y"]});
    if target.as_object().is_some_and(|fields| fields.values().all(Value::is_null)) {
        Value::Null
    } else {
        target
    }
}
