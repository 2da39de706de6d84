//! Numbers as people write them: with either decimal mark, grouped, signed, and beside a unit.

use std::fmt;

use super::basics::{Misfit, digits};
use super::of_field::Notation;

const MARKS: [char; 2] = ['.', ','];
const MINUS: [char; 2] = ['-', '−'];
const SIGNS: &str = "$€£¥₹₩₽₺₪%";
const MAX_CHARS: usize = 64;
const MAX_UNIT_LETTERS: usize = 4;

/// Kept as digits, which no rounding touches.
#[derive(Debug, Clone, Default, PartialEq)]
pub struct Number {
    is_negative: bool,
    /// Without leading zeros.
    pub whole: String,
    /// Without trailing zeros.
    pub fraction: String,
}

impl Number {
    fn read(core: &str, decimal: char, is_negative: bool) -> Option<Self> {
        let (whole, fraction) = core.split_once(decimal).unwrap_or((core, ""));
        let groups: Vec<&str> = match whole.chars().find(|it| !it.is_ascii_digit()) {
            Some(separator)
                if MARKS.contains(&separator) || "'’".contains(separator) || separator.is_whitespace() =>
            {
                whole.split(separator).collect()
            }
            _ => vec![whole],
        };
        let is_grouped = match groups.as_slice() {
            // India groups by two above the thousands.
            [first, middle @ .., last] => {
                (1..=3).contains(&first.len())
                    && !first.starts_with('0')
                    && last.len() == 3
                    && [3, 2].iter().any(|size| middle.iter().all(|it| it.len() == *size))
            }
            _ => true,
        };
        let is_digits = groups.iter().chain([&fraction]).all(|it| it.bytes().all(|it| it.is_ascii_digit()));
        let (whole, fraction) =
            (groups.concat().trim_start_matches('0').to_owned(), fraction.trim_end_matches('0'));
        let is_negative = is_negative && !(whole.is_empty() && fraction.is_empty());
        (is_grouped && is_digits).then(|| Self { is_negative, whole, fraction: fraction.to_owned() })
    }

    /// With at least `places` decimals.
    pub fn write(&self, decimal: char, places: usize) -> String {
        let (sign, whole) = (if self.is_negative { "-" } else { "" }, format!("{:0>1}", self.whole));
        match format!("{:0<places$}", self.fraction) {
            none if none.is_empty() => format!("{sign}{whole}"),
            fraction => format!("{sign}{whole}{decimal}{fraction}"),
        }
    }
}

impl fmt::Display for Number {
    /// Never with three decimals, which could be taken for a group.
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str(&self.write('.', if self.fraction.len() == 3 { 4 } else { 0 }))
    }
}

/// As a field of amounts shows while it is empty.
pub fn is_unit(text: &str) -> bool {
    text.trim().chars().count() == 1 && SIGNS.contains(text.trim())
}

/// The decimal mark of an example that can be read in only one way.
pub fn decimal_of(example: &str) -> Option<char> {
    let written = Written::parse(example)?;
    match written.readings.as_slice() {
        [(_, mark)] if written.core.contains(*mark) => Some(*mark),
        _ => None,
    }
}

/// From what a field shows after one digit: its decimal mark and places, if digits move in from the right.
pub fn till_of(shown: &str) -> Option<(char, usize)> {
    let written = Written::parse(shown)?;
    let (number, mark) = written.readings.first()?;
    (number.whole.is_empty() && number.fraction.trim_start_matches('0').len() == 1)
        .then_some((*mark, number.fraction.len()))
}

/// From what a field shows after `whole`, a mark and `5` were typed: the mark that it took as its decimal one.
pub fn mark_after(whole: &str, shown: &str) -> Option<char> {
    let is_meant = |(number, _): &&(Number, char)| number.whole == whole && number.fraction == "5";
    Written::parse(shown)?.readings.iter().find(is_meant).map(|(_, mark)| *mark)
}

/// A number's text, taken apart.
#[derive(Debug, Clone, PartialEq)]
pub struct Written {
    /// With the decimal mark that each assumes. `1.200` has two, the English one first.
    pub readings: Vec<(Number, char)>,
    unit: String,
    core: String,
}

impl Written {
    pub fn parse(text: &str) -> Option<Self> {
        // A mask shows where digits may still go.
        let text = Some(text).filter(|it| it.len() <= MAX_CHARS)?.replace('_', "");
        let (first, last) =
            (text.find(|it: char| it.is_ascii_digit())?, text.rfind(|it: char| it.is_ascii_digit())?);
        let before = &text[..first];
        let has_no_whole = before.strip_suffix(MARKS).is_some_and(|it| !it.ends_with(char::is_alphabetic));
        let first = first - usize::from(has_no_whole);
        let (before, core, after) =
            (&text[..first], &text[first..=last], text[last + 1..].trim_start_matches(MARKS));
        let is_bracketed = before.contains('(') && after.contains(')');
        let is_negative = before.contains(MINUS) || after.trim().ends_with(MINUS) || is_bracketed;
        let is_unit = |it: &char| {
            !(it.is_whitespace() || MINUS.contains(it) || *it == '+' || (is_bracketed && "()".contains(*it)))
        };
        let unit: String = before.chars().chain(after.chars()).filter(is_unit).collect();
        // Letters that touch the digits make a code, unless they are a currency's.
        let is_code = before.trim_end_matches(MINUS).ends_with(char::is_alphabetic)
            || after.starts_with(char::is_alphabetic);
        if is_code || unit.chars().count() > MAX_UNIT_LETTERS || unit.contains(['(', ')', '/', ':']) {
            return None;
        }
        let mut readings: Vec<(Number, char)> = MARKS
            .into_iter()
            .filter_map(|mark| Some((Number::read(core, mark, is_negative)?, mark)))
            .collect();
        readings.dedup_by(|one, other| one.0 == other.0);
        (!readings.is_empty()).then(|| Self { readings, unit, core: core.to_owned() })
    }

    /// Whether it has no unit but a sign, such as `€`. A word beside a number is part of the text.
    pub fn is_plain(&self) -> bool {
        self.unit.chars().all(|it| SIGNS.contains(it))
    }

    /// Whether it may be a phone or card number.
    pub fn is_digits(&self) -> bool {
        let number = self.meant();
        !number.is_negative
            && self.unit.is_empty()
            && self.core.chars().all(|it| it.is_ascii_digit() || it == ' ')
    }

    pub fn meant(&self) -> &Number {
        static ZERO: Number = Number { is_negative: false, whole: String::new(), fraction: String::new() };
        self.readings.first().map_or(&ZERO, |(number, _)| number)
    }

    /// As they were written, with any trailing zeros.
    fn places(&self) -> usize {
        let mark = self.readings.first().map_or('.', |(_, mark)| *mark);
        self.core.split_once(mark).map_or(0, |(_, fraction)| fraction.len())
    }

    /// Zeros in front make a code, such as a postcode.
    fn has_leading_zero(&self) -> bool {
        self.core.starts_with('0') && self.core.as_bytes().get(1).is_some_and(u8::is_ascii_digit)
    }

    pub(super) fn spellings(&self, given: &str, notation: &Notation) -> Result<Vec<String>, Misfit> {
        let number = self.meant();
        match (self.readings.as_slice(), notation.places) {
            ([(one, _), (other, _)], _)
                if notation.decimal == Some(',') || (notation.is_whole && !one.fraction.is_empty()) =>
            {
                return Err(Misfit::TwoReadings(one.to_string(), other.to_string()));
            }
            _ if notation.is_whole && !number.fraction.is_empty() => return Err(Misfit::Fraction),
            (_, Some(places)) if number.fraction.len() > places => return Err(Misfit::Decimals(places)),
            (_, Some(places)) => return Ok(vec![number.write(notation.decimal.unwrap_or('.'), places)]),
            _ if self.has_leading_zero() => return Ok(vec![given.to_owned(), self.core.clone()]),
            _ => {}
        }
        let decimal = notation.decimal.unwrap_or('.');
        let places = if notation.is_whole { 0 } else { self.places() };
        let is_foreign = notation.is_numeric
            || (notation.is_whole && !self.is_digits())
            || notation.decimal.is_some_and(|mark| {
                Number::read(&self.core, mark, number.is_negative).as_ref() != Some(number)
            });
        let as_given = (!is_foreign).then(|| given.to_owned());
        Ok(as_given.into_iter().chain([number.write(decimal, places), number.write(decimal, 0)]).collect())
    }

    pub(super) fn is_held_as(&self, held: &Self, notation: &Notation) -> bool {
        let counts = |(number, mark): &&(Number, char)| match notation.decimal {
            _ if held.readings.len() == 1 => true,
            Some(decimal) => *mark == decimal,
            None => !notation.is_whole || number.fraction.is_empty(),
        };
        let keeps_zeros =
            notation.is_numeric || !self.has_leading_zero() || digits(&self.core) == digits(&held.core);
        let has_unit = self.unit.is_empty() || held.unit.is_empty() || held.unit.contains(&self.unit);
        keeps_zeros
            && has_unit
            && held.readings.iter().filter(counts).any(|(number, _)| number == self.meant())
    }
}
