//! Inputs whose value is picked and not typed: dates, times, ranges and colours.

use chrome::probe::{self, Field, FieldKind, Trial};
use page::notation::moment::{self, Order};
use page::notation::{Meaning, Wanted};
use tab::Tab;
use wire::text::quote;
use wire::{Code, Result};

use crate::act::editing::edit::{Edit, Outcome};
use crate::act::editing::wish::{self, Rest, Widget, Wish};
use crate::miss::Attempt;

pub(crate) const WIDGET: Widget =
    Widget { suits: |wish| wish.field.kind == FieldKind::Picked, begin: |wish| Box::pin(begin(wish)) };

async fn begin(wish: Wish<'_>) -> Attempt<Rest<'_>> {
    let spelling = spelling(&wish.tab, &wish.field, wish.value).await?;
    let mut edit = wish.edit().await?;
    Ok(wish::rest(async move { fill(&mut edit, &spelling).await }))
}

/// The value as the input spells it.
pub async fn spelling(tab: &Tab, field: &Field, value: &str) -> Result<String> {
    let refusal = |cause: &str| {
        let value = if field.secret { "that value".to_owned() } else { quote(value, 40) };
        Code::ValueMismatch.error(format!("{} cannot hold {value}{cause}.", tab.words_for(field.node)))
    };
    let (text, wanted) = (value.trim(), Wanted::new(value.trim()));
    let spelt = match &wanted.meaning {
        Meaning::Moment(readings) => {
            let chosen = moment::choose(readings, text, Some(Order::YearFirst));
            chosen.map_err(|misfit| refusal(&format!(": {misfit}")))?.map(|it| it.iso())
        }
        _ if field.input_type == "range" => wanted.number().map(ToString::to_string),
        _ => None,
    };
    let Trial { fits, nearest } =
        tab.peek(probe::try_value(field.node, spelt.as_deref().unwrap_or(text))).await?;
    let example = match field.input_type.as_str() {
        _ if fits => return Ok(nearest),
        "date" => "2031-04-25",
        "time" => "14:30",
        "datetime-local" => "2031-04-25T14:30",
        "month" => "2031-04",
        "week" => "2031-W17",
        "color" => "#3366ff",
        _ => return Err(refusal(&format!(". The nearest that it takes is {nearest}"))),
    };
    Err(refusal(&format!(". Write it like {example}")))
}

pub async fn fill(edit: &mut Edit<'_>, spelling: &str) -> Result<()> {
    edit.edit_by(probe::set_value(edit.node, spelling)).await?;
    let cause = match edit.conclude(spelling, |field| field.value == spelling).await? {
        Outcome::Held => return Ok(()),
        Outcome::Lost => return Err(edit.lost()),
        outcome => edit.cause(outcome),
    };
    let restoring = async {
        if !edit.has_old_value() {
            edit.edit_by(probe::set_value(edit.node, &edit.before.value)).await?;
        }
        edit.is_restored().await
    };
    let restoring = restoring.await;
    Err(edit.failure(&cause, restoring))
}
