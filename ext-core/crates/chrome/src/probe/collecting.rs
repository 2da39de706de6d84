//! What the probe tells of a page's lists.

use serde::{Deserialize, Serialize};
use ts_rs::TS;

#[derive(Debug, Clone, Deserialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct FoundList {
    /// The element around its rows.
    pub holder: u32,
    pub score: f64,
    /// Such as `table of 25 rows: SKU, Name`.
    pub about: String,
    /// By which the probe knows it again, on another page too.
    pub recipe: String,
}

#[derive(Debug, Clone, Serialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct RowWish {
    /// The probe remembers how far each has come in its document.
    pub job: String,
    pub recipe: String,
    /// A control was pressed, so the list may have grown or been replaced.
    pub is_turned: bool,
    /// Scrolls away from the end and back, so that the page tries again to load more.
    pub nudges: bool,
    pub max_rows: usize,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Deserialize, TS)]
#[serde(rename_all = "camelCase")]
pub enum ListState {
    Going,
    /// All that the page holds for now has been read, and it is scrolled to its end.
    End,
    /// Since the control was pressed.
    Unchanged,
    /// The next rows are not drawn, or some may have been passed.
    Stalled,
    Absent,
}

#[derive(Debug, Clone, Deserialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct RowBatch {
    pub state: ListState,
    pub columns: Vec<ListColumn>,
    pub rows: Vec<ListRow>,
    /// Of the first rows, if they begin a page.
    pub page_print: Option<String>,
    /// How many rows the page says that the whole list has.
    pub total: Option<usize>,
    /// Something at its end says that more is being loaded.
    pub is_loading: bool,
}

#[derive(Debug, Clone, Deserialize, TS)]
pub struct ListColumn {
    pub key: String,
    pub name: String,
    /// The page names it, so it stays although it is empty.
    pub titled: bool,
}

#[derive(Debug, Clone, Deserialize, TS)]
pub struct ListRow {
    /// By the batch's columns.
    pub cells: Vec<String>,
    /// It has an address or an id that no other row of its page has.
    pub unique: bool,
}

/// Where a list stands, for finding its pager.
#[derive(Debug, Clone, Deserialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct ListBounds {
    pub first: u32,
    pub last: u32,
    /// The holders of the page's other lists.
    pub rivals: Vec<u32>,
    /// A control that its markup, if not its words, shows to lead on.
    pub marked_next: Option<u32>,
    /// Words beside it that speak of more rows than were read, or of a failure to load them.
    pub doubt: Option<String>,
}
