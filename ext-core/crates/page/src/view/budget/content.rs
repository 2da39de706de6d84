//! The three kinds of content, and how a page is taken from each.

use serde_json::Value;
use wire::text::utf16_len;

use super::lines::{self, Line};
use super::measure::{escaped_len, json_len, split};
use super::shrink::shrink;

#[derive(Debug, Clone)]
pub enum Content {
    /// An array of strings. The first page holds those of the highest priority.
    Lines(Vec<Line>),
    /// One string.
    Text(String),
    /// An array. An item that is too large for a page of its own is shortened.
    Items(Vec<Value>),
}

impl Content {
    pub(super) fn empty(&self) -> Value {
        match self {
            Self::Text(_) => "".into(),
            Self::Lines(_) | Self::Items(_) => Value::Array(Vec::new()),
        }
    }

    pub(super) fn whole(&self) -> Value {
        match self {
            Self::Lines(lines) => lines.iter().map(|line| line.text.as_str()).collect(),
            Self::Text(text) => text.as_str().into(),
            Self::Items(items) => items.as_slice().into(),
        }
    }

    pub(super) fn amount(&self) -> (usize, &'static str) {
        match self {
            Self::Lines(lines) => (lines.len(), "line"),
            Self::Text(text) => (utf16_len(text), "character"),
            Self::Items(items) => (items.len(), "item"),
        }
    }

    /// What the whole adds to the empty value. Counting stops once it is past `enough`.
    pub(super) fn cost(&self, enough: usize) -> usize {
        let sum = |costs: &mut dyn Iterator<Item = usize>| {
            let mut total = 0;
            while let Some(cost) = costs.next().filter(|_| total <= enough + 1) {
                total += cost;
            }
            total
        };
        // The last element of an array has no comma.
        match self {
            Self::Lines(lines) => sum(&mut lines.iter().map(Line::cost)).saturating_sub(1),
            Self::Text(text) => sum(&mut text.chars().map(escaped_len)),
            Self::Items(items) => sum(&mut items.iter().map(|item| json_len(item) + 1)).saturating_sub(1),
        }
    }

    /// A page that adds at most `room` to the empty value, and what is left.
    pub(super) fn take(&self, room: usize, must_progress: bool) -> (Value, Option<Self>) {
        if self.cost(room) <= room {
            return (self.whole(), None);
        }
        let (shown, left) = match self {
            Self::Lines(all) => {
                let (shown, left) = lines::take(all, room, must_progress);
                (shown.into(), Self::Lines(left))
            }
            Self::Text(text) => {
                let (shown, left) = split(text, room, escaped_len);
                (shown.into(), Self::Text(left.to_owned()))
            }
            Self::Items(items) => {
                let mut spent = 0;
                let fits = |item: &&Value| {
                    spent += json_len(item) + 1;
                    spent <= room + 1
                };
                let mut shown: Vec<Value> = items.iter().take_while(fits).cloned().collect();
                if let Some(first) = items.first().filter(|_| shown.is_empty() && must_progress) {
                    let mut first = first.clone();
                    shrink(&mut first, room, &[]);
                    shown.push(first);
                }
                let left = items.iter().skip(shown.len()).cloned().collect();
                (shown.into(), Self::Items(left))
            }
        };
        (shown, (left.amount().0 > 0).then_some(left))
    }
}
