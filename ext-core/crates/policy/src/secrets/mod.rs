//! Redaction by value: finds known secrets in text, however a page or a server has spelt them.

mod cookies;
mod escapes;
mod pattern;
#[cfg(test)]
mod tests;

use std::borrow::Cow;

use serde_json::Value;
use wire::redact::REDACTED;

use self::pattern::Pattern;

pub use self::pattern::Source;

pub use cookies::Cookies;

/// Fields of a reply or an artifact that tabwright words itself, and that programs compare.
const OWN_FIELDS: &[&str] =
    &["status", "code", "action", "summary", "sessionId", "approvalToken", "expiresAt", "uri", "mimeType"];
/// The attributes in a capture that can be shown. The others say how the page is built.
const SHOWN_ATTRIBUTES: &[&str] = &[
    ":value",
    ":before",
    ":after",
    ":name",
    "value",
    "alt",
    "title",
    "label",
    "placeholder",
    "aria-label",
    "aria-description",
    "aria-placeholder",
    "aria-valuenow",
    "aria-valuetext",
    "href",
    "src",
];
/// The fields of a CDP event that hold what a page said or sent.
const EVENT_FIELDS: &[&str] =
    &["value", "description", "text", "message", "defaultPrompt", "url", "headers", "payloadData", "data"];

#[derive(Debug, Clone)]
pub struct Secrets {
    patterns: Vec<Pattern>,
    /// The bytes at which a secret can begin.
    openings: [bool; 256],
}

/// JSON is often put in a URL, or in base64.
fn with_json_form(secret: &str) -> impl Iterator<Item = String> {
    let quoted = Value::from(secret).to_string();
    let escaped = quoted.get(1..quoted.len() - 1).filter(|it| *it != secret).map(str::to_owned);
    std::iter::once(secret.to_owned()).chain(escaped)
}

impl Secrets {
    pub fn new<'v>(values: impl IntoIterator<Item = &'v str>) -> Self {
        let patterns: Vec<Pattern> =
            values.into_iter().flat_map(with_json_form).flat_map(|it| Pattern::all_of(&it)).collect();
        let mut openings = [false; 256];
        for byte in patterns.iter().filter_map(Pattern::first_byte).chain(escapes::OPENINGS) {
            openings[usize::from(byte)] = true;
        }
        Self { patterns, openings }
    }

    pub fn is_empty(&self) -> bool {
        self.patterns.is_empty()
    }

    pub fn hide<'t>(&self, text: &'t str, source: Source) -> Cow<'t, str> {
        if self.is_empty() {
            return text.into();
        }
        let (mut clean, mut copied, mut next) = (String::new(), 0, 0);
        for (at, byte) in text.bytes().enumerate() {
            if at < next || !(self.openings[usize::from(byte)] || matches!(byte, b'[' | 0xe2)) {
                continue;
            }
            let Some((before, rest)) = text.split_at_checked(at) else { continue };
            if rest.starts_with(REDACTED) {
                next = at + REDACTED.len();
                continue;
            }
            let found = self.patterns.iter().filter_map(|pattern| pattern.find(before, rest, source));
            if let Some(found) = found.max_by_key(|found| found.end) {
                clean.extend([text.get(copied..found.start).unwrap_or_default(), REDACTED]);
                (copied, next) = (found.end, found.end);
            }
        }
        if copied == 0 { text.into() } else { (clean + text.get(copied..).unwrap_or_default()).into() }
    }

    /// Says whether there was a secret.
    pub fn hide_in(&self, text: &mut String, source: Source) -> bool {
        let Cow::Owned(clean) = self.hide(text, source) else { return false };
        *text = clean;
        true
    }

    /// In data that may be text only in parts.
    pub fn hide_in_bytes(&self, bytes: &[u8]) -> Vec<u8> {
        let clean = |chunk: std::str::Utf8Chunk| {
            [self.hide(chunk.valid(), Source::Page).as_bytes(), chunk.invalid()].concat()
        };
        bytes.utf8_chunks().flat_map(clean).collect()
    }

    /// In its strings, so that it keeps its shape. Says whether there was a secret.
    pub fn hide_in_json(&self, value: &mut Value, source: Source) -> bool {
        let (mut parts, mut has_found) = (Vec::from_iter((!self.is_empty()).then_some(value)), false);
        while let Some(part) = parts.pop() {
            match part {
                Value::String(text) => has_found |= self.hide_in(text, source),
                Value::Array(items) => parts.extend(items),
                Value::Object(fields) => {
                    let is_own = |key: &str| source == Source::Reply && OWN_FIELDS.contains(&key);
                    parts.extend(fields.iter_mut().filter(|(key, _)| !is_own(key)).map(|(_, part)| part));
                }
                _ => {}
            }
        }
        has_found
    }

    /// In what a script returned, where a key or a number can be the secret too.
    pub fn hide_in_result(&self, result: &mut Value) {
        let mut parts = Vec::from_iter((!self.is_empty()).then_some(result));
        while let Some(part) = parts.pop() {
            match part {
                Value::String(text) => drop(self.hide_in(text, Source::Page)),
                Value::Array(items) => parts.extend(items),
                Value::Object(fields) => {
                    let clean = |(key, part): (String, Value)| (self.hide(&key, Source::Reply).into(), part);
                    *fields = std::mem::take(fields).into_iter().map(clean).collect();
                    parts.extend(fields.values_mut());
                }
                other if self.hide_in(&mut other.to_string(), Source::Page) => *other = REDACTED.into(),
                _ => {}
            }
        }
    }

    /// Before the event's text is cut to be kept. Its ids stay as they are.
    pub fn hide_in_event(&self, event: &mut Value) {
        let mut parts = vec![("", event)];
        while let Some((key, part)) = parts.pop() {
            match part {
                Value::String(url) if key == "url" => *url = self.hide_in_url(url, Source::Log),
                _ if EVENT_FIELDS.contains(&key) => drop(self.hide_in_json(part, Source::Log)),
                Value::Array(items) => parts.extend(items.iter_mut().map(|item| ("", item))),
                Value::Object(fields) => parts.extend(fields.iter_mut().map(|(key, it)| (key.as_str(), it))),
                _ => {}
            }
        }
    }

    /// Before the page model takes it, so that no cut, search or assertion can give away a part of a secret.
    /// See `page/capture.rs` for the format.
    pub fn hide_in_capture(&self, capture: String) -> String {
        if matches!(self.hide(&capture, Source::Page), Cow::Borrowed(_)) {
            return capture;
        }
        let clean_line = |line: &str| {
            let fields: Vec<&str> = line.split('\t').collect();
            let clean = |(index, field): (usize, &&str)| match (fields[0], fields[index.saturating_sub(1)]) {
                ("t", _) if index == 3 => self.hide(field, Source::Page).into_owned(),
                ("e", name) if index > 3 && index % 2 == 1 && SHOWN_ATTRIBUTES.contains(&name) => {
                    match name {
                        "href" | "src" => self.hide_in_url(field, Source::Page),
                        _ => self.hide(field, Source::Page).into_owned(),
                    }
                }
                _ => (*field).to_owned(),
            };
            fields.iter().enumerate().map(clean).collect::<Vec<_>>().join("\t")
        };
        capture.split('\n').map(clean_line).collect::<Vec<_>>().join("\n")
    }

    /// Its origin stays, for the rules to judge.
    pub fn hide_in_url(&self, url: &str, source: Source) -> String {
        let path = url.match_indices('/').nth(2).filter(|_| url.contains("://")).map_or(0, |(at, _)| at);
        let (origin, rest) = url.split_at(path);
        [origin, &self.hide(rest, source)].concat()
    }
}
