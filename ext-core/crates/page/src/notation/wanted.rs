//! A value that a step asks for.

use super::basics::{Misfit, digits};
use super::code;
use super::moment::{self, Moment, Order};
use super::number::{self, Number, Written};
use super::of_field::Notation;
use super::pattern::Pattern;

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

pub fn with_short_hour(time: String) -> impl Iterator<Item = String> {
    let short = time.strip_prefix('0').filter(|it| it.ends_with('M')).map(str::to_owned);
    std::iter::once(time).chain(short)
}
