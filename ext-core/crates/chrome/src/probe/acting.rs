//! What the probe is told, and what it answers, as it aims, guards and reads.

use serde::{Deserialize, Serialize};
use ts_rs::TS;
use wire::{FreeForm, Point, Rect};

#[derive(Debug, Clone, Serialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct CaptureOptions {
    pub full: bool,
}

/// Whole lines of a capture.
#[derive(Debug, Clone, Deserialize, TS)]
pub struct Piece {
    pub text: String,
    pub more: bool,
}

#[derive(Debug, Clone, Deserialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct Settled {
    pub is_busy: bool,
    pub capture: String,
}

/// What an action needs of the element that it aims at.
#[derive(Debug, Clone, Copy, Serialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct Reach {
    /// The element must be enabled.
    pub enabled: bool,
    /// For text entry, where a placeholder or an editor's own drawing may lie over the field.
    pub typing: bool,
    /// It must not be moving.
    pub still: bool,
}

impl Reach {
    pub const CLICK: Self = Self { enabled: true, typing: false, still: true };
    pub const HOVER: Self = Self { enabled: false, typing: false, still: false };
    pub const TYPE: Self = Self { enabled: true, typing: true, still: false };
}

#[derive(Debug, Clone, Serialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct AimOptions {
    #[serde(flatten)]
    pub reach: Reach,
    /// Scroll first, as the parent of this frame found the last point out of reach.
    pub alignment: Option<u8>,
}

#[derive(Debug, Clone, Deserialize, TS)]
#[serde(tag = "state", rename_all = "lowercase", rename_all_fields = "camelCase")]
pub enum Aim {
    Ready {
        point: Point,
        #[ts(optional = nullable)]
        intent: Option<Intent>,
    },
    Covered {
        by: Vec<u32>,
        markup: String,
        may_follow_pointer: bool,
    },
    /// Controls inside it take every point.
    Crowded {
        by: Vec<u32>,
    },
    Detached,
    Hidden,
    Offscreen,
    Disabled,
    Untouchable,
    Moving,
}

/// What activating an element would do.
#[derive(Debug, Clone, Deserialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct Intent {
    /// The control that the element is, or is part of.
    pub control: u32,
    pub text: String,
    pub secret: bool,
    pub submits: bool,
    pub posts: bool,
    pub in_search: bool,
    pub takes_text: bool,
    /// It is an `<input>`, in which Enter begins no new line.
    pub is_line: bool,
    /// The button that Enter there would press.
    pub submitter: Option<u32>,
    /// Where its form goes, if that opens a window. Such a request leaves before it can be held.
    pub opens: Option<String>,
    /// As a framework's attribute gives it, such as `data-method`.
    pub method: String,
    /// The state of a checkbox, a switch or a radio button.
    pub toggle: Option<String>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, TS)]
#[serde(rename_all = "lowercase")]
pub enum Gesture {
    Click,
    /// A click whose press the page has already had.
    Release,
    Hover,
    Keys,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Deserialize, TS)]
#[serde(rename_all = "lowercase")]
pub enum Verdict {
    Reached,
    Withheld,
    Unseen,
}

/// What the guard saw of a gesture.
#[derive(Debug, Clone, Copy, Deserialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct Arrival {
    pub verdict: Verdict,
    /// A whole click came of the press and the release.
    pub clicked: bool,
    /// The press moved the target from under the pointer, so the release was withheld.
    pub slipped: bool,
}

#[derive(Debug, Clone, Deserialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct Matched {
    pub shown: Vec<u32>,
    pub hidden: Vec<u32>,
    /// Matches beyond the probe's limit.
    pub unread: usize,
}

#[derive(Debug, Clone, Deserialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct Description {
    pub selector: String,
    #[serde(rename = "box")]
    pub rect: Rect,
    #[ts(optional, type = "Record<string, string>")]
    pub styles: Option<FreeForm>,
    #[ts(optional)]
    pub html: Option<String>,
}

#[derive(Debug, Clone, Deserialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct FrameBox {
    pub x: f64,
    pub y: f64,
    pub scale: f64,
}

#[derive(Debug, Clone, Deserialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct ViewportSize {
    pub width: f64,
    pub height: f64,
}

/// Of a scrolling region.
#[derive(Debug, Clone, PartialEq, Deserialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct Position {
    pub x: i64,
    pub y: i64,
    pub max_x: i64,
    pub max_y: i64,
}

/// A turn of the wheel that the page is to get.
#[derive(Debug, Clone, Deserialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct Wheel {
    pub point: Point,
    pub across: f64,
    pub down: f64,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Deserialize, TS)]
#[serde(rename_all = "lowercase")]
pub enum Dropped {
    None,
    Move,
    Copy,
}

/// Of a control that the page may have rendered again.
#[derive(Debug, Clone, Deserialize, TS)]
#[serde(tag = "state", rename_all = "lowercase")]
pub enum Successor {
    Here {
        local: u32,
    },
    /// The page took its row out of a list that is still there.
    Removed,
    Lost,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Deserialize, TS)]
#[serde(rename_all = "lowercase")]
pub enum FileOutcome {
    Given,
    Detached,
    Disabled,
    Single,
    Dropped,
    Swallowed,
    Refused,
}

#[derive(Debug, Clone, Deserialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct SecretFields {
    pub filled: bool,
    pub in_markup: bool,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Deserialize, TS)]
#[serde(rename_all = "lowercase")]
pub enum AnnouncementRole {
    Alert,
    Status,
}

/// An alert or a status message. It is told when it comes, and again at the next capture.
#[derive(Debug, Clone, Deserialize, TS)]
#[serde(rename_all = "camelCase")]
#[ts(optional_fields)]
pub struct Announcement {
    pub number: u32,
    pub local: u32,
    pub role: AnnouncementRole,
    pub text: String,
    /// The earlier number that this one continues, as a count or a growing text does.
    pub follows: Option<u32>,
    /// Whether it was still there at the next capture.
    pub stays: Option<bool>,
}

/// What a long list draws at one position, of the words that are sought.
#[derive(Debug, Clone, Deserialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct Glance {
    /// They are the whole of a cell.
    pub is_exact: bool,
    /// The rows that hold them among other words.
    pub holders: Vec<String>,
    /// Where they lie if the list is sorted by such words: 1 below, -1 above, 0 if that cannot be told.
    pub direction: i8,
    pub top: f64,
    pub end: f64,
    /// How far the list can move without passing a row.
    pub step: f64,
}

#[derive(Debug, Clone, Deserialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct PageToolAnswer {
    pub text: String,
    pub has_failed: bool,
}
