//! Phone numbers, card numbers and codes, whose separators are only for the eye.

use super::basics::digits;

/// Below this, a separator carries meaning, as in the range `1-5`.
const MIN_LOOSE_CHARS: usize = 6;
const MIN_PHONE_DIGITS: usize = 7;
/// One of this length may begin as its country's code does.
const WHOLE_PHONE_DIGITS: usize = 10;
const MAX_COUNTRY_DIGITS: usize = 3;

fn is_separator(letter: char) -> bool {
    letter.is_whitespace() || "-./()".contains(letter)
}

/// Without its separators, if they are of no account in it.
pub fn bare(text: &str) -> Option<String> {
    let groups: Vec<&str> = text.split(is_separator).filter(|it| !it.is_empty()).collect();
    let is_address = groups.len() == 4 && text.matches('.').count() == 3;
    // In "Flat 2 B" they part words.
    let is_code =
        |group: &&str| group.chars().all(|it| it.is_ascii_digit() || it.is_ascii_uppercase() || it == '+');
    let has_words =
        !groups.iter().all(is_code) && !groups.iter().all(|it| it.contains(|it: char| it.is_ascii_digit()));
    let is_plain = text.chars().all(|it| it.is_ascii_alphanumeric() || is_separator(it) || it == '+');
    let bare = groups.concat();
    let is_number = super::number::Written::parse(text).is_some_and(|it| !it.is_digits());
    let is_loose = bare.len() >= MIN_LOOSE_CHARS && !digits(text).is_empty() && !text.starts_with('-');
    (is_loose && is_plain && !is_address && !has_words && !is_number).then_some(bare)
}

/// As `4242 4242` holds `42424242`, and `AB1 2CD` holds `ab12cd`.
pub fn is_formatted(wanted: &str, held: &str) -> bool {
    // A mask shows where characters may still go.
    let held = if wanted.contains('_') {
        held
    } else {
        held.trim_end_matches(|it| it == '_' || (held.contains('_') && is_separator(it)))
    };
    let is_code = !digits(wanted).is_empty()
        && !wanted.trim().contains(['@', '\n'])
        && wanted.split_whitespace().all(|it| it.len() <= 4 || !digits(it).is_empty());
    let raised = is_code.then(|| wanted.to_ascii_uppercase());
    let has_same_signs = |wanted: &str| match bare(wanted) {
        Some(bare) => has_same_digits(&bare, held),
        None => has_added_separators(wanted, held),
    };
    !wanted.is_empty() && std::iter::once(wanted).chain(raised.as_deref()).any(has_same_signs)
}

fn has_same_digits(bare: &str, held: &str) -> bool {
    let shown: String = held.chars().filter(|it| !is_separator(*it) && *it != ':').collect();
    let (plain, number) = (bare.trim_start_matches('+'), shown.trim_start_matches('+'));
    let has_country_code = shown.starts_with('+')
        && !bare.starts_with('+')
        && plain.len() >= MIN_PHONE_DIGITS
        && number.strip_suffix(plain).is_some_and(|code| {
            let stands_apart = held
                .trim_start_matches(['(', '+'])
                .strip_prefix(code)
                .is_some_and(|it| it.starts_with(is_separator));
            code.len() <= MAX_COUNTRY_DIGITS
                && stands_apart
                && (!plain.starts_with(code) || plain.len() >= WHOLE_PHONE_DIGITS)
        });
    !held.starts_with('-') && (number == plain || has_country_code)
}

fn has_added_separators(wanted: &str, held: &str) -> bool {
    let mut missing = wanted.chars().peekable();
    let may_add = |letter: char| is_separator(letter) || letter == ':';
    // Words are not formatted: only a run of letters and digits is.
    let is_run = wanted.chars().all(|it| it.is_ascii_alphanumeric())
        && !held.starts_with(['-', '.', ' '])
        && !held.ends_with('.');
    let is_kept =
        held.chars().all(|letter| missing.next_if_eq(&letter).is_some() || (is_run && may_add(letter)));
    is_kept && missing.next().is_none()
}
