//! Where the useful part of an answer lies, and how it is read.

use serde::de::DeserializeOwned;
use serde_json::Value;

pub(crate) struct Answer<T> {
    pointer: &'static str,
    parse: fn(Value) -> serde_json::Result<T>,
}

impl Answer<()> {
    pub const IGNORED: Self = Self { pointer: "", parse: |_| Ok(()) };
}

impl<T: DeserializeOwned> Answer<T> {
    /// At a JSON pointer.
    pub fn at(pointer: &'static str) -> Self {
        Self { pointer, parse: serde_json::from_value }
    }
}

impl<T> Answer<T> {
    pub fn read(self, mut answer: Value) -> serde_json::Result<T> {
        (self.parse)(answer.pointer_mut(self.pointer).map(Value::take).unwrap_or_default())
    }
}

/// Declares objects that Chromium sends. It leaves out what does not apply, so each field has a default.
macro_rules! objects {
    ($($(#[$about:meta])* $name:ident { $($(#[$note:meta])* $field:ident: $kind:ty),* $(,)? })*) => {$(
        $(#[$about])*
        #[derive(Debug, Clone, Default, serde::Deserialize)]
        #[serde(default, rename_all = "camelCase")]
        pub struct $name { $($(#[$note])* pub $field: $kind),* }
    )*};
}
pub(crate) use objects;
