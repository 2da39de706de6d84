//! Looks for listed words in a text.

use page::words::consequences::{CHANGING_ACCESS, DELETING, PAYING, SENDING, Words};

use super::kind::Risk;

/// The more particular first: to transfer ownership is no payment, and to send money is one.
const KINDS: [(Risk, &Words); 4] = [
    (Risk::Access, &CHANGING_ACCESS),
    (Risk::Pay, &PAYING),
    (Risk::Delete, &DELETING),
    (Risk::Send, &SENDING),
];

/// Lower case, with a space around each word. Full-width letters and invisible characters disguise none.
pub struct Text(String);

impl Text {
    pub fn new(text: &str) -> Self {
        let mut plain =
            icu_normalizer::ComposingNormalizerBorrowed::new_nfkc().normalize(text).to_lowercase();
        plain
            .retain(|letter| !matches!(letter, '\u{ad}' | '\u{200b}'..='\u{200f}' | '\u{2060}' | '\u{feff}'));
        let words = plain.split(|letter: char| !letter.is_alphanumeric() && letter != '🗑');
        Self(format!(" {} ", Vec::from_iter(words.filter(|word| !word.is_empty())).join(" ")))
    }

    /// For a name in code, such as `deleteUser`.
    pub fn of_identifier(name: &str) -> Self {
        let mut was_lower = false;
        Self::new(&String::from_iter(name.chars().flat_map(|letter| {
            let begins_word =
                std::mem::replace(&mut was_lower, letter.is_lowercase()) && letter.is_uppercase();
            begins_word.then_some(' ').into_iter().chain([letter])
        })))
    }

    pub fn words(&self) -> impl DoubleEndedIterator<Item = &str> {
        self.0.split_whitespace()
    }

    /// In words, of which one in a script without spaces has about three letters.
    pub fn length(&self) -> usize {
        self.words().count().max(self.0.chars().filter(|it| sets_no_spaces(*it)).count() / 3)
    }

    pub fn opening(&self, count: usize) -> Self {
        Self::new(&Vec::from_iter(self.words().take(count)).join(" "))
    }

    pub fn has(&self, list: &str) -> bool {
        let has_at = |entry: &str, end: &str| {
            let stands_alone = |(at, _): (usize, &str)| {
                self.0.get(..at).is_some_and(|it| it.ends_with(' '))
                    && self.0.get(at + entry.len()..).is_some_and(|it| it.starts_with(end))
            };
            self.0.match_indices(entry).any(|found| entry.starts_with(sets_no_spaces) || stands_alone(found))
        };
        list.split('|')
            .any(|entry| entry.strip_suffix('*').map_or_else(|| has_at(entry, " "), |stem| has_at(stem, "")))
    }

    pub fn risk(&self, list: fn(&Words) -> &'static str) -> Option<Risk> {
        KINDS.iter().find(|(_, words)| self.has(list(words))).map(|(risk, _)| *risk)
    }
}

/// Thai, kana, Han and Hangul, which joins its endings to a word.
fn sets_no_spaces(letter: char) -> bool {
    matches!(letter, '\u{e00}'..='\u{e7f}' | '\u{3040}'..='\u{9fff}' | '\u{ac00}'..='\u{d7af}' | '🗑')
}
