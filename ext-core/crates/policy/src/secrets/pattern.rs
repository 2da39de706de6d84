//! One form of one secret, and how much of it must stand in a text to be hidden.

use std::ops::Range;

use base64::prelude::*;

use super::escapes;

/// Anything shorter is all over every page.
const LEAST_CHARS: usize = 3;
/// A shorter secret is hidden only where it stands alone, and not within a longer word or number.
const DISTINCT_CHARS: usize = 6;
/// Four letters of a secret, which chance puts once in a thousand megabytes of base64.
const DISTINCT_BASE64_CHARS: usize = 5;
/// The bounds of a beginning that counts as the secret, which also bound the work for a near miss.
const TELLING_CHARS: Range<usize> = 10..64;
/// A run of backslashes can be read in very many ways.
const MAX_READINGS: usize = 16;
const CUT: char = '…';

#[derive(Debug, Clone, PartialEq)]
pub struct Pattern {
    /// Each run of white space is one space.
    letters: Vec<char>,
    kind: Kind,
}

#[derive(Debug, Clone, Copy, PartialEq)]
enum Kind {
    Text,
    /// Pages group its digits as they like.
    Number,
    Base64,
}

impl Pattern {
    pub fn all_of(secret: &str) -> Vec<Self> {
        let plain = secret.split_whitespace().collect::<Vec<_>>().join(" ");
        let digits: Vec<char> = plain.chars().filter(|letter| !" -".contains(*letter)).collect();
        let own = match digits.len() >= DISTINCT_CHARS && digits.iter().all(char::is_ascii_digit) {
            true => Self { letters: digits, kind: Kind::Number },
            false => Self { letters: plain.chars().collect(), kind: Kind::Text },
        };
        if own.letters.len() < LEAST_CHARS {
            return Vec::new();
        }
        // `btoa` takes each character as a byte.
        let latin: Option<Vec<u8>> = secret.chars().map(|letter| u8::try_from(letter).ok()).collect();
        let mut patterns = vec![own];
        for encoded in latin.iter().map(Vec::as_slice).chain([secret.as_bytes()]).flat_map(base64_forms) {
            for form in [encoded.replace('+', "-").replace('/', "_"), encoded] {
                let pattern = Self { letters: form.chars().collect(), kind: Kind::Base64 };
                patterns.extend((!patterns.contains(&pattern)).then_some(pattern));
            }
        }
        patterns
    }

    pub fn first_byte(&self) -> Option<u8> {
        self.letters.first()?.encode_utf8(&mut [0; 4]).bytes().next()
    }

    /// Where the secret lies, if it begins `rest`. The range is one of `before` and `rest` together.
    pub fn find(&self, before: &str, rest: &str, source: Source) -> Option<Range<usize>> {
        if let Some(tail) = rest.strip_prefix(CUT) {
            let start = before.len() + CUT.len_utf8();
            return self.end_after_cut(tail).map(|length| start..start + length);
        }
        let (count, after) = self.read(rest);
        let whole = self.letters.len();
        let stands_alone = || is_edge(before, after);
        let is_enough = match count {
            ..LEAST_CHARS => false,
            _ if count >= (whole * 3 / 4).clamp(TELLING_CHARS.start, TELLING_CHARS.end) => true,
            _ if count == whole && whole >= DISTINCT_CHARS => true,
            _ if count == whole && source == Source::Reply && self.is_plain_word() => {
                before.ends_with('=') && stands_alone()
            }
            _ if count == whole => stands_alone(),
            _ if is_cut(after) => true,
            _ if source != Source::Log => false,
            _ if self.kind == Kind::Base64 => count >= DISTINCT_BASE64_CHARS,
            _ => stands_alone() || self.begins_distinctly(count),
        };
        let (start, end) = (before.len(), before.len() + rest.len() - after.len());
        is_enough.then(|| match self.kind {
            // The next character holds the last bits of the secret.
            Kind::Base64 => {
                let last = after.strip_prefix(|it: char| it.is_ascii_alphanumeric()).unwrap_or(after);
                start..end + after.len() - last.trim_start_matches('=').len()
            }
            _ => start..end,
        })
    }

    /// How many of the letters `text` begins with, and what follows them.
    fn read<'t>(&self, text: &'t str) -> (usize, &'t str) {
        let mut opens = false;
        self.letters.first().inspect(|first| escapes::after(text, **first, &mut |_| opens = true));
        if !opens {
            return (0, text);
        }
        let (mut places, mut count) = (vec![text], 0);
        for &letter in &self.letters {
            if self.kind == Kind::Number && count > 0 {
                for place in places.clone() {
                    [' ', '-']
                        .into_iter()
                        .for_each(|gap| escapes::after(place, gap, &mut |it| places.push(it)));
                }
            }
            let mut next = Vec::new();
            for place in &places {
                escapes::after(place, letter, &mut |rest| next.push(rest));
            }
            if letter == ' ' {
                next.extend(next.last().map(|rest| after_spaces(rest)));
            }
            next.sort_by_key(|rest| rest.len());
            next.dedup_by_key(|rest| rest.len());
            next.truncate(MAX_READINGS);
            if next.is_empty() {
                break;
            }
            (places, count) = (next, count + 1);
        }
        (count, places.first().copied().unwrap_or(text))
    }

    /// The length of the secret's end, with which a text that was cut in the middle goes on.
    fn end_after_cut(&self, tail: &str) -> Option<usize> {
        let longest = self.letters.len().min(TELLING_CHARS.end);
        let ends = (LEAST_CHARS + 1..=longest).rev().map(|count| &self.letters[self.letters.len() - count..]);
        let mut found = ends.filter(|end| tail.chars().take(end.len()).eq(end.iter().copied()));
        found.next().map(|end| end.iter().map(|letter| letter.len_utf8()).sum())
    }

    /// Whether its first `count` letters would hardly turn up by chance within a longer word.
    fn begins_distinctly(&self, count: usize) -> bool {
        let is_mixed = || {
            let alphabetic = self.letters.iter().take(count).filter(|it| it.is_alphabetic()).count();
            (1..count).contains(&alphabetic)
        };
        count >= DISTINCT_CHARS || (count > LEAST_CHARS && is_mixed())
    }

    fn is_plain_word(&self) -> bool {
        self.kind == Kind::Text && self.letters.iter().all(char::is_ascii_alphabetic)
    }
}

/// A cut may fall within an escape, as in `%2…`.
fn is_cut(after: &str) -> bool {
    let escape = after
        .strip_prefix(['%', '&', '\\'])
        .map(|it| it.trim_start_matches(|it: char| it.is_ascii_alphanumeric() || "#%".contains(it)));
    escape.unwrap_or(after).trim_start().starts_with(CUT)
}

/// The characters that the secret alone decides, at each of the three places that it can have in other data.
fn base64_forms(secret: &[u8]) -> Vec<String> {
    if secret.len() < DISTINCT_CHARS {
        return vec![BASE64_STANDARD_NO_PAD.encode(secret)];
    }
    let at = |offset: usize| {
        let encoded = BASE64_STANDARD_NO_PAD.encode([&[0; 2][..offset], secret].concat());
        encoded.get((offset * 8).div_ceil(6)..(offset + secret.len()) * 8 / 6).map(str::to_owned)
    };
    (0..3).filter_map(at).collect()
}

fn after_spaces(mut text: &str) -> &str {
    loop {
        let mut rest = None;
        escapes::after(text, ' ', &mut |after| rest = Some(after));
        let Some(rest) = rest else { return text };
        text = rest;
    }
}

/// Whether what stands between the two is no part of a longer word, or of a number such as `127.0.0.1`.
fn is_edge(before: &str, after: &str) -> bool {
    (escapes::ends_in_escape(before) || !goes_on(before.bytes().rev())) && !goes_on(after.bytes())
}

fn goes_on(mut bytes: impl Iterator<Item = u8>) -> bool {
    match bytes.next() {
        Some(b'.') => bytes.next().is_some_and(|next| next.is_ascii_digit()),
        next => next.is_some_and(|next| next.is_ascii_alphanumeric()),
    }
}

/// Whose words a text holds, which decides how little of a secret is enough to hide.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Source {
    Page,
    /// A console or a list of requests, which gets a longer part of the secret with each key.
    Log,
    /// A page's words among tabwright's, where a short plain word is most likely not the secret.
    Reply,
}
