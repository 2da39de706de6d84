//! Keeps a page's cookies out of what a script returns.

use serde_json::{Value, json};
use wire::redact::{REDACTED, is_secret_name};

use super::Secrets;
use super::pattern::Source;

/// A shorter value, or a plain word such as `system`, says too little to be hidden without its name.
const LEAST_BARE_BYTES: usize = 6;
const LONGEST_WORD: usize = 12;

pub struct Cookies {
    /// Each way to write a value beside its name, and what takes its place.
    named: Vec<(String, String)>,
    bare: Secrets,
}

impl Cookies {
    /// Takes names and values.
    pub fn new(cookies: &[(&str, &str)]) -> Self {
        let (mut named, mut bare) = (Vec::new(), Vec::new());
        for &(name, value) in cookies.iter().filter(|(_, value)| !value.is_empty()) {
            let decoded = percent_encoding::percent_decode_str(value).decode_utf8_lossy().into_owned();
            let is_word = value.len() <= LONGEST_WORD && value.bytes().all(|it| it.is_ascii_alphabetic());
            if value.len() >= LEAST_BARE_BYTES && (!is_word || names_credential(name)) {
                bare.extend((decoded != value).then_some(decoded));
                bare.push(value.to_owned());
            }
            named.extend(beside(name, value).into_iter().zip(beside(name, REDACTED)));
        }
        named.sort_by_key(|(written, _)| std::cmp::Reverse(written.len()));
        Self { named, bare: Secrets::new(bare.iter().map(String::as_str)) }
    }

    pub fn hide(&self, text: &str) -> String {
        let text = self.named.iter().fold(text.to_owned(), |text, (written, hidden)| {
            let is_in_word = |next: Option<char>| next.is_some_and(char::is_alphanumeric);
            let (mut clean, mut copied) = (String::new(), 0);
            for (at, _) in text.match_indices(written) {
                let (before, after) = (&text[..at], &text[at + written.len()..]);
                if !is_in_word(before.chars().next_back()) && !is_in_word(after.chars().next()) {
                    clean.extend([&text[copied..at], hidden]);
                    copied = at + written.len();
                }
            }
            clean + &text[copied..]
        });
        self.bare.hide(&text, Source::Page).into_owned()
    }

    pub fn hide_in_result(&self, result: &mut Value) {
        self.bare.hide_in_result(result);
        let mut parts = vec![result];
        while let Some(part) = parts.pop() {
            match part {
                Value::String(text) => *text = self.hide(text),
                Value::Array(items) => parts.extend(items),
                Value::Object(fields) => parts.extend(fields.values_mut()),
                _ => {}
            }
        }
    }
}

fn names_credential(name: &str) -> bool {
    let name = name.to_ascii_lowercase();
    is_secret_name(&name) || ["sess", "sid", "auth", "login"].iter().any(|part| name.contains(part))
}

/// As `document.cookie`, an object, its entries and `cookieStore` give a cookie.
fn beside(name: &str, value: &str) -> [String; 4] {
    let (key, quoted) = (json!(name), json!(value));
    [
        format!("{name}={value}"),
        format!("{key}:{quoted}"),
        format!("{key},{quoted}"),
        format!("\"value\":{quoted}"),
    ]
}
