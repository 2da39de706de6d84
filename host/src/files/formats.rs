//! Rows as CSV, JSON or a workbook. A cell is written as the page showed it, and never as a formula.

use std::fs::File;
use std::io::{self, BufWriter, Read, Seek, SeekFrom, Write};
use std::path::Path;

use page::view::as_cell;
use rust_xlsxwriter::{Workbook, XlsxError};
use serde_json::{Map, Value};

/// A spreadsheet keeps no more.
const MAX_DIGITS: usize = 15;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Format {
    Separated(u8),
    Json,
    JsonLines,
    Workbook,
}

impl Format {
    pub fn of(extension: &str) -> Option<Self> {
        match extension {
            "csv" => Some(Self::Separated(b',')),
            "tsv" => Some(Self::Separated(b'\t')),
            "json" => Some(Self::Json),
            "jsonl" => Some(Self::JsonLines),
            "xlsx" => Some(Self::Workbook),
            _ => None,
        }
    }
}

/// Sees that rows can follow those of the file at `old`, of which `draft` is a copy.
pub fn make_ready_for_more(format: Format, old: &Path, names: &[&str], draft: &mut File) -> io::Result<()> {
    let has_these_columns = |delimiter| {
        let mut reader = csv::ReaderBuilder::new().delimiter(delimiter).from_path(old)?;
        Ok::<_, csv::Error>(reader.headers()?.iter().eq(names.iter().map(|it| as_cell(it))))
    };
    match format {
        Format::Separated(delimiter) if !has_these_columns(delimiter)? => {
            Err(io::Error::other("it has other columns"))
        }
        Format::Json | Format::Workbook => Err(io::Error::other("only CSV and JSONL can be added to")),
        _ => {
            let mut last = [0];
            draft.seek(SeekFrom::End(-1)).and_then(|_| draft.read_exact(&mut last))?;
            draft.write_all(if last == *b"\n" { b"" } else { b"\n" })
        }
    }
}

pub fn write(
    format: Format,
    names: &[&str],
    has_header: bool,
    rows: impl Iterator<Item = io::Result<Vec<String>>>,
    file: &mut File,
) -> io::Result<()> {
    let object = |row: Vec<String>| {
        Map::from_iter(names.iter().map(|it| (*it).to_owned()).zip(row.into_iter().map(Value::from)))
    };
    let mut output = BufWriter::new(file);
    match format {
        Format::Separated(delimiter) => {
            let mut writer = csv::WriterBuilder::new().delimiter(delimiter).from_writer(&mut output);
            let header = (has_header && !names.is_empty())
                .then(|| Ok(Vec::from_iter(names.iter().map(|it| (*it).to_owned()))));
            for row in header.into_iter().chain(rows) {
                writer.write_record(row?.iter().map(|it| after_semicolons(&as_cell(it))))?;
            }
            writer.flush()?;
        }
        Format::JsonLines => {
            for row in rows {
                writeln!(output, "{}", Value::from(object(row?)))?;
            }
        }
        Format::Json => {
            write!(output, "[")?;
            for (number, row) in rows.enumerate() {
                write!(output, "{}\n{}", if number > 0 { "," } else { "" }, Value::from(object(row?)))?;
            }
            writeln!(output, "\n]")?;
        }
        Format::Workbook => write_workbook(names, rows, &mut output).map_err(io::Error::other)?,
    }
    output.flush()
}

/// Where the decimal sign is a comma, a spreadsheet begins a new cell at each semicolon.
fn after_semicolons(cell: &str) -> String {
    cell.replace(";=", ";'=").replace(";@", ";'@").replace(";+", ";'+")
}

fn write_workbook(
    names: &[&str],
    rows: impl Iterator<Item = io::Result<Vec<String>>>,
    output: &mut BufWriter<&mut File>,
) -> Result<(), XlsxError> {
    let mut workbook = Workbook::new();
    let sheet = workbook.add_worksheet_with_constant_memory()?;
    sheet.write_row_with_format(0, 0, names.iter().copied(), &rust_xlsxwriter::Format::new().set_bold())?;
    sheet.set_freeze_panes(1, 0)?;
    for (line, row) in (1..).zip(rows) {
        for (column, text) in (0..).zip(&row?).filter(|(_, text)| !text.is_empty()) {
            match plain_number(text) {
                Some((number, 0)) => sheet.write_number(line, column, number)?,
                Some((number, places)) => {
                    let format =
                        rust_xlsxwriter::Format::new().set_num_format(format!("0.{}", "0".repeat(places)));
                    sheet.write_number_with_format(line, column, number, &format)?
                }
                None => sheet.write_string(line, column, text)?,
            };
        }
    }
    workbook.save_to_writer(output)
}

/// With its decimal places, if a spreadsheet would show it as it is written. `1.234` may be a thousand.
fn plain_number(text: &str) -> Option<(f64, usize)> {
    let (number, places) =
        (text.parse::<f64>().ok()?, text.split_once('.').map_or(0, |(_, places)| places.len()));
    let most_digits = if places == 0 { 11 } else { MAX_DIGITS };
    (number.is_finite() && places != 3 && text.len() <= most_digits && format!("{number:.places$}") == text)
        .then_some((number, places))
}
