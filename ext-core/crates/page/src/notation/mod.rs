//! What a value means, how a field spells it, and whether the text in a field still means it.

mod code;
pub mod moment;
pub mod number;
pub mod pattern;
#[cfg(test)]
mod tests;

use moment::{Moment, Order};
use number::{Number, Written};
use pattern::Pattern;
pub use wire::Hints;

/// How a field writes values, as far as that is known.
#[derive(Debug, Clone, Default)]
pub struct Notation {
    pub decimal: Option<char>,
    /// Digits move in from the right, as on a till, and this many are decimals.
    pub places: Option<usize>,
    /// It drops every decimal mark.
    pub is_whole: bool,
    /// It holds a number and not text, so leading zeros mean nothing.
    pub is_numeric: bool,
    pub pattern: Option<Pattern>,
    /// The pattern of the page's language, for a field whose own is not known.
    pub local_pattern: Option<Pattern>,
    pub months: Vec<String>,
    /// What it shows when it is empty, such as a fixed prefix.
    pub blank: String,
}

#[derive(Debug, Clone, PartialEq)]
pub enum Meaning {
    /// A password, in which nothing is formatting.
    Exact,
    Text,
    Number(Written),
    /// Two, while the order of day and month is not known.
    Moment(Vec<(Moment, Option<Order>)>),
}

/// A value that a step asks for.
#[derive(Debug, Clone)]
pub struct Wanted {
    pub text: String,
    pub meaning: Meaning,
}

#[derive(Debug, Clone, PartialEq, thiserror::Error)]
pub enum Misfit {
    #[error("it can be read as {0} or as {1}. Write it in one of those ways")]
    TwoReadings(String, String),
    #[error(
        "it does not say whether the day or the month comes first. Write it as the page needs it: {0} or {1}"
    )]
    UnknownOrder(String, String),
    #[error("it takes whole numbers only")]
    Fraction,
    #[error("it takes {0} decimals at most")]
    Decimals(usize),
}

impl Notation {
    /// `old` is the value that the field had.
    pub fn new(hints: &Hints, old: &str) -> Self {
        let example = hints.placeholder.trim_start_matches(|it: char| !it.is_ascii_digit());
        let example = Some(example).filter(|it| hints.placeholder.len() - it.len() <= "for example: ".len());
        let examples = || example.into_iter().chain([old]);
        let is_amount = |it: &&str| {
            hints.takes_decimals || it.rsplit(['.', ',']).next().is_some_and(|cents| digits(cents).len() == 2)
        };
        let local_mark = hints.takes_decimals.then(|| number::decimal_of(&hints.local_number)).flatten();
        let local_pattern = Pattern::of_example(&hints.local_date, None);
        let local_order = local_pattern.as_ref().and_then(Pattern::order);
        let stated =
            std::iter::once(&hints.placeholder).chain(&hints.captions).find_map(|it| Pattern::in_hint(it));
        Self {
            decimal: examples()
                .filter(is_amount)
                .find_map(number::decimal_of)
                .or(local_mark.filter(|it| *it == ',')),
            pattern: stated.or_else(|| examples().find_map(|it| Pattern::of_example(it, local_order))),
            local_pattern,
            months: hints.months.clone(),
            ..Self::default()
        }
    }

    /// From what a field made of a number once it had been entered whole.
    pub fn learn_from(&mut self, entered: &str, shown: &str) {
        let bare = |text: &str| digits(text).trim_start_matches('0').to_owned();
        let is_same_digits = bare(entered) == bare(shown);
        let decimals = |text: &str| {
            let fraction = number::decimal_of(text).and_then(|mark| text.rsplit_once(mark));
            fraction.map_or(0, |(_, fraction)| digits(fraction).len())
        };
        match number::decimal_of(shown) {
            // The same digits with the mark in another place.
            Some(mark) if is_same_digits && decimals(shown) > 0 && decimals(shown) != decimals(entered) => {
                (self.decimal, self.places) = (Some(mark), Some(decimals(shown)));
            }
            Some(mark) => self.decimal = Some(mark),
            // It dropped the mark, so it may know the other.
            None if is_same_digits && entered.contains('.') => self.decimal = Some(','),
            None if is_same_digits && entered.contains(',') => self.decimal = Some('.'),
            None => {}
        }
    }

    fn order(&self) -> Option<Order> {
        self.pattern.as_ref().and_then(Pattern::order)
    }
}

impl Wanted {
    pub fn new(text: &str) -> Self {
        let moments = moment::readings(text, &[]);
        let meaning = match Written::parse(text).filter(Written::is_plain) {
            Some(number) => Meaning::Number(number),
            None if moments.is_empty() => Meaning::Text,
            None => Meaning::Moment(moments),
        };
        Self { text: text.to_owned(), meaning }
    }

    /// Whether a field's notation can bear on it.
    pub fn has_notation(&self) -> bool {
        !matches!(self.meaning, Meaning::Exact | Meaning::Text)
    }

    /// As `1.200`, which the field may hold letter for letter and still take for another number.
    pub fn is_ambiguous_number(&self) -> bool {
        matches!(&self.meaning, Meaning::Number(number) if number.readings.len() > 1)
    }

    /// The ways to enter it, the likeliest first.
    pub fn spellings(&self, notation: &Notation) -> Result<Vec<String>, Misfit> {
        let given = self.text.clone();
        let mut spellings = match &self.meaning {
            Meaning::Exact => vec![given],
            Meaning::Text => [vec![given], Vec::from_iter(code::bare(&self.text))].concat(),
            Meaning::Number(number) => number.spellings(&self.text, notation)?,
            Meaning::Moment(readings) => {
                let known = moment::choose(readings, &self.text, notation.order())?;
                let written =
                    known.zip(notation.pattern.as_ref()).and_then(|(it, pattern)| pattern.write(it));
                let clock = known.filter(|it| it.year.is_none()).into_iter().flat_map(Pattern::clocks);
                written
                    .into_iter()
                    .chain([given, moment::padded(&self.text)])
                    .chain(clock.flat_map(with_short_hour))
                    .collect()
            }
        };
        let mut seen = Vec::new();
        spellings.retain(|it| {
            !seen.contains(it) && {
                seen.push(it.clone());
                true
            }
        });
        Ok(spellings)
    }

    /// Whether a field of that notation, showing `held`, has this value.
    pub fn is_held(&self, held: &str, notation: &Notation) -> bool {
        let prefix = notation.blank.trim_end_matches(['_', ' ']);
        let after_prefix = held.strip_prefix(prefix).filter(|_| prefix.contains(char::is_alphabetic));
        std::iter::once(held).chain(after_prefix).any(|held| self.is_meant_by(held, notation))
    }

    fn is_meant_by(&self, held: &str, notation: &Notation) -> bool {
        match &self.meaning {
            _ if held == self.text => true,
            Meaning::Exact => false,
            // A mask shows its frame in a field that is empty.
            Meaning::Text if self.text.is_empty() => {
                (!held.contains(char::is_alphanumeric) && (held.contains('_') || number::is_unit(held)))
                    || (held.contains("yy") && digits(held).is_empty() && Pattern::in_hint(held).is_some())
            }
            Meaning::Text => code::is_formatted(&self.text, held),
            // In `12345-____` the dash is the mask's, and no sign.
            Meaning::Number(wanted) => match Written::parse(held).filter(|_| !held.contains("-_")) {
                Some(number) => wanted.is_held_as(&number, notation),
                None => {
                    let is_date = || !moment::readings(held, &notation.months).is_empty();
                    wanted.is_digits()
                        && code::is_formatted(&self.text, held)
                        && (notation.order().is_none() || is_date())
                }
            },
            Meaning::Moment(readings) => {
                let mut shown = moment::readings(held, &notation.months);
                if let Some(order) = notation.order().filter(|_| shown.len() > 1) {
                    shown.retain(|(_, other)| *other == Some(order));
                }
                match moment::choose(readings, &self.text, notation.order()) {
                    Ok(Some(wanted)) => shown.iter().any(|(it, _)| wanted.is_shown_as(*it)),
                    Ok(None) => shown == *readings,
                    Err(_) => false,
                }
            }
        }
    }

    /// Whether `held` is this number only if its one separator is read in the right way.
    pub fn is_in_doubt(&self, held: &str, notation: &Notation) -> bool {
        matches!(self.meaning, Meaning::Number(_))
            && notation.decimal.is_none()
            && !notation.is_whole
            && Written::parse(held).is_some_and(|it| it.readings.len() > 1)
    }

    /// Unless day and month could be either way round.
    pub fn date(&self) -> Option<Moment> {
        match &self.meaning {
            Meaning::Moment(readings) if readings.len() == 1 => {
                readings.first().map(|it| it.0).filter(|it| it.day.is_some())
            }
            _ => None,
        }
    }

    pub fn is_time_of_day(&self) -> bool {
        matches!(&self.meaning, Meaning::Moment(readings) if readings.iter().all(|(it, _)| it.year.is_none()))
    }

    pub fn number(&self) -> Option<&Number> {
        match &self.meaning {
            Meaning::Number(written) => Some(written.meant()),
            _ => None,
        }
    }
}

fn with_short_hour(time: String) -> impl Iterator<Item = String> {
    let short = time.strip_prefix('0').filter(|it| it.ends_with('M')).map(str::to_owned);
    std::iter::once(time).chain(short)
}

pub fn digits(text: &str) -> String {
    text.chars().filter(char::is_ascii_digit).collect()
}
