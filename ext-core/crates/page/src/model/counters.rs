//! Tells a number that counts something, and may move on, from one that names a record.

use crate::words::controls::STEPPING;
use crate::words::values::{COUNTED, MONEY, NAMING};

/// A longer number with nothing to say that it counts is more likely an id.
const MAX_BARE_DIGITS: usize = 3;

fn is_among(word: &str, list: &str) -> bool {
    list.split_whitespace().any(|other| other.eq_ignore_ascii_case(word))
}

fn is_counted(word: &str) -> bool {
    let is_plural =
        word.len() > 3 && word.ends_with('s') && !["ss", "us", "is"].iter().any(|it| word.ends_with(it));
    is_among(word, COUNTED) || (is_plural && !is_among(word, MONEY))
}

/// `Cart (3)` and `12 likes` lose their numbers. `Delete invoice 1041` and `Pay $20` keep theirs.
pub fn without_counts(text: &str) -> String {
    let mut plain = String::new();
    let mut rest = text;
    while let Some(start) = rest.find(char::is_numeric) {
        let (before, from) = rest.split_at(start);
        let end = from.find(|it: char| !it.is_numeric() && !".,:".contains(it)).unwrap_or(from.len());
        let (number, after) = from.split_at(end);
        plain.push_str(before);
        if !counts(before, number, after) {
            plain.push_str(number);
        }
        rest = after;
    }
    plain + rest
}

fn counts(before: &str, number: &str, after: &str) -> bool {
    let is_apart = |it: char| it.is_whitespace() || ":.()[]".contains(it);
    let last = before.rsplit(is_apart).find(|word| !word.is_empty() && *word != "is").unwrap_or_default();
    let next = after.trim_start().split(is_apart).next().unwrap_or_default();
    let is_set_apart = before.trim_end().ends_with(['(', '[', ':']) && number.len() <= MAX_BARE_DIGITS;
    let is_clock = number.trim_end_matches(':').contains(':');
    let is_named = is_among(last, NAMING) || last.ends_with(['#', '-', '$', '€', '£', '¥']);
    // In `invoice 1041 details`, the plural is not what the number counts.
    let counts_next = is_counted(next) && (last.is_empty() || number.len() <= MAX_BARE_DIGITS);
    // Ace names its field after the caret's place.
    let is_place = before.ends_with("at row ");
    !is_named && (is_set_apart || is_place || is_clock || is_counted(last) || counts_next)
}

/// Such as `+`, `👍 3` or `Next`, whose very job is to change a number on or beside it.
pub fn steps_a_number(label: &str) -> bool {
    let is_sign = label
        .contains(['+', '-', '−', '–', '‹', '›', '<', '>', '▲', '▼', '↑', '↓', '👍', '👎', '♥', '❤', '★']);
    let mut words = label.split(|it: char| !it.is_alphabetic()).filter(|word| !word.is_empty());
    match words.next() {
        Some(first) => {
            is_among(first, STEPPING) && (words.next().is_none() || !label.contains(char::is_numeric))
        }
        None => is_sign,
    }
}

/// A notebook's `In [3]:` or a console's `>>>`, which says how far a cell has run and not which it is.
pub fn is_prompt(text: &str) -> bool {
    let bracketed = text.trim_start_matches("In").trim_start_matches("Out").trim_start().strip_prefix('[');
    let run = bracketed
        .and_then(|it| it.strip_suffix("]:").or(it.strip_suffix(']').filter(|it| it.trim().is_empty())));
    text == ">>>"
        || run.is_some_and(|run| run.chars().all(|it| it.is_numeric() || it.is_whitespace() || it == '*'))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_a_count_may_move_on() {
        let is_same = |(left, right): (&str, &str)| without_counts(left) == without_counts(right);
        let counts = [
            ("Likes 1041", "Likes 1042"),
            ("Warenkorb (0)", "Warenkorb (12)"),
            ("count is 0", "count is 1"),
            ("Clicked 9 times", "Clicked 10 times"),
            ("Resend in 0:59", "Resend in 0:41"),
            ("1,204 comments", "1,205 comments"),
        ];
        let names = [
            ("Delete invoice 1041", "Delete invoice 1042"),
            ("Archive order 7", "Archive order 8"),
            ("Open invoice 1041 details", "Open invoice 1042 details"),
            ("Close issues #12", "Close issues #13"),
            ("Ticket no. 12", "Ticket no. 13"),
            ("Order ID: 12", "Order ID: 13"),
            ("Pay $20", "Pay $200"),
            ("Send 20 euros", "Send 200 euros"),
            ("Remove address 1", "Remove address 2"),
        ];
        assert_eq!(counts.into_iter().find(|pair| !is_same(*pair)), None);
        assert_eq!(names.into_iter().find(|pair| is_same(*pair)), None);
    }
}
