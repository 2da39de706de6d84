//! Workbooks and CSV, as people save them.

use std::collections::HashMap;
use std::io::Cursor;

use calamine::{Data, Reader};

use super::parts::{Document, Fault, Part, table};

const SAMPLED_ROWS: usize = 200;

type Rows = Vec<Vec<String>>;

/// Each sheet's title and rows.
pub fn sheets(bytes: &[u8]) -> Result<Vec<(String, Rows)>, Fault> {
    let mut workbook =
        calamine::open_workbook_auto_from_rs(Cursor::new(bytes)).map_err(|_| why_not(bytes))?;
    let titles = workbook.sheet_names();
    let read = |title: String| {
        let range = workbook.worksheet_range(&title).map_err(Fault::broken)?;
        Ok((title, tidy(range.rows().map(|row| row.iter().map(text_of).collect()))))
    };
    titles.into_iter().map(read).collect()
}

pub fn read_workbook(bytes: &[u8]) -> Result<Document, Fault> {
    let part = |((title, rows), number)| Part { number, title, text: Some(markdown(rows)) };
    let parts = Vec::from_iter(sheets(bytes)?.into_iter().zip(1..).map(part));
    Ok(Document { kind: "workbook", noun: "sheet", count: parts.len(), parts })
}

/// Opening it as any kind does not say what was wrong with it as its own.
fn why_not(bytes: &[u8]) -> Fault {
    let holds = |sign: &[u8]| bytes.windows(sign.len()).any(|it| it == sign);
    match (
        calamine::Xls::new(Cursor::new(bytes)),
        calamine::Ods::new(Cursor::new(bytes)),
        calamine::Xlsx::new(Cursor::new(bytes)),
    ) {
        (Err(calamine::XlsError::Password), ..) | (_, Err(calamine::OdsError::Password), _) => Fault::Locked,
        (.., Err(cause)) if holds(b"xl/") => Fault::broken(cause),
        (_, Err(cause), _) if holds(b"opendocument.spreadsheet") => Fault::broken(cause),
        (Err(cause), ..) if holds(b"W\0o\0r\0k\0b\0o\0o\0k") => Fault::broken(cause),
        _ => Fault::Unknown,
    }
}

fn text_of(cell: &Data) -> String {
    match cell {
        Data::DateTime(time) if time.is_duration() => {
            let seconds = (time.as_f64() * 86_400.0).round() as i64;
            format!("{}:{:02}:{:02}", seconds / 3600, (seconds / 60 % 60).abs(), (seconds % 60).abs())
        }
        Data::DateTime(time) => {
            let (year, month, day, hour, minute, second, _) = time.to_ymd_hms_milli();
            let (date, clock) =
                (format!("{year:04}-{month:02}-{day:02}"), format!("{hour:02}:{minute:02}:{second:02}"));
            match (time.as_f64() < 1.0, clock == "00:00:00") {
                (true, _) => clock,
                (_, true) => date,
                _ => format!("{date} {clock}"),
            }
        }
        // A spreadsheet shows fifteen digits, which hides the error of a sum such as 0.1 + 0.2.
        Data::Float(number) => format!("{number:.14e}").parse().unwrap_or(*number).to_string(),
        other => other.to_string(),
    }
}

pub fn read_separated(text: &str) -> Result<Document, Fault> {
    Ok(Document::whole("CSV", markdown(separated(text)?)))
}

pub fn separated(text: &str) -> Result<Rows, Fault> {
    let stated = text.split_once('\n').and_then(|(first, rest)| {
        Some((first.trim_matches('"').strip_prefix("sep=")?.bytes().next()?, rest))
    });
    let evidence = |delimiter: &u8| {
        let (width, rows) = usual_width(records(text, *delimiter).take(SAMPLED_ROWS).map(|it| it.len()));
        (width > 1, rows, width)
    };
    // Of equals the last wins, and a comma is the likeliest to be part of a value.
    let (delimiter, text) =
        stated.unwrap_or_else(|| (b"|,;\t".iter().copied().max_by_key(evidence).unwrap_or(b','), text));
    if let Some(line) = open_quote(text, delimiter) {
        return Err(Fault::Broken(format!("a quote on line {line} is never closed")));
    }
    Ok(tidy(records(text, delimiter)))
}

fn reader(text: &str, delimiter: u8) -> csv::Reader<&[u8]> {
    csv::ReaderBuilder::new()
        .delimiter(delimiter)
        .has_headers(false)
        .flexible(true)
        .from_reader(text.as_bytes())
}

fn records(text: &str, delimiter: u8) -> impl Iterator<Item = Vec<String>> {
    reader(text, delimiter).into_records().flatten().map(|record| record.iter().map(str::to_owned).collect())
}

/// Such a quote swallows every later row, and so also one that is added.
fn open_quote(text: &str, delimiter: u8) -> Option<u64> {
    let last = reader(&format!("{text}\nend"), delimiter).into_records().flatten().last()?;
    (!last.iter().eq(["end"])).then(|| last.position().map_or(1, csv::Position::line))
}

/// With how many rows have it.
fn usual_width(widths: impl Iterator<Item = usize>) -> (usize, usize) {
    let mut counts: HashMap<usize, usize> = HashMap::new();
    widths.for_each(|width| *counts.entry(width).or_default() += 1);
    counts.into_iter().max_by_key(|(width, count)| (*count, *width)).unwrap_or_default()
}

/// Without empty rows, empty columns on the left, and empty cells on the right.
fn tidy(rows: impl Iterator<Item = Vec<String>>) -> Rows {
    let trimmed = |mut row: Vec<String>| {
        row.truncate(row.iter().rposition(|cell| !cell.trim().is_empty())? + 1);
        Some(row)
    };
    let mut rows: Rows = rows.filter_map(trimmed).collect();
    let margin =
        rows.iter().filter_map(|row| row.iter().position(|cell| !cell.trim().is_empty())).min().unwrap_or(0);
    rows.iter_mut().for_each(|row| drop(row.drain(..margin)));
    rows
}

/// The lines above the header, such as a title, stand before the table.
fn markdown(rows: Rows) -> String {
    let filled = |row: &Vec<String>| row.iter().filter(|cell| !cell.trim().is_empty()).count();
    let widest = rows.iter().take(SAMPLED_ROWS).map(filled).max().unwrap_or(0);
    let (titles, rows) = rows.split_at(rows.iter().position(|row| 2 * filled(row) > widest).unwrap_or(0));
    titles.iter().map(|row| format!("{}\n\n", row.join(" ").trim())).chain([table(rows)]).collect()
}
