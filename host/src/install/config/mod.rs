//! A client's configuration file, with one entry put in or taken out.
//!
//! Edits are splices at the places that a parser reports, because the libraries' own editors reflow
//! commas and line ends. Each removal is the exact inverse of its insertion.

mod fault;
mod json;
mod lines;
#[cfg(test)]
mod tests;
mod toml;

use serde_json::{Map, Value, json};

pub use self::json::Traces;

pub use self::fault::Fault;

const BYTE_ORDER_MARK: &str = "\u{feff}";

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Format {
    /// With comments and trailing commas.
    Json,
    Toml,
}

#[derive(Debug, Clone)]
pub struct Config {
    format: Format,
    is_marked: bool,
    text: String,
    value: Value,
}

impl Config {
    pub fn parse(format: Format, bytes: &[u8]) -> Result<Self, Fault> {
        let text = str::from_utf8(bytes).map_err(|error| {
            let cause = "it is not UTF-8, which the client needs (UTF-16 or a Windows code page, perhaps)";
            Fault::at(&String::from_utf8_lossy(bytes), error.valid_up_to(), cause)
        })?;
        let is_marked = text.starts_with(BYTE_ORDER_MARK);
        let text = text.strip_prefix(BYTE_ORDER_MARK).unwrap_or(text).to_owned();
        Ok(Self { format, is_marked, value: read(format, &text)?, text })
    }

    pub fn value(&self) -> &Value {
        &self.value
    }

    pub fn to_bytes(&self) -> Vec<u8> {
        [if self.is_marked { BYTE_ORDER_MARK } else { "" }, &self.text].concat().into_bytes()
    }

    /// Whether a client that knows no comments or trailing commas can read it.
    pub fn is_plain_json(&self) -> bool {
        serde_json::from_str::<serde::de::IgnoredAny>(&self.text).is_ok()
    }

    /// Makes `section.name` equal to `entry`.
    pub fn set(
        &mut self,
        section: &str,
        name: &str,
        entry: &Value,
        traces: &mut Traces,
    ) -> Result<(), Fault> {
        let present = self.value[section].get(name);
        let text = match (self.format, present) {
            (_, Some(present)) if present == entry => return Ok(()),
            (Format::Json, Some(present)) => json::update(&self.text, section, name, present, entry),
            (Format::Json, None) => json::add(&self.text, section, Some(name), entry, traces),
            (Format::Toml, Some(present)) => toml::update(&self.text, section, name, present, entry),
            (Format::Toml, None) => toml::add(&self.text, section, name, entry),
        }?;
        let mut entries = self.entries(section);
        entries.insert(name.into(), entry.clone());
        self.accept(text, section, entries.into())
    }

    pub fn remove(&mut self, section: &str, name: &str, traces: &mut Traces) -> Result<(), Fault> {
        let mut entries = self.entries(section);
        if entries.shift_remove(name).is_none() {
            return Ok(());
        }
        let text = match self.format {
            Format::Json => json::remove(&self.text, section, json::Place::Name(name), traces),
            Format::Toml => toml::remove(&self.text, section, name),
        }?;
        self.accept(text, section, entries.into())
    }

    /// Appends to the list `section`. For JSON alone.
    pub fn push(&mut self, section: &str, item: &Value, traces: &mut Traces) -> Result<(), Fault> {
        let text = json::add(&self.text, section, None, item, traces)?;
        self.accept(text, section, self.items(section).iter().chain([item]).cloned().collect())
    }

    /// For JSON alone.
    pub fn remove_item(&mut self, section: &str, index: usize, traces: &mut Traces) -> Result<(), Fault> {
        let text = json::remove(&self.text, section, json::Place::Index(index), traces)?;
        let others = self.items(section).iter().enumerate().filter(|(at, _)| *at != index);
        self.accept(text, section, others.map(|(_, item)| item.clone()).collect())
    }

    pub fn items(&self, section: &str) -> &[Value] {
        self.value[section].as_array().map_or(&[], Vec::as_slice)
    }

    fn entries(&self, section: &str) -> Map<String, Value> {
        self.value[section].as_object().cloned().unwrap_or_default()
    }

    /// Takes the new text only if it reads as the old one did, but for `section`, which is as `meant`.
    fn accept(&mut self, text: String, section: &str, meant: Value) -> Result<(), Fault> {
        let value = read(self.format, &text).map_err(|_| Fault::Layout)?;
        let is_as_meant = match value.get(section) {
            Some(found) => *found == meant,
            None => meant == json!({}) || meant == json!([]),
        };
        let is_within = |these: &Value, those: &Value| {
            let mut members = these.as_object().into_iter().flatten();
            members.all(|(name, member)| name == section || those.get(name) == Some(member))
        };
        if !(is_as_meant && is_within(&value, &self.value) && is_within(&self.value, &value)) {
            return Err(Fault::Layout);
        }
        (self.text, self.value) = (text, value);
        Ok(())
    }
}

fn read(format: Format, text: &str) -> Result<Value, Fault> {
    match format {
        Format::Json => json::read(text),
        Format::Toml => toml::read(text),
    }
}
