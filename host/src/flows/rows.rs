//! The rows of a list or of a file, with the columns that the steps use.

use page::view::as_cell;
use serde::{Deserialize, Serialize};
use serde_json::{Map, Value};
use wire::files::{DocumentQuery, extension_of};
use wire::flows::plain_name;
use wire::text::quote;
use wire::{Code, Error, Result};

use crate::documents;

const MAX_ROWS: usize = 100_000;
const HEADER_SEARCH_ROWS: usize = 50;
const TOTALS: [&str; 8] = ["total", "totals", "subtotal", "grand total", "sum", "summe", "gesamt", "合計"];

#[derive(Default, Serialize, Deserialize)]
pub struct Table {
    pub columns: Vec<String>,
    pub rows: Vec<Vec<String>>,
}

fn refusal(name: &str, problem: String) -> Error {
    Code::InvalidRequest.error(format!("{name} {problem}. No row ran."))
}

fn table(name: &str, columns: &[String], rows: Vec<Vec<String>>) -> Result<Table> {
    match rows.len() {
        0 => Err(refusal(name, "has no rows".into())),
        1..=MAX_ROWS => Ok(Table { columns: columns.to_vec(), rows }),
        _ => Err(Code::LimitExceeded.error(format!("{name} has over {MAX_ROWS} rows. Split it."))),
    }
}

/// Where each column is among the titles, or what is wrong with them.
fn places<'t>(
    titles: impl Iterator<Item = &'t String> + Clone,
    columns: &[String],
) -> std::result::Result<Vec<usize>, String> {
    let place = |column: &String| {
        let mut found =
            titles.clone().enumerate().filter(|(_, title)| plain_name(title) == plain_name(column));
        match (found.next(), found.next()) {
            (Some((at, _)), None) => Ok(at),
            (Some(_), Some(_)) => Err(format!("has two columns {}", quote(column, 64))),
            (None, _) => Err(format!(
                "has no column {}, only {}",
                quote(column, 64),
                quote(&Vec::from_iter(titles.clone().cloned()).join(", "), 300)
            )),
        }
    };
    columns.iter().map(place).collect()
}

/// One list, or an object on each line.
pub fn of_json(name: &str, text: &str, columns: &[String]) -> Result<Table> {
    let mut rows = Vec::new();
    for value in serde_json::Deserializer::from_str(text).into_iter::<Value>() {
        let items = match value.map_err(|cause| refusal(name, format!("is not JSON: {cause}")))? {
            Value::Array(items) => items,
            single => vec![single],
        };
        for item in items {
            let refuse = |problem: String| refusal(name, format!("row {} {problem}", rows.len() + 1));
            let fields: Map<String, Value> =
                serde_json::from_value(item).map_err(|_| refuse("is not an object".into()))?;
            let cell = |at: usize| match fields.values().nth(at).unwrap_or(&Value::Null) {
                Value::String(text) => Ok(text.clone()),
                Value::Null => Ok(String::new()),
                Value::Array(_) | Value::Object(_) => Err(refuse("has a value that is not text".into())),
                scalar => Ok(scalar.to_string()),
            };
            let row = places(fields.keys(), columns)
                .map_err(refuse)?
                .into_iter()
                .map(cell)
                .collect::<Result<_>>()?;
            rows.push(row);
        }
    }
    table(name, columns, rows)
}

pub async fn of_file(name: &str, bytes: Vec<u8>, columns: &[String]) -> Result<Table> {
    if ["json", "jsonl", "ndjson"].contains(&extension_of(name).as_str()) {
        return of_json(name, &encoding_rs::UTF_8.decode(&bytes).0, columns);
    }
    let read = documents::read(
        bytes,
        &DocumentQuery { name: name.to_owned(), as_rows: true, ..DocumentQuery::default() },
    )
    .await?;
    of_sheets(name, serde_json::from_str(&read.text).unwrap_or_default(), columns)
}

/// Such a row would be submitted as any other.
fn other_than_data(row: &[String], width: usize, is_first: bool) -> Option<&'static str> {
    let cells = Vec::from_iter(row.iter().map(|it| it.trim()).filter(|it| !it.is_empty()));
    let is_unit = |cell: &&str| {
        !cell.contains(char::is_alphanumeric) || (cell.starts_with(['(', '[']) && cell.ends_with([')', ']']))
    };
    let (first, rest) = cells.split_first()?;
    let is_total = TOTALS.contains(&first.trim_end_matches(':').to_lowercase().as_str())
        && rest.iter().all(|it| it.contains(|it: char| it.is_ascii_digit()));
    match width > 1 {
        true if is_total && !is_first => Some("a total"),
        true if is_first && cells.iter().all(is_unit) => Some("the columns' units"),
        _ => None,
    }
}

/// The header is the first row that has the columns, on the one sheet that has it.
fn of_sheets(name: &str, sheets: Vec<(String, Vec<Vec<String>>)>, columns: &[String]) -> Result<Table> {
    let known = |row: &Vec<String>| {
        columns.iter().filter(|column| row.iter().any(|it| plain_name(it) == plain_name(column))).count()
    };
    let header_of = |rows: &[Vec<String>]| {
        (0..rows.len().min(HEADER_SEARCH_ROWS))
            .rev()
            .max_by_key(|at| (known(&rows[*at]), rows[*at].len().min(2)))
    };
    let mut headed = Vec::from_iter(
        sheets.iter().filter_map(|(title, rows)| Some((title, rows[header_of(rows)?..].split_first()?))),
    );
    headed.sort_by_key(|(_, (header, body))| (std::cmp::Reverse(known(header)), body.is_empty()));
    let (header, body) = match headed[..] {
        [(first, _), (second, (header, [_, ..])), ..] if known(header) == columns.len() => {
            return Err(refusal(
                name,
                format!(
                    "has these columns on the sheets {first:?} and {second:?}. Save one of them as a file"
                ),
            ));
        }
        [(_, found), ..] => found,
        [] => return Err(refusal(name, "has no rows".into())),
    };
    let places = places(header.iter(), columns).map_err(|problem| refusal(name, problem))?;
    let is_separated = sheets.iter().all(|(title, _)| title.is_empty());
    let mut rows = Vec::new();
    for row in body.iter().filter(|row| *row != header && !row.concat().starts_with("```")) {
        if let Some(kind) = other_than_data(row, header.len(), rows.is_empty()) {
            return Err(refusal(name, format!("row {} looks like {kind}. Take it out", rows.len() + 1)));
        }
        if is_separated && row.len() > header.len() {
            return Err(refusal(
                name,
                format!(
                    "row {} has more cells than the header. Put a value that holds the separator in quotes",
                    rows.len() + 1
                ),
            ));
        }
        // Such an apostrophe only keeps a spreadsheet from running the cell.
        let cell = |at: &usize| {
            let text = row.get(*at).map_or("", |it| it.trim());
            text.strip_prefix('\'')
                .filter(|rest| is_separated && as_cell(rest) == text)
                .unwrap_or(text)
                .to_owned()
        };
        rows.extend(
            Some(Vec::from_iter(places.iter().map(cell)))
                .filter(|_| row.iter().any(|it| !it.trim().is_empty())),
        );
    }
    table(name, columns, rows)
}
