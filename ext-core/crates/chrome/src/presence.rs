//! What passes between the core and `extension/src/presence/`, which hears the person in a tab.

use serde::{Deserialize, Serialize};
use serde_json::json;
use ts_rs::TS;
use wire::TabId;

use crate::api::{Api, ask};

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, TS)]
#[serde(rename_all = "lowercase")]
pub enum Place {
    #[default]
    Behind,
    /// The front tab of a window that lacks the focus.
    Active,
    Watched,
    /// No session holds it.
    Free,
}

#[derive(Serialize, TS)]
#[serde(tag = "kind", rename_all = "camelCase", rename_all_fields = "camelCase")]
pub enum Order {
    Place { place: Place },
    Claimed,
    MayLeave,
    AllowLeave,
    IsInDraft,
    GiveUpDraft,
    RaiseShield { was_busy: bool },
    LowerShield,
    Admit { inputs: Vec<String> },
}

#[derive(Default, Deserialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct Answers {
    pub answers: Vec<f64>,
    pub is_top_silent: bool,
}

impl Answers {
    pub fn has_yes(&self) -> bool {
        self.answers.contains(&1.0)
    }
}

/// A trusted event, which the core puts down to the agent or to the person. It never says which key.
#[derive(Deserialize, TS)]
pub struct HeardInput {
    pub kind: InputKind,
    pub effect: InputEffect,
    /// Milliseconds since the epoch.
    pub at: f64,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Deserialize, TS)]
#[serde(rename_all = "lowercase")]
pub enum InputKind {
    Press,
    Key,
    Edit,
}

#[derive(PartialEq, Deserialize, TS)]
#[serde(rename_all = "lowercase")]
pub enum InputEffect {
    /// A modifier or a shortcut, such as the one that switches tabs.
    None,
    Touches,
    Types,
}

#[derive(PartialEq, Deserialize, TS)]
#[serde(rename_all = "lowercase")]
pub enum Typist {
    Idle,
    Paused,
    Typing,
    /// In another program, where nothing can be heard.
    Elsewhere,
}

/// To one frame, or to all.
pub fn tell(tab: TabId, order: &Order, frame: Option<i64>) -> Api<Answers> {
    ask("worker.tellPresence", json!([tab, order, frame]))
}

pub fn await_pause(limit_ms: f64) -> Api<Typist> {
    ask("worker.awaitPause", json!([limit_ms]))
}
