//! The ways in which URLs, JSON, HTML and Markdown write one character.

/// The bytes with which an escape begins.
pub const OPENINGS: [u8; 3] = *b"%\\&";
/// As in JSON within JSON, or a URL within a URL.
const MAX_NESTING: usize = 3;
/// Stands for an entity such as `&eacute;`, which may be any sign or foreign letter.
const ANY_NAMED: char = '\u{fffe}';
const ENTITIES: [(&str, char); 6] =
    [("amp", '&'), ("lt", '<'), ("gt", '>'), ("quot", '"'), ("apos", '\''), ("nbsp", ' ')];

/// Reads an escape without its opening, and gives its character and what follows.
type Reader = fn(&str) -> Option<(char, &str)>;

/// Gives `found` what is left of `text` after each spelling of `letter` with which it begins.
pub fn after<'t>(text: &'t str, letter: char, found: &mut impl FnMut(&'t str)) {
    let mut letters = text.chars();
    let Some(first) = letters.next() else { return };
    let mut offer = |read: Option<(char, &'t str)>| {
        let is_it = |read: char| {
            read == letter
                || (read == ANY_NAMED && !letter.is_ascii_alphanumeric())
                || (letter == ' ' && (read == '+' || read.is_whitespace()))
        };
        read.into_iter().filter(|(read, _)| is_it(*read)).for_each(|(_, rest)| found(rest));
    };
    let mut rest = letters.as_str();
    offer(Some((first, rest)));
    // An escape's own opening may be escaped again: `%2540`, `\\\"`, `&amp;lt;`.
    let (read, again, depth): (Reader, _, _) = match first {
        '%' => (percent, "25", MAX_NESTING),
        '&' => (entity, "amp;", MAX_NESTING),
        '\\' => (backslash, "\\", 1 << MAX_NESTING),
        _ => return,
    };
    for _ in 0..depth {
        offer(read(rest));
        let Some(inner) = rest.strip_prefix(again) else { return };
        rest = inner;
    }
}

/// Whether its last letters only spell some other character, as those of `%20` and `\n` do.
pub fn ends_in_escape(text: &str) -> bool {
    matches!(
        text.as_bytes(),
        [.., b'%', _, _] | [.., b'%', b'2', b'5', _, _] | [.., b'\\', _] | [.., b'\\', b'u', _, _, _, _]
    )
}

fn hex(text: &str, digits: usize) -> Option<(u32, &str)> {
    let (number, rest) = text.split_at_checked(digits)?;
    Some((u32::from_str_radix(number, 16).ok()?, rest))
}

/// UTF-8, or else Latin-1.
fn percent(text: &str) -> Option<(char, &str)> {
    let (lead, after_lead) = hex(text, 2)?;
    let (mut bytes, mut rest) = (vec![lead as u8], after_lead);
    for _ in 1..(lead as u8).leading_ones().min(4) {
        let Some((byte, after)) = rest.strip_prefix('%').and_then(|it| hex(it.trim_start_matches("25"), 2))
        else {
            break;
        };
        bytes.push(byte as u8);
        rest = after;
    }
    match std::str::from_utf8(&bytes) {
        Ok(letter) => Some((letter.chars().next()?, rest)),
        Err(_) => Some((char::from(lead as u8), after_lead)),
    }
}

fn entity(text: &str) -> Option<(char, &str)> {
    let end = text.bytes().take(10).position(|byte| byte == b';')?;
    let (name, rest) = (text.get(..end)?, text.get(end + 1..)?);
    let letter = match name.strip_prefix('#') {
        Some(number) => char::from_u32(match number.strip_prefix(['x', 'X']) {
            Some(digits) => u32::from_str_radix(digits, 16).ok()?,
            None => number.parse().ok()?,
        })?,
        None => {
            let is_name = name.len() > 1 && name.bytes().all(|it| it.is_ascii_alphanumeric());
            let known = ENTITIES.into_iter().find(|(known, _)| *known == name);
            known.map(|(_, letter)| letter).or(is_name.then_some(ANY_NAMED))?
        }
    };
    Some((letter, rest))
}

fn backslash(text: &str) -> Option<(char, &str)> {
    let mut letters = text.chars();
    let (first, rest) = (letters.next()?, letters.as_str());
    match first {
        'n' | 'r' | 't' => Some((' ', rest)),
        'x' => hex(rest, 2).and_then(|(code, rest)| Some((char::from_u32(code)?, rest))),
        'u' => {
            let (high, rest) = hex(rest, 4)?;
            if let Some(letter) = char::from_u32(high) {
                return Some((letter, rest));
            }
            let (low, rest) = hex(rest.trim_start_matches('\\').strip_prefix('u')?, 4)?;
            Some((char::decode_utf16([high as u16, low as u16]).next()?.ok()?, rest))
        }
        _ => first.is_ascii_punctuation().then_some((first, rest)),
    }
}
