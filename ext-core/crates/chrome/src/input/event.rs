//! One event of input, and what it does.

use serde_json::Value;

use crate::cdp::{Command, command};
use crate::presence::InputKind;

pub(super) const ALT: u8 = 1;
pub(super) const CONTROL: u8 = 2;
pub(super) const META: u8 = 4;
pub(super) const SHIFT: u8 = 8;

#[derive(Debug, Clone)]
pub struct Input {
    method: &'static str,
    pub(super) event: Value,
}

impl Input {
    pub(super) fn new(method: &'static str, event: Value) -> Self {
        Self { method, event }
    }

    pub fn command(self) -> Command {
        command(self.method, self.event)
    }

    /// The one event that the page's listeners take for its start.
    pub fn causes(&self) -> Option<InputKind> {
        match self.event["type"].as_str()? {
            "keyDown" | "rawKeyDown" => Some(InputKind::Key),
            "mousePressed" => Some(InputKind::Press),
            _ => None,
        }
    }

    pub fn key(&self) -> Option<&str> {
        self.event["key"].as_str()
    }

    pub fn is_release(&self) -> bool {
        self.event["type"] == "mouseReleased"
    }

    pub fn pastes(&self) -> bool {
        let held = self.event["modifiers"].as_u64().unwrap_or(0) as u8;
        (self.event["code"] == "KeyV" && held & (CONTROL | META) != 0)
            || (self.key() == Some("Insert") && held == SHIFT)
    }

    /// By a key, by insertion, or by a paste.
    pub fn may_enter_text(&self) -> bool {
        let may_paste = self.event["code"] == "KeyV" || self.event["code"] == "Insert";
        may_paste || self.event["text"].as_str().is_some_and(|text| !text.trim().is_empty())
    }
}
