//! How a field writes values.

use super::moment::Order;
use super::pattern::Pattern;

/// How a field writes values, as far as that is known.
#[derive(Debug, Clone, Default)]
pub struct Notation {
    pub decimal: Option<char>,
    /// Digits move in from the right, as on a till, and this many are decimals.
    pub places: Option<usize>,
    /// It drops every decimal mark.
    pub is_whole: bool,
    /// It holds a number and not text, so leading zeros mean nothing.
    pub is_numeric: bool,
    pub pattern: Option<Pattern>,
    /// The pattern of the page's language, for a field whose own is not known.
    pub local_pattern: Option<Pattern>,
    pub months: Vec<String>,
    /// What it shows when it is empty, such as a fixed prefix.
    pub blank: String,
}

impl Notation {
    pub(super) fn order(&self) -> Option<Order> {
        self.pattern.as_ref().and_then(Pattern::order)
    }
}
