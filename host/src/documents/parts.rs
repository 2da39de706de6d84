//! A document as text, and why one cannot be read.

use wire::{Code, Error};

pub struct Document {
    pub kind: &'static str,
    /// What its parts are: pages or sheets.
    pub noun: &'static str,
    pub count: usize,
    /// They may be only those that were asked for.
    pub parts: Vec<Part>,
}

pub struct Part {
    /// From 1.
    pub number: usize,
    pub title: String,
    /// `None` for a page that has only a picture of its text.
    pub text: Option<String>,
}

impl Document {
    pub fn whole(kind: &'static str, text: String) -> Self {
        Self {
            kind,
            noun: "",
            count: 1,
            parts: vec![Part { number: 1, title: String::new(), text: Some(text) }],
        }
    }
}

#[derive(Debug, thiserror::Error)]
pub enum Fault {
    #[error("is empty")]
    Empty,
    #[error("is locked with a password. Ask the person for an unlocked copy")]
    Locked,
    #[error("is a scan, or has no text that can be read. Take a screenshot of it")]
    Scan,
    #[error("is broken: {0}")]
    Broken(String),
    #[error("is of a kind that cannot be read. PDF, CSV, xlsx, xls, ods, docx and plain text can")]
    Unknown,
    #[error("has {count}, so pages cannot be {given:?}. Give such as 2-3,7")]
    Pages { count: String, given: String },
}

impl Fault {
    pub fn broken(cause: impl std::fmt::Display) -> Self {
        Self::Broken(format!("{:.200}", cause.to_string()))
    }

    pub fn about(self, name: &str) -> Error {
        let code =
            if matches!(self, Self::Pages { .. }) { Code::InvalidRequest } else { Code::FileUnreadable };
        code.error(format!("{name:?} {self}."))
    }
}

/// The first row is its header.
pub fn table(rows: &[Vec<String>]) -> String {
    let width = rows.iter().map(Vec::len).max().unwrap_or(0);
    let line = |row: &Vec<String>, width: usize| {
        let cell = |at: usize| {
            row.get(at).map_or(String::new(), |it| it.trim().replace('|', "\\|").replace('\n', "<br>"))
        };
        format!("| {} |\n", Vec::from_iter((0..width).map(cell)).join(" | "))
    };
    let Some((header, body)) = rows.split_first() else { return String::new() };
    let body = body.iter().map(|row| line(row, row.len().max(header.len())));
    [line(header, width), line(&vec!["---".to_owned(); width], width)].into_iter().chain(body).collect()
}
