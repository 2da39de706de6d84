//! A command's arguments by name.

use std::collections::BTreeMap;

#[derive(Debug, Clone, Default, PartialEq)]
pub struct Arguments(BTreeMap<&'static str, Vec<String>>);

impl Arguments {
    pub fn set(&mut self, name: &'static str, value: impl Into<String>) {
        self.0.insert(name, vec![value.into()]);
    }

    pub fn push(&mut self, name: &'static str, word: String) {
        self.0.entry(name).or_default().push(word);
    }

    pub fn set_list(&mut self, name: &'static str, words: Vec<String>) {
        self.0.insert(name, words);
    }

    pub fn has(&self, name: &str) -> bool {
        self.0.contains_key(name)
    }

    pub fn text(&self, name: &str) -> Option<String> {
        self.0.get(name).map(|words| words.join(" "))
    }

    /// An argument that is required or has a default.
    pub fn given(&self, name: &str) -> String {
        self.text(name).unwrap_or_default()
    }

    pub fn list(&self, name: &str) -> &[String] {
        self.0.get(name).map_or(&[], Vec::as_slice)
    }

    pub fn count(&self, name: &str) -> Option<usize> {
        // `usize` has 32 bits in WebAssembly.
        let count = self.text(name)?.parse::<u64>().ok()?;
        Some(usize::try_from(count).unwrap_or(usize::MAX))
    }

    pub fn limit(&self) -> usize {
        self.count("limit").unwrap_or(usize::MAX)
    }

    pub fn number(&self, name: &str) -> Option<f64> {
        self.text(name)?.parse().ok().filter(|number: &f64| number.is_finite() && *number >= 0.0)
    }
}
