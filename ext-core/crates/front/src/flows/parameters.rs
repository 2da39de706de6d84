//! Turns the values that a session used into parameters.

use serde_json::Value;
use wire::flows::{Inputs, placeholder};

use super::template::in_url;

/// A shorter value counts only where it is all of a text, or of a part of an address.
const LEAST_PART_CHARS: usize = 3;

/// The longest value first.
pub struct Parameters(Vec<(String, String)>);

impl Parameters {
    pub fn of(inputs: &Inputs) -> Self {
        let mut all =
            Vec::from_iter(inputs.clone().into_iter().filter(|(_, value)| !value.trim().is_empty()));
        all.sort_by_key(|(_, value)| std::cmp::Reverse(value.len()));
        Self(all)
    }

    pub fn values(&self) -> Vec<String> {
        self.0.iter().map(|(_, value)| value.clone()).collect()
    }

    pub fn is_value(&self, text: &str) -> bool {
        self.0.iter().any(|(_, value)| value.trim() == text.trim())
    }

    /// `spellings` are those of a value. `is_apart` is asked of a value with what stands before and after it.
    fn replace(
        &self,
        text: &str,
        spellings: fn(&str) -> Vec<String>,
        is_apart: impl Fn(&str, &str, &str) -> bool,
    ) -> String {
        let known = Vec::from_iter(
            self.0.iter().flat_map(|(name, value)| spellings(value).into_iter().map(move |it| (name, it))),
        );
        let (mut replaced, mut rest) = (String::new(), text);
        while let Some(letter) = rest.chars().next() {
            let before = &text[..text.len() - rest.len()];
            let found = known.iter().find_map(|(name, value)| {
                let after =
                    rest.strip_prefix(value.as_str()).filter(|after| is_apart(before, value, after))?;
                Some((name.as_str(), after))
            });
            match placeholder(rest).or(found) {
                Some((name, after)) => (replaced, rest) = (replaced + "{{" + name + "}}", after),
                None => {
                    replaced.push(letter);
                    rest = &rest[letter.len_utf8()..];
                }
            }
        }
        replaced
    }

    pub fn in_text(&self, text: &str) -> String {
        self.replace(
            text,
            |value| vec![value.to_owned()],
            |before, value, after| {
                let is_whole = before.trim().is_empty() && after.trim().is_empty();
                let stands_alone =
                    !before.ends_with(char::is_alphanumeric) && !after.starts_with(char::is_alphanumeric);
                is_whole || (stands_alone && value.chars().count() >= LEAST_PART_CHARS)
            },
        )
    }

    pub fn in_url(&self, url: &str) -> String {
        let spellings =
            |value: &str| vec![in_url(value), in_url(value).replace("%20", "+"), value.to_owned()];
        self.replace(url, spellings, |before, value, after| {
            let is_start = before.is_empty() && value.contains("://");
            let is_part = before.ends_with(['/', '=']) && !before.ends_with("//");
            (is_start || is_part)
                && (after.is_empty() || after.starts_with(['/', '?', '&', '#']) || value.ends_with('/'))
        })
    }

    pub fn in_value(&self, value: &mut Value) {
        match value {
            Value::String(text) => *text = self.in_text(text),
            Value::Number(number) if self.is_value(&number.to_string()) => {
                *value = self.in_text(&number.to_string()).into()
            }
            Value::Array(items) => items.iter_mut().for_each(|it| self.in_value(it)),
            _ => {}
        }
    }
}
