//! The pattern in which a field writes a date or a time.

use std::sync::LazyLock;

use regex_lite::Regex;

use super::moment::{self, Moment, Order, SHORT_YEARS};
use crate::words::values::MONTHS;

const MAX_HINT_CHARS: usize = 200;

/// In the manner of `strftime`, such as `%d.%m.%Y`.
#[derive(Debug, Clone, PartialEq)]
pub struct Pattern(String);

impl Pattern {
    pub fn new(format: &str) -> Self {
        Self(format.to_owned())
    }

    pub fn of_date(order: Order, separator: &str, has_short_year: bool) -> Self {
        let year = if has_short_year { "%y" } else { "%Y" };
        let units = match order {
            Order::DayFirst => ["%d", "%m", year],
            Order::MonthFirst => ["%m", "%d", year],
            Order::YearFirst => [year, "%m", "%d"],
        };
        Self(units.join(separator))
    }

    /// From words such as `MM/DD/YYYY`, `TT.MM.JJJJ`, `Expiry (MM / YY)` or `hh:mm AM`.
    pub fn in_hint(hint: &str) -> Option<Self> {
        let hint: String = hint.chars().take(MAX_HINT_CHARS).flat_map(char::to_lowercase).collect();
        static CLOCK: LazyLock<Option<Regex>> = LazyLock::new(|| {
            Regex::new(r"\b(?:hh?:(?:mm|ii)|--:--)(:ss|:--)?( ?(?:[ap]m|aa?|tt|--)(?:$|\W))?").ok()
        });
        let found = CLOCK.as_ref()?.captures(&hint);
        let time = found.as_ref().map(|it| clock_format(it.get(1).is_some(), it.get(2).is_some()));
        let before = found.and_then(|it| hint.get(..it.get(0)?.start())).unwrap_or(&hint);
        let parts = Vec::from_iter(date_in(before).into_iter().chain(time));
        (!parts.is_empty()).then(|| Self(parts.join(" ")))
    }

    /// From a date in numbers. `usual` decides where day and month could be either way round.
    pub fn of_example(example: &str, usual: Option<Order>) -> Option<Self> {
        let example = example.trim().replace(char::is_whitespace, " ");
        let (date, time) = moment::split_time(&example)?;
        let is_of_twelve = example.to_lowercase().trim_end_matches('.').ends_with('m');
        let time = time.map(|_| clock_format(example.matches(':').count() == 2, is_of_twelve));
        if date.is_empty() {
            // "9:30" says nothing of how the afternoon is written.
            return time
                .filter(|_| is_of_twelve || example.get(..2).is_some_and(|it| ("13".."24").contains(&it)))
                .map(Self);
        }
        let separator = date.split(|it: char| it.is_ascii_digit()).find(|it| !it.is_empty())?;
        let order = match moment::readings(date, &[]).as_slice() {
            [(only, order)] if only.day != only.month || *order == Some(Order::YearFirst) => (*order)?,
            [(_, Some(_)), ..] if separator.contains('.') => Order::DayFirst,
            [(_, Some(_)), ..] => usual.filter(|it| *it != Order::YearFirst)?,
            _ => return None,
        };
        let has_short_year = !date.split(|it: char| !it.is_ascii_digit()).any(|it| it.len() == 4);
        // A version, such as 1.2.10, is no example.
        if has_short_year && super::digits(date).len() != 6 {
            return None;
        }
        let date = Self::of_date(order, separator, has_short_year).0;
        let between = if example.contains('T') { "T" } else { " " };
        Some(Self(Vec::from_iter([date].into_iter().chain(time)).join(between)))
    }

    pub fn order(&self) -> Option<Order> {
        let at = |units: &[&str]| units.iter().find_map(|unit| self.0.find(unit));
        let (day, month, year) = (at(&["%d"])?, at(&["%m", "%b", "%B"])?, at(&["%Y", "%y"])?);
        Some(match () {
            () if year < month => Order::YearFirst,
            () if day < month => Order::DayFirst,
            () => Order::MonthFirst,
        })
    }

    /// `None` if the pattern has no room for part of it, or needs a part that it lacks.
    pub fn write(&self, moment: Moment) -> Option<String> {
        let has = |units: &[&str]| units.iter().any(|unit| self.0.contains(unit));
        let fits = has(&["%d"]) == moment.day.is_some()
            && has(&["%Y", "%y"]) == moment.year.is_some()
            && (!has(&["%y"]) || moment.year.is_some_and(|year| SHORT_YEARS.contains(&year)));
        let time = moment.time.unwrap_or_default();
        let format = match moment.time {
            Some(_) if !has(&["%M"]) => format!("{} {}", self.0, clock_format(time.second != 0, false)),
            _ if time.second != 0 && !has(&["%S"]) => self.0.replace("%M", "%M:%S"),
            _ => self.0.clone(),
        };
        let (year, month) = (moment.year.unwrap_or_default(), moment.month.unwrap_or(1));
        let name = MONTHS.get(month as usize - 1)?;
        let two = |number: i8| format!("{number:02}");
        let units = [
            ("%Y", year.to_string()),
            ("%y", two((year % 100) as i8)),
            ("%m", two(month)),
            ("%b", name[..3].to_owned()),
            ("%B", (*name).to_owned()),
            ("%d", two(moment.day.unwrap_or_default())),
            ("%H", two(time.hour)),
            ("%I", two((time.hour + 11) % 12 + 1)),
            ("%M", two(time.minute)),
            ("%S", two(time.second)),
            ("%p", if time.hour < 12 { "AM" } else { "PM" }.to_owned()),
        ];
        fits.then(|| units.iter().fold(format, |text, (unit, value)| text.replace(unit, value)))
    }

    /// A time of day on each kind of clock.
    pub fn clocks(moment: Moment) -> impl Iterator<Item = String> {
        let kinds = [(false, false), (false, true), (true, false)].into_iter();
        kinds.filter_map(move |(has_seconds, is_of_twelve)| {
            Self(clock_format(has_seconds, is_of_twelve)).write(moment)
        })
    }
}

fn clock_format(has_seconds: bool, is_of_twelve: bool) -> String {
    let (hour, half) = if is_of_twelve { ("%I", " %p") } else { ("%H", "") };
    format!("{hour}:%M{}{half}", if has_seconds { ":%S" } else { "" })
}

/// Each language has its own letters for day, month and year, and repeats them.
fn date_in(hint: &str) -> Option<String> {
    static DATE: LazyLock<Option<Regex>> = LazyLock::new(|| {
        let unit =
            "(d{1,2}|tt|j{2,4}|g{2,4}|pp|дд|zz|m{1,4}|мм|kk|ll|y{1,4}|a{2,4}|å{2,4}|г{2,4}|r{2,4}|vvvv)";
        let between = "( ?[-/.] ?|,? )";
        Regex::new(&format!(r"(?:^|\W){unit}{between}{unit}(?:{between}{unit})?(?:$|\W|t$)")).ok()
    });
    let found = DATE.as_ref()?.captures(hint)?;
    let pieces: Vec<&str> = found.iter().skip(1).flatten().map(|it| it.as_str()).collect();
    // "jj" is the day in French and the year in German.
    let has_day = pieces.iter().any(|it| it.starts_with(['d', 't']));
    let format = |piece: &&str| match (piece.chars().next(), piece.chars().count()) {
        (Some(first), _) if !first.is_alphabetic() => (*piece).to_owned(),
        (Some('m'), 3) => "%b".to_owned(),
        (Some('m'), 4) => "%B".to_owned(),
        (Some('m' | 'м' | 'k' | 'l'), _) => "%m".to_owned(),
        (_, 3 | 4) | (Some('y'), 1) => "%Y".to_owned(),
        (Some('y' | 'a' | 'å' | 'г' | 'r'), _) => "%y".to_owned(),
        (Some('j'), _) if has_day || pieces.len() == 3 => "%y".to_owned(),
        _ => "%d".to_owned(),
    };
    let format: String = pieces.iter().map(format).collect();
    let count = |units: &[&str]| units.iter().map(|unit| format.matches(unit).count()).sum::<usize>();
    (count(&["%m", "%b", "%B"]) == 1 && count(&["%Y", "%y"]) == 1).then_some(format)
}
