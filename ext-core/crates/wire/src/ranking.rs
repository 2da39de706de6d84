//! What the core asks of a search model. The model runs in the host, never in the extension.

use serde::{Deserialize, Serialize};
use ts_rs::TS;

/// A page with more distinct texts than this is searched by its words alone.
pub const MAX_TEXTS: usize = 50_000;
/// Longer passages are split, since one vector blurs a long text.
pub const MAX_TEXT_CHARS: usize = 400;
/// The deep models take about as long for this many texts as the small one for a very long page.
pub const MAX_DEEP_TEXTS: usize = 120;
pub const FULL_SCORE: u16 = 1000;

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, TS)]
pub struct Ranking {
    pub deep: bool,
    pub query: String,
    /// Names the texts, so that a repeated search need not send them again.
    pub corpus: String,
    pub texts: Option<Vec<String>>,
    /// The positions of the texts that a long page's embedding begins with.
    #[serde(default)]
    pub foremost: Vec<usize>,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub enum Ranked {
    Scored {
        /// For each text, from 0 (as near the query as any text is) to [`FULL_SCORE`] (the query itself).
        scores: Vec<u16>,
        /// What ran in place of the usual model.
        model: Option<String>,
        /// Says that only the foremost texts are sure to have a score.
        #[serde(default)]
        unfinished: Option<String>,
    },
    NeedsTexts,
    Unavailable {
        reason: String,
    },
}

impl Ranked {
    pub fn unavailable(reason: impl ToString) -> Self {
        Self::Unavailable { reason: reason.to_string() }
    }
}
