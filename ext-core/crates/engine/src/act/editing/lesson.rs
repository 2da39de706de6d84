//! Learns a field's notation from what it does with a few keys.

use page::notation::moment::{self, Moment, Order};
use page::notation::number::{self, Number};
use page::notation::pattern::Pattern;
use page::notation::{Misfit, Notation, digits};
use tab::parking;
use wire::Result;

use crate::act::editing::edit::Edit;
use crate::act::editing::entering;

/// A date whose day is no month.
const TELLING: Moment = Moment { year: Some(2020), month: Some(11), day: Some(25), time: None };
const ORDERS: [Order; 3] = [Order::DayFirst, Order::MonthFirst, Order::YearFirst];

async fn shown_after(edit: &mut Edit<'_>, keys: &str) -> Result<String> {
    entering::clear(edit).await?;
    edit.type_keys(keys).await?;
    edit.settle_and_look().await?;
    Ok(edit.now.value.clone())
}

pub async fn numbers(edit: &mut Edit<'_>, wanted: &Number, notation: &mut Notation) -> Result<()> {
    entering::clear(edit).await?;
    notation.blank = edit.now.value.clone();
    if let Some((decimal, places)) = number::till_of(&shown_after(edit, "1").await?) {
        (notation.decimal, notation.places) = (Some(decimal), Some(places));
        return Ok(());
    }
    // Its own whole part keeps the trial within the field's bounds.
    let whole = if wanted.fraction.is_empty() { "1" } else { &wanted.whole };
    let mut marks = Vec::new();
    for key in ['.', ','] {
        marks.extend(number::mark_after(whole, &shown_after(edit, &format!("{whole:0>1}{key}5")).await?));
    }
    marks.dedup();
    match marks.as_slice() {
        [] => (notation.decimal, notation.is_whole) = (None, true),
        [only] => notation.decimal = Some(*only),
        // It takes either as it comes.
        _ => {}
    }
    Ok(())
}

/// For a field that puts separators between the digits as they are typed.
pub async fn date_mask(
    edit: &mut Edit<'_>,
    wanted: Moment,
    notation: &mut Notation,
) -> Result<std::result::Result<(), Misfit>> {
    let mut fitting = Vec::new();
    for order in ORDERS {
        let keys = Pattern::of_date(order, "", false).write(TELLING).unwrap_or_default();
        let shown = shown_after(edit, &keys).await?;
        let Some(separator) = shown.split(|it: char| it.is_ascii_digit()).find(|it| !it.is_empty()) else {
            continue;
        };
        let patterns = [false, true].map(|has_short_year| Pattern::of_date(order, separator, has_short_year));
        let is_shown = |pattern: &Pattern| {
            pattern.write(TELLING).is_some_and(|it| shown.starts_with(&it) && digits(&shown) == digits(&it))
        };
        fitting.extend(
            patterns.into_iter().find(is_shown).map(|pattern| (order, separator.contains('.'), pattern)),
        );
    }
    let local = notation.local_pattern.as_ref().and_then(Pattern::order);
    notation.pattern = match fitting.as_slice() {
        [] => None,
        [(.., only)] => Some(only.clone()),
        // The mask takes any digits, so it is the page's language that gives their order.
        [(_, has_points, day_first), (.., other), ..] => {
            match fitting.iter().find(|(order, ..)| Some(*order) == local) {
                Some((.., pattern)) => Some(pattern.clone()),
                None if *has_points || wanted.day == wanted.month => Some(day_first.clone()),
                None => {
                    let write = |pattern: &Pattern| pattern.write(wanted).unwrap_or_default();
                    return Ok(Err(Misfit::UnknownOrder(write(day_first), write(other))));
                }
            }
        }
    };
    Ok(Ok(()))
}

/// For a field that reads a date when it is left, and drops one that it does not understand.
pub async fn date_picker(edit: &mut Edit<'_>, notation: &mut Notation) -> Result<()> {
    let old = &edit.before.value;
    let separator = old.chars().find(|it| "/.-".contains(*it)).map(String::from);
    let separators = separator.map_or(vec!["/".to_owned(), ".".to_owned(), "-".to_owned()], |it| vec![it]);
    for pattern in separators.iter().flat_map(|it| ORDERS.map(|order| Pattern::of_date(order, it, false))) {
        entering::insert(edit, &pattern.write(TELLING).unwrap_or_default()).await?;
        parking::leave(&edit.tab, edit.node, true).await?;
        edit.settle_and_look().await?;
        if moment::readings(&edit.now.value, &notation.months).iter().any(|(it, _)| TELLING.is_shown_as(*it))
        {
            notation.pattern = Pattern::of_example(&edit.now.value, None).or(Some(pattern));
            break;
        }
    }
    Ok(())
}
