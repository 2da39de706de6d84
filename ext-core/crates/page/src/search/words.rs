//! Text into words, and words into the terms of the index.

use icu_normalizer::{ComposingNormalizerBorrowed, DecomposingNormalizerBorrowed};
use rust_stemmers::{Algorithm, Stemmer};

/// Lower case, without accents, with compatibility forms such as full-width letters unified.
pub fn fold(text: &str) -> String {
    if text.is_ascii() {
        return text.to_ascii_lowercase();
    }
    let mut plain = String::with_capacity(text.len());
    for letter in
        DecomposingNormalizerBorrowed::new_nfkd().normalize(text).chars().flat_map(char::to_lowercase)
    {
        match letter {
            // Accents, soft hyphens, zero-width and direction marks, and emoji variation selectors.
            '\u{300}'..='\u{36f}' | '\u{ad}' | '\u{200b}'..='\u{200f}' | '\u{fe0e}' | '\u{fe0f}' => {}
            _ if is_icon(letter) => {}
            'ß' => plain.push_str("ss"),
            'æ' => plain.push_str("ae"),
            'œ' => plain.push_str("oe"),
            'ø' => plain.push('o'),
            'ł' => plain.push('l'),
            'đ' => plain.push('d'),
            'ı' => plain.push('i'),
            '‘' | '’' => plain.push('\''),
            '“' | '”' => plain.push('"'),
            _ => plain.push(letter),
        }
    }
    ComposingNormalizerBorrowed::new_nfc().normalize(&plain).into_owned()
}

#[derive(Clone, Copy, PartialEq)]
enum Class {
    Lower,
    Upper,
    Digit,
    /// A script that is written without spaces. A change between them tends to end a word.
    Unspaced(u8),
    Other,
}

fn class(letter: char) -> Class {
    match letter {
        'a'..='z' | '\u{300}'..='\u{36f}' | '\u{ad}' => Class::Lower,
        '\u{3040}'..='\u{309f}' => Class::Unspaced(0),
        '\u{30a1}'..='\u{30fa}' | '\u{30fc}'..='\u{30ff}' | '\u{ff66}'..='\u{ff9f}' => Class::Unspaced(1),
        '\u{3005}' | '\u{3400}'..='\u{9fff}' | '\u{f900}'..='\u{faff}' | '\u{20000}'..='\u{3134f}' => {
            Class::Unspaced(2)
        }
        // Korean has spaces, but joins its particles to the word.
        '\u{ac00}'..='\u{d7af}' | '\u{e00}'..='\u{eff}' | '\u{1780}'..='\u{17ff}' => Class::Unspaced(3),
        _ if letter.is_numeric() => Class::Digit,
        _ if letter.is_uppercase() => Class::Upper,
        _ if letter.is_alphabetic() => Class::Lower,
        _ => Class::Other,
    }
}

/// Splits at spaces and punctuation, inside identifiers and between scripts. Symbols that stand alone are words.
pub fn words(text: &str) -> Vec<&str> {
    let mut words = Vec::new();
    for chunk in text.split_whitespace() {
        let count = words.len();
        let mut start = 0;
        let mut previous = Class::Other;
        for (at, current) in
            chunk.char_indices().map(|(at, letter)| (at, class(letter))).chain([(chunk.len(), Class::Other)])
        {
            if current != previous && (previous, current) != (Class::Upper, Class::Lower) {
                words.extend(chunk.get(start..at).filter(|_| previous != Class::Other));
                start = at;
            }
            previous = current;
        }
        if words.len() == count && !chunk.chars().all(is_icon) {
            words.push(chunk);
        }
    }
    words
}

/// A glyph of an icon font, which is no letter to anyone.
pub fn is_icon(letter: char) -> bool {
    matches!(letter, '\u{e000}'..='\u{f8ff}' | '\u{f0000}'..)
}

pub fn is_unspaced(word: &str) -> bool {
    word.chars().next().is_some_and(|letter| matches!(class(letter), Class::Unspaced(_)))
}

/// A folded word's stem or, in a script without spaces, its pairs of characters.
pub fn terms(word: &str) -> Vec<String> {
    let letters: Vec<char> = if is_unspaced(word) { word.chars().collect() } else { Vec::new() };
    if letters.len() > 1 {
        letters.windows(2).map(String::from_iter).collect()
    } else {
        vec![Stemmer::create(Algorithm::English).stem(word).into_owned()]
    }
}

/// Only the letters and digits of folded text, so that `Log in` equals `login`.
pub fn squash(folded: &str) -> String {
    folded.chars().filter(|letter| letter.is_alphanumeric()).collect()
}

/// Without the `*` or `:` that ends many labels.
pub fn unmarked(name: &str) -> &str {
    name.trim_matches(['*', ':', ' '])
}

/// As whole words, so that `Customer 1` is not in `Customer 17`. Both are folded, and the words may be clipped.
pub fn holds_words(text: &str, words: &str) -> bool {
    let is_letter = |letter: Option<char>| {
        letter.is_some_and(|it| matches!(class(it), Class::Lower | Class::Upper | Class::Digit))
    };
    let (words, is_clipped) = words.strip_suffix("...").map_or((words, false), |start| (start, true));
    !words.is_empty()
        && text.match_indices(words).any(|(at, _)| {
            let (before, after) = (text[..at].chars().next_back(), text[at + words.len()..].chars().next());
            let runs_on = !is_clipped && is_letter(after) && is_letter(words.chars().next_back());
            !(runs_on || (is_letter(before) && is_letter(words.chars().next())))
        })
}
