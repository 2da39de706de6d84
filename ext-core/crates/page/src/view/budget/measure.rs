//! What text costs in a JSON reply, and where it is cut.

use serde_json::Value;
use wire::text::utf16_len;

/// What a value takes of the budget.
pub fn json_len(value: &Value) -> usize {
    utf16_len(&value.to_string())
}

/// The UTF-16 units that a character takes in a JSON string.
pub fn escaped_len(letter: char) -> usize {
    match letter {
        '"' | '\\' | '\n' | '\r' | '\t' | '\u{8}' | '\u{c}' => 2,
        '\0'..='\u{1f}' => 6,
        _ => letter.len_utf16(),
    }
}

/// Splits where `room` runs out or, if one is near, after the last line or word before that.
pub(super) fn split(text: &str, room: usize, cost: fn(char) -> usize) -> (&str, &str) {
    let mut spent = 0;
    let overflows = |(_, letter): &(usize, char)| {
        spent += cost(*letter);
        spent > room
    };
    let Some((limit, _)) = text.char_indices().find(overflows) else { return (text, "") };
    let head = text.get(..limit).unwrap_or_default();
    let after = |separator: char| head.rfind(separator).map(|at| at + 1).filter(|at| *at > limit / 2);
    text.split_at_checked(after('\n').or_else(|| after(' ')).unwrap_or(limit)).unwrap_or(("", text))
}
