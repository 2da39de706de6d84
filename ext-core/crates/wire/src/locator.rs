//! How a caller says which element it means. Doc comments become the descriptions that a model reads.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::fingerprint::Fingerprint;
use crate::geometry::Point;
use crate::{Code, Result};

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Locator {
    /// A ref, such as n12.
    pub node_id: Option<String>,
    /// Its label or text.
    pub name: Option<String>,

    pub role: Option<String>,
    /// Words of the row, card, dialog or section that holds it.
    pub within: Option<String>,
    /// Words of a table row; scrolls to it.
    pub row: Option<String>,
    pub column: Option<String>,

    pub selector: Option<String>,
    /// Words to search for.
    pub query: Option<String>,

    pub path: Option<String>,
    /// What the shell has made of `path`.
    #[schemars(skip)]
    pub route: Option<Route>,
    pub from_step: Option<String>,
    /// Among several matches, from 0.
    pub index: Option<usize>,
    pub x: Option<f64>,
    pub y: Option<f64>,
    pub request_id: Option<String>,
    /// A flow's. With it, `name` and `role` are what the element was.
    #[schemars(skip)]
    pub seen: Option<Box<Fingerprint>>,
}

/// The way through a page's directories.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Route {
    /// The directory that it starts in.
    pub base: Vec<String>,
    /// A ref that it starts at instead.
    pub anchor: Option<String>,
    /// The names that are still to be looked up.
    pub steps: Vec<String>,
    /// The working directory, from which paths are written back.
    pub cwd: Vec<String>,
    /// Goes before those paths, if the working directory is in another tab.
    pub prefix: String,
    /// As the caller wrote it.
    pub written: String,
    pub loosely: Loosely,
}

/// Which elements a path may mean by only part of their name.
#[derive(Debug, Clone, Copy, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
pub enum Loosely {
    #[default]
    None,
    Field,
    List,
    Button,
}

/// Some models fill every field, with empty text for those that they do not mean.
pub fn given(field: &Option<String>) -> Option<&str> {
    field.as_deref().filter(|text| !text.trim().is_empty())
}

impl Locator {
    pub fn of_ref(given: impl ToString) -> Self {
        Self { node_id: Some(given.to_string()), ..Self::default() }
    }

    pub fn at(Point { x, y }: Point) -> Self {
        Self { x: Some(x), y: Some(y), ..Self::default() }
    }

    /// Whether a field other than the point and the index says which element is meant.
    pub fn has_words(&self) -> bool {
        [&self.node_id, &self.name, &self.role, &self.selector, &self.query, &self.path, &self.from_step]
            .into_iter()
            .any(|field| given(field).is_some())
            || self.has_place()
            || self.seen.is_some()
    }

    pub fn has_place(&self) -> bool {
        [&self.within, &self.row, &self.column].into_iter().any(|field| given(field).is_some())
    }

    /// The row, cell or section alone.
    pub fn place(&self) -> Self {
        Self {
            within: self.within.clone(),
            row: self.row.clone(),
            column: self.column.clone(),
            ..Self::default()
        }
    }

    /// The point 0,0 alone is a point. Beside empty fields it is one more of them.
    pub fn is_blank(&self) -> bool {
        let has_number =
            [self.x, self.y].iter().flatten().any(|it| *it != 0.0) || self.index.unwrap_or(0) > 0;
        !(self.has_words()
            || given(&self.request_id).is_some()
            || has_number
            || *self == Self::at(Point::default()))
    }

    /// Refuses fields that cannot hold of an element.
    pub fn check(&self) -> Result<()> {
        let problem = match (self.x, self.y) {
            _ if given(&self.request_id).is_some() => {
                "requestId names a request, for the mode inspect, and no element."
            }
            _ if given(&self.column).is_some() && given(&self.row).or(given(&self.within)).is_none() => {
                "column needs row: some words that the row holds."
            }
            (Some(lone), None) | (None, Some(lone)) if lone != 0.0 => "A point needs both x and y.",
            _ => return Ok(()),
        };
        Err(Code::InvalidRequest.error(problem))
    }
}
