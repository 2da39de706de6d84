//! Learns a field's notation from its hints, and from what it made of a value.

use wire::Hints;

use super::basics::digits;
use super::number;
use super::of_field::Notation;
use super::pattern::Pattern;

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
}
