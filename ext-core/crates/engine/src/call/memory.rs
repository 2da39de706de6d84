//! What the steps of one tool call leave for those after them.

use std::rc::Rc;

use page::Ref;
use rustc_hash::FxHashMap;
use serde::Serialize;
use tab::state::watch::Cause;
use wire::choices::SearchStrategy;
use wire::flows::{Batch, Inputs};
use wire::{Locator, NodeId, TabId};

use crate::call::sightings::Sightings;
use crate::miss::Miss;
use crate::state::question::Detail;

#[derive(Default)]
pub(crate) struct Memory {
    /// What each step with an id found.
    pub by_id: FxHashMap<String, Findings>,
    /// By the running step.
    pub latest: Option<Findings>,
    /// All that the last locator matched, if it could match several.
    pub matches: Vec<NodeId>,
    /// How the call's queries were searched for. The reply tells it.
    pub search: Option<SearchMethod>,
    /// The tab and its count of documents, since a step that should not navigate.
    pub steady: Option<(TabId, u32)>,
    /// Origins, each with the reason of a concern that was approved for it before the chain began.
    pub preapproved: Vec<(String, String)>,
    pub pending: Option<Pending>,
    pub has_edited: bool,
    /// The time and the tab's count of documents, before the last input.
    pub last_input: Option<(f64, u32)>,
    /// What the page's next requests are put down to.
    pub cause: Cause,
    pub step: Vetted,
    pub repeats: Repeats,
    /// While an operation is being recorded.
    pub sightings: Option<Sightings>,
    /// While a row of a run over many is under way.
    pub batch: Option<RunningRow>,
}

#[derive(Clone)]
pub struct RunningRow {
    pub batch: Rc<Batch>,
    pub values: Inputs,
    pub step: usize,
}

/// How far the running step, or its present field, has been approved.
#[derive(Clone, Default)]
pub struct Vetted {
    /// What it is about to enter.
    pub entering: Option<String>,
    /// What it drags.
    pub carried: Option<String>,
    pub approved: Option<Approved>,
    /// How often the page has changed under its question.
    pub askings: u8,
    /// Where each change needs a yes, one covers all the input of a step.
    pub may_change: bool,
    /// When a fingerprint first led to a changed element.
    pub healing_since: Option<f64>,
}

/// What a yes was given to. It is used up by the input that follows.
#[derive(Clone)]
pub struct Approved {
    pub node: NodeId,
    pub words: String,
    pub shown: Vec<Detail>,
    /// With more of the page than the question has room for.
    pub state: Vec<String>,
    /// The page was seen to be the same afterwards.
    pub is_checked: bool,
}

#[derive(Default)]
pub struct Repeats {
    pub targets: Vec<Locator>,
    pub rounds: usize,
    /// What the person allowed for all, and how many are left.
    pub allowed: Option<(String, usize)>,
}

#[derive(Clone)]
pub struct Findings {
    pub refs: Vec<Ref>,
    /// Why the first of them cannot be taken as meant.
    pub doubt: Option<Miss>,
}

/// Text in a field that kept the focus for its suggestions, and that may lose the text with the focus.
pub struct Pending {
    pub node: NodeId,
    pub words: String,
    pub text: String,
    pub shown: String,
}

/// What a reply says of a search.
#[derive(Clone, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct SearchMethod {
    pub mode: SearchStrategy,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub model: Option<String>,
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub(crate) degraded: bool,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub degradation_reason: Option<String>,
}

impl SearchMethod {
    pub(crate) fn lexical(degradation_reason: Option<String>) -> Self {
        let degraded = degradation_reason.is_some();
        Self { mode: SearchStrategy::Lexical, model: None, degraded, degradation_reason }
    }

    pub fn is_plainly_lexical(&self) -> bool {
        self.mode == SearchStrategy::Lexical && !self.degraded
    }
}
