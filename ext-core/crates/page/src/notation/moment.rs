//! Dates and times of day, in the ways that people write them.

use std::sync::LazyLock;

use regex_lite::Regex;

use super::basics::Misfit;
use crate::words::values::{DATE_FILLERS, MONTHS};

const MAX_CHARS: usize = 64;
/// As POSIX reads a year of two digits.
pub const SHORT_YEARS: std::ops::Range<i16> = 1969..2069;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Order {
    DayFirst,
    MonthFirst,
    YearFirst,
}

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub struct Time {
    pub hour: i8,
    pub minute: i8,
    pub second: i8,
}

/// A date, a month, a time of day, or a date with a time.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub struct Moment {
    pub year: Option<i16>,
    pub month: Option<i8>,
    pub day: Option<i8>,
    pub time: Option<Time>,
}

impl Moment {
    fn of(year: &str, month: i8, day: Option<&str>) -> Option<Self> {
        let number: i16 = year.parse().ok()?;
        let year = match year.len() {
            4 if number >= 1000 => number,
            2 => SHORT_YEARS.clone().find(|it| it % 100 == number)?,
            _ => return None,
        };
        let day = match day {
            Some(day) => Some(day.parse().ok().filter(|_| day.len() <= 2)?),
            None => None,
        };
        jiff::civil::Date::new(year, month, day.unwrap_or(1)).ok()?;
        Some(Self { year: Some(year), month: Some(month), day, time: None })
    }

    /// A field of date and time shows a bare date as its midnight.
    pub fn is_shown_as(self, shown: Self) -> bool {
        shown == self || (self.time.is_none() && shown == Self { time: Some(Time::default()), ..self })
    }

    pub fn iso(self) -> String {
        let date = self.year.zip(self.month).map(|(year, month)| format!("{year}-{month:02}"));
        let date = date.map(|it| it + &self.day.map(|day| format!("-{day:02}")).unwrap_or_default());
        let time = self.time.map(|Time { hour, minute, second }| match second {
            0 => format!("{hour:02}:{minute:02}"),
            _ => format!("{hour:02}:{minute:02}:{second:02}"),
        });
        Vec::from_iter(date.into_iter().chain(time)).join("T")
    }
}

/// Each way to read the text, with the order that it assumes. `months` are names in another language, from
/// January on, in one or more runs of twelve.
pub fn readings(text: &str, months: &[String]) -> Vec<(Moment, Option<Order>)> {
    if text.len() > MAX_CHARS || !text.contains(|it: char| it.is_ascii_digit()) {
        return Vec::new();
    }
    let text = text.replace(char::is_whitespace, " ").replace(['年', '月', '日'], " ");
    let Some((date, time)) = split_time(text.trim()) else { return Vec::new() };
    let mut found = match date {
        "" => vec![(Moment::default(), None)],
        _ => dates(date, months),
    };
    found.dedup_by_key(|(moment, _)| *moment);
    found.into_iter().map(|(moment, order)| (Moment { time, ..moment }, order)).collect()
}

/// `None` for a time that no clock shows.
pub(super) fn split_time(text: &str) -> Option<(&str, Option<Time>)> {
    static CLOCK: LazyLock<Option<Regex>> = LazyLock::new(|| {
        Regex::new(r"(?i)(?:^|[ T,]+)(\d{1,2})(?::(\d\d)(?::(\d\d))?)? ?(?:([ap])\.? ?m\.?)?$").ok()
    });
    let Some(found) = CLOCK.as_ref()?.captures(text).filter(|it| it.get(2).or(it.get(4)).is_some()) else {
        return Some((text, None));
    };
    let number = |at| found.get(at).map_or(Some(0), |it| it.as_str().parse::<i8>().ok());
    let hour = match (number(1)?, found.get(4)) {
        (hour, None) => hour,
        (hour @ 1..=12, Some(half)) => {
            hour % 12 + if half.as_str().eq_ignore_ascii_case("p") { 12 } else { 0 }
        }
        _ => return None,
    };
    let (minute, second) = (number(2)?, number(3)?);
    jiff::civil::Time::new(hour, minute, second, 0).ok()?;
    Some((&text[..found.get(0)?.start()], Some(Time { hour, minute, second })))
}

fn dates(text: &str, months: &[String]) -> Vec<(Moment, Option<Order>)> {
    let (mut numbers, mut named) = (Vec::new(), None);
    for word in text.split(['/', '-', '.', ',', ' ']).filter(|it| !it.is_empty()) {
        let number = ["st", "nd", "rd", "th"].iter().find_map(|it| word.strip_suffix(it)).unwrap_or(word);
        let lower = word.to_lowercase();
        let is_filler =
            |it: &&str| lower == *it || (it.len() == 3 && lower.starts_with(it) && lower.ends_with("day"));
        match month_named(&lower, months) {
            _ if !number.is_empty() && number.bytes().all(|it| it.is_ascii_digit()) => numbers.push(number),
            Some(month) if named.is_none() => named = Some(month),
            _ if DATE_FILLERS.iter().any(is_filler) => {}
            _ => return Vec::new(),
        }
    }
    let of = |year: &str, month: &str, day| {
        Moment::of(year, month.parse().ok().filter(|_| month.len() <= 2)?, day)
    };
    let found = match (named, numbers.as_slice()) {
        (Some(month), [year]) if year.len() == 4 => vec![(Moment::of(year, month, None), None)],
        (Some(month), [year, day]) if year.len() == 4 => vec![(Moment::of(year, month, Some(day)), None)],
        (Some(month), [day, year]) => vec![(Moment::of(year, month, Some(day)), None)],
        (None, [year, month]) if year.len() == 4 => vec![(of(year, month, None), None)],
        (None, [month, year]) if year.len() == 4 || text.contains('/') => vec![(of(year, month, None), None)],
        (None, [year, month, day]) if year.len() == 4 => {
            vec![(of(year, month, Some(day)), Some(Order::YearFirst))]
        }
        (None, [one, other, year]) => vec![
            (of(year, other, Some(one)), Some(Order::DayFirst)),
            (of(year, one, Some(other)), Some(Order::MonthFirst)),
        ],
        _ => Vec::new(),
    };
    found.into_iter().filter_map(|(moment, order)| Some((moment?, order))).collect()
}

fn month_named(word: &str, others: &[String]) -> Option<i8> {
    let names = MONTHS.into_iter().chain(others.iter().map(String::as_str)).map(str::to_lowercase);
    let mut found = names.enumerate().filter(|(_, name)| word.chars().count() >= 3 && name.starts_with(word));
    let month = found.next()?.0 % 12;
    found.all(|(other, _)| other % 12 == month).then_some(month as i8 + 1)
}

/// What `text`, with those readings, means in a field of that order. `None` while the order is not known.
pub fn choose(
    readings: &[(Moment, Option<Order>)],
    text: &str,
    order: Option<Order>,
) -> Result<Option<Moment>, Misfit> {
    match (readings, order) {
        ([(only, _)], _) => Ok(Some(*only)),
        ([(day_first, _), _], Some(Order::DayFirst)) => Ok(Some(*day_first)),
        // Where points part a date, the day comes first.
        ([_, (month_first, _)], Some(Order::MonthFirst)) if !text.contains('.') => Ok(Some(*month_first)),
        ([(one, _), (other, _)], Some(_)) => Err(Misfit::TwoReadings(one.iso(), other.iso())),
        _ => Ok(None),
    }
}

/// With two digits for each number that has one, as masks need.
pub fn padded(text: &str) -> String {
    let pieces = text.split_inclusive(|it: char| !it.is_ascii_digit());
    pieces.map(|it| if super::digits(it).len() == 1 { format!("0{it}") } else { it.to_owned() }).collect()
}
