//! Runs a search by the strategy that was asked for, and says which one really ran.

use std::rc::Rc;

use page::search::{Corpus, Found, Grounds, Meaning, Pick, Query, gist};
use serde::Serialize;
use wire::frames::HostRequest;
use wire::ranking::{MAX_DEEP_TEXTS, MAX_TEXTS, Ranked, Ranking};
use wire::requests::SearchStrategy;
use wire::text::clip;
use wire::{Code, Result};

use super::reply::Output;
use super::tab::Model;
use super::{Cx, Tab};

const MAX_QUERY_CHARS: usize = 2000;
const MAX_REASON_CHARS: usize = 300;
/// The host answers a long page at once, so only a very busy machine takes this long.
const MODEL_WAIT_MS: f64 = 8000.0;
/// Below the minute after which many clients give a call up.
const DEEP_TIMEOUT_MS: f64 = 55_000.0;
/// Left over for the rest of the operation, after a model that did not answer.
const RESERVE_MS: f64 = 200.0;

/// What a reply says of a search.
#[derive(Clone, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Ran {
    pub mode: SearchStrategy,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub model: Option<String>,
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    degraded: bool,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub degradation_reason: Option<String>,
}

impl Ran {
    fn lexical(degradation_reason: Option<String>) -> Self {
        let degraded = degradation_reason.is_some();
        Self { mode: SearchStrategy::Lexical, model: None, degraded, degradation_reason }
    }

    pub fn add_to(&self, mut output: Output) -> Output {
        output.fields.extend(serde_json::json!(self).as_object().cloned().unwrap_or_default());
        output
    }

    pub fn is_plainly_lexical(&self) -> bool {
        self.mode == SearchStrategy::Lexical && !self.degraded
    }
}

/// How long a search may take.
pub fn timeout_ms(strategy: Option<SearchStrategy>) -> f64 {
    if strategy == Some(SearchStrategy::Deep) { DEEP_TIMEOUT_MS } else { super::DEFAULT_TIMEOUT_MS }
}

/// A model's verdict and name, or why there is none.
type Consulted = std::result::Result<(Meaning, Option<String>), String>;

impl Cx {
    /// The tab's model must be up to date.
    pub async fn find(
        &self,
        tab: &Tab,
        query: &Query<'_>,
        strategy: SearchStrategy,
        limit: usize,
    ) -> Result<(Found, Ran)> {
        use SearchStrategy::*;
        if query.text.chars().count() > MAX_QUERY_CHARS {
            return Err(
                Code::LimitExceeded.error(format!("A query takes at most {MAX_QUERY_CHARS} characters."))
            );
        }
        let search = |meaning: Option<&Meaning>, limit| {
            let Model { page, index, .. } = &mut *tab.model();
            index.search(page.tree(), &Query { meaning, ..*query }, limit)
        };
        let lexical = search(None, limit);
        let suffices = match (strategy, &lexical.pick) {
            (Lexical, _) | (Auto, Pick::Winner(..)) => true,
            (Semantic | Snowflake, Pick::Winner(_, grounds)) => *grounds == Grounds::ExactName,
            _ => false,
        };
        if suffices || !query.text.chars().any(char::is_alphanumeric) {
            return Ok((lexical, Ran::lexical(None)));
        }
        let corpus = lexical.corpus.clone();
        let (mode, consulted) = if strategy == Deep {
            let shortlist = async || {
                let is_long = corpus.texts().len() > MAX_DEEP_TEXTS;
                let first = if is_long { self.consult(&corpus, query.text).await.ok() } else { None };
                let best = search(first.as_ref().map(|(meaning, _)| meaning), 0).order;
                corpus.shortlist(&best, MAX_DEEP_TEXTS)
            };
            (Deep, self.consult_deeply(&corpus, query.text, shortlist).await)
        } else {
            (Snowflake, self.consult(&corpus, query.text).await)
        };
        Ok(match consulted {
            Ok((meaning, model)) => {
                (search(Some(&meaning), limit), Ran { mode, model, ..Ran::lexical(None) })
            }
            Err(reason) => (lexical, Ran::lexical(Some(clip(&reason, MAX_REASON_CHARS).into_owned()))),
        })
    }

    async fn consult(&self, corpus: &Rc<Corpus>, query: &str) -> Consulted {
        let name = corpus.name.get_or_init(|| self.engine.browser.random_id(12)).clone();
        let ranking = Ranking { deep: false, query: gist(query), corpus: name, texts: None };
        let ranked = match self.rank(ranking.clone()).await {
            Ranked::NeedsTexts if corpus.texts().len() > MAX_TEXTS => {
                Ranked::unavailable(format_args!("The model takes pages of at most {MAX_TEXTS} texts."))
            }
            Ranked::NeedsTexts => {
                self.rank(Ranking { texts: Some(corpus.texts().to_vec()), ..ranking }).await
            }
            ranked => ranked,
        };
        consulted(corpus, ranked, 0..)
    }

    async fn consult_deeply(
        &self,
        corpus: &Rc<Corpus>,
        query: &str,
        shortlist: impl AsyncFnOnce() -> Vec<usize>,
    ) -> Consulted {
        let name = self.engine.browser.random_id(12);
        let ranking = Ranking { deep: true, query: gist(query), corpus: name, texts: None };
        // Asked first without texts, so that a missing model is reported at once.
        if let Ranked::Unavailable { reason } = self.rank(ranking.clone()).await {
            return Err(reason);
        }
        let chosen = shortlist().await;
        let texts = chosen.iter().filter_map(|text| corpus.texts().get(*text).cloned()).collect();
        consulted(corpus, self.rank(Ranking { texts: Some(texts), ..ranking }).await, chosen)
    }

    async fn rank(&self, ranking: Ranking) -> Ranked {
        let patience =
            (self.time_left() - RESERVE_MS).min(if ranking.deep { f64::MAX } else { MODEL_WAIT_MS });
        match self.engine.browser.within(patience, self.ask_host(HostRequest::Rank(ranking))).await {
            Some(Ok(answer)) => serde_json::from_value(answer).unwrap_or_else(Ranked::unavailable),
            Some(Err(error)) => Ranked::unavailable(error.message),
            None => Ranked::unavailable("The model is still at work on this page. Search again in a moment."),
        }
    }
}

fn consulted(corpus: &Rc<Corpus>, ranked: Ranked, texts: impl IntoIterator<Item = usize>) -> Consulted {
    match ranked {
        Ranked::Scored { scores, model } => {
            Ok((Meaning::new(corpus.clone(), texts.into_iter().zip(scores)), model))
        }
        Ranked::Unavailable { reason } => Err(reason),
        Ranked::NeedsTexts => Err("The model was restarted. Search again.".to_owned()),
    }
}

/// A score as replies give it.
pub fn rounded(score: f32) -> f64 {
    (f64::from(score) * 1000.0).round() / 1000.0
}
