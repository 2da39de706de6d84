//! Small operations on page text.

use std::borrow::Cow;

/// The length that budgets count.
pub fn utf16_len(text: &str) -> usize {
    if text.is_ascii() { text.len() } else { text.chars().map(char::len_utf16).sum() }
}

/// At most `max_chars` characters, the last of which is `…` if any were dropped.
pub fn clip(text: &str, max_chars: usize) -> Cow<'_, str> {
    if text.chars().nth(max_chars).is_none() {
        return text.into();
    }
    let kept: String = text.chars().take(max_chars.saturating_sub(1)).collect();
    format!("{}…", kept.trim_end()).into()
}

/// The bytes that two texts share at their start, and then at their end.
pub fn shared_ends(old: &str, new: &str) -> (usize, usize) {
    fn shared(pairs: impl Iterator<Item = (char, char)>) -> usize {
        pairs.take_while(|(old, new)| old == new).map(|(letter, _)| letter.len_utf8()).sum()
    }
    let start = shared(old.chars().zip(new.chars()));
    (start, shared(old[start..].chars().rev().zip(new[start..].chars().rev())))
}

pub fn one_line(text: &str) -> String {
    text.split_whitespace().collect::<Vec<_>>().join(" ")
}

/// Clipped, in quotes and on one line, so that a page cannot imitate what we write around its text.
pub fn quote(text: &str, max_chars: usize) -> String {
    let mut quoted = String::from('"');
    for letter in clip(text, max_chars).chars() {
        match letter {
            '"' | '\\' => quoted.extend(['\\', letter]),
            '\n' | '\u{2028}' | '\u{2029}' => quoted.push_str("\\n"),
            '\t' => quoted.push_str("\\t"),
            _ if letter.is_control() => quoted.push(' '),
            _ => quoted.push(letter),
        }
    }
    quoted.push('"');
    quoted
}

/// For a person: without what could reorder a line, hide in it, or pass for the end of a quotation.
pub fn inert(text: &str) -> String {
    let plain = |letter| match letter {
        '\u{61c}'
        | '\u{200b}'
        | '\u{200e}'
        | '\u{200f}'
        | '\u{202a}'..='\u{202e}'
        | '\u{2060}'..='\u{206f}'
        | '\u{feff}' => None,
        '“' | '”' | '„' | '‟' | '″' | '＂' | '〝' | '〞' | '`' => Some('\''),
        _ => Some(letter),
    };
    text.chars().filter_map(plain).collect()
}

/// Whether two texts differ only in case, spacing and punctuation. Symbols alone must be equal.
pub fn same_words(left: &str, right: &str) -> bool {
    fn letters(text: &str) -> impl Iterator<Item = char> {
        text.chars().filter(|letter| letter.is_alphanumeric()).flat_map(char::to_lowercase)
    }
    left == right || (letters(left).next().is_some() && letters(left).eq(letters(right)))
}

/// `1 line`, `2 lines`.
pub fn counted(count: usize, noun: &str) -> String {
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}

pub fn with_line_feeds(text: &str) -> String {
    text.replace("\r\n", "\n").replace('\r', "\n")
}

pub fn json(data: &impl serde::Serialize) -> String {
    serde_json::to_string(data).unwrap_or_default()
}
