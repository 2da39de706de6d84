//! What an operation returns, ready to be shown: small fields, and content that may have to be paged.

use serde::Serialize;
use serde_json::{Map, Value};

use super::budget::Content;

#[derive(Debug, Default)]
pub struct Data {
    pub fields: Map<String, Value>,
    /// A key such as `console/events` names a place within a field.
    pub content: Vec<(&'static str, Content)>,
}

impl Data {
    /// Of a struct. Its fields at `paged` hold text or rows.
    pub fn of(output: &impl Serialize, paged: &[&'static str]) -> Self {
        Self::split(serde_json::to_value(output).unwrap_or_default(), paged)
    }

    fn split(mut whole: Value, paged: &[&'static str]) -> Self {
        let mut take = |path: &'static str| {
            let (holder, key) =
                path.split_once('/').map_or((String::new(), path), |(outer, key)| (format!("/{outer}"), key));
            match whole.pointer_mut(&holder)?.as_object_mut()?.shift_remove(key)? {
                Value::String(text) => Some((path, Content::Text(text))),
                Value::Array(rows) => Some((path, Content::Items(rows))),
                _ => None,
            }
        };
        let content = paged.iter().filter_map(|path| take(path)).collect();
        Self { fields: if let Value::Object(fields) = whole { fields } else { Map::new() }, content }
    }

    pub fn with(mut self, key: &'static str, content: Content) -> Self {
        self.content.push((key, content));
        self
    }

    pub fn is_empty(&self) -> bool {
        self.fields.is_empty() && self.content.is_empty()
    }
}
