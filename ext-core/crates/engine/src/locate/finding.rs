//! Runs a search by the strategy that was asked for, and says which one really ran.

use std::rc::Rc;

use page::search::{Corpus, Found, Grounds, Hit, Meaning, Pick, Query, gist};
use tab::Tab;
use tab::state::model::Model;
use wire::choices::SearchStrategy;
use wire::frames::HostRequest;
use wire::ranking::{MAX_DEEP_TEXTS, MAX_TEXTS, Ranked, Ranking};
use wire::text::clip;
use wire::times::reads::{AFTER_MODEL_MS, DEEP_TIMEOUT_MS, MODEL_WAIT_MS};
use wire::times::steps::DEFAULT_TIMEOUT_MS;
use wire::{Code, Result};

use crate::call::gate::Call;
use crate::call::memory::{Findings, SearchMethod};
use crate::miss::Miss;

const MAX_QUERY_CHARS: usize = 2000;
const MAX_REASON_CHARS: usize = 300;

/// How long a search may take.
pub fn timeout_ms(strategy: Option<SearchStrategy>) -> f64 {
    if strategy == Some(SearchStrategy::Deep) { DEEP_TIMEOUT_MS } else { DEFAULT_TIMEOUT_MS }
}

struct Verdict {
    meaning: Meaning,
    model: Option<String>,
    /// Why it is of a part of the page only.
    unfinished: Option<String>,
}

/// Or why there is none.
type Consulted = std::result::Result<Verdict, String>;

/// The tab's model must be up to date.
pub async fn find(
    call: &Call,
    tab: &Tab,
    query: &Query<'_>,
    strategy: SearchStrategy,
    limit: usize,
) -> Result<(Found, SearchMethod)> {
    use SearchStrategy::*;
    if query.text.chars().count() > MAX_QUERY_CHARS {
        return Err(Code::LimitExceeded.error(format!("A query takes at most {MAX_QUERY_CHARS} characters.")));
    }
    let search = |meaning: Option<&Meaning>, limit| {
        let Model { page, index, .. } = &mut *tab.model_mut();
        index.search(page.tree(), &Query { meaning, ..*query }, limit)
    };
    let lexical = search(None, limit);
    let suffices = match (strategy, &lexical.pick) {
        (Lexical, _) | (Auto, Pick::Winner(..)) => true,
        (Semantic | Snowflake, Pick::Winner(_, grounds)) => *grounds == Grounds::ExactName,
        _ => false,
    };
    if suffices || !query.text.chars().any(char::is_alphanumeric) {
        return Ok((lexical, SearchMethod::lexical(None)));
    }
    let corpus = lexical.corpus.clone();
    let (mode, consulted) = if strategy == Deep {
        let shortlist = async || {
            let is_long = corpus.texts().len() > MAX_DEEP_TEXTS;
            let first = if is_long { consult(call, tab, &corpus, query.text).await.ok() } else { None };
            let best = search(first.as_ref().map(|it| &it.meaning), 0).order;
            corpus.shortlist(&best, MAX_DEEP_TEXTS)
        };
        (Deep, consult_deeply(call, &corpus, query.text, shortlist).await)
    } else {
        (Snowflake, consult(call, tab, &corpus, query.text).await)
    };
    Ok(match consulted {
        // The words' winner may be a text that the model has not come to.
        Ok(Verdict { unfinished: Some(reason), .. }) if matches!(lexical.pick, Pick::Winner(..)) => {
            (lexical, SearchMethod::lexical(Some(reason)))
        }
        Ok(Verdict { meaning, model, unfinished }) => {
            (search(Some(&meaning), limit), SearchMethod { mode, model, ..SearchMethod::lexical(unfinished) })
        }
        Err(reason) => (lexical, SearchMethod::lexical(Some(clip(&reason, MAX_REASON_CHARS).into_owned()))),
    })
}

async fn consult(call: &Call, tab: &Tab, corpus: &Rc<Corpus>, query: &str) -> Consulted {
    let name = corpus.name.get_or_init(|| call.browser().random_id(12)).clone();
    let ranking =
        Ranking { deep: false, query: gist(query), corpus: name, texts: None, foremost: Vec::new() };
    let ranked = match rank(call, ranking.clone()).await {
        Ranked::NeedsTexts if corpus.texts().len() > MAX_TEXTS => {
            Ranked::unavailable(format_args!("The model takes pages of at most {MAX_TEXTS} texts."))
        }
        Ranked::NeedsTexts => {
            let foremost = corpus.foremost(|node| tab.model().page.in_viewport(node));
            rank(call, Ranking { texts: Some(corpus.texts().to_vec()), foremost, ..ranking }).await
        }
        ranked => ranked,
    };
    consulted(corpus, ranked, 0..)
}

async fn consult_deeply(
    call: &Call,
    corpus: &Rc<Corpus>,
    query: &str,
    shortlist: impl AsyncFnOnce() -> Vec<usize>,
) -> Consulted {
    let name = call.browser().random_id(12);
    let ranking = Ranking { deep: true, query: gist(query), corpus: name, texts: None, foremost: Vec::new() };
    // Asked first without texts, so that a missing model is reported at once.
    if let Ranked::Unavailable { reason } = rank(call, ranking.clone()).await {
        return Err(reason);
    }
    let chosen = shortlist().await;
    let texts = chosen.iter().filter_map(|text| corpus.texts().get(*text).cloned()).collect();
    consulted(corpus, rank(call, Ranking { texts: Some(texts), ..ranking }).await, chosen)
}

async fn rank(call: &Call, ranking: Ranking) -> Ranked {
    let patience =
        (call.time_left() - AFTER_MODEL_MS).min(if ranking.deep { f64::MAX } else { MODEL_WAIT_MS });
    match call.browser().within(patience, call.ask_host(HostRequest::Rank(ranking))).await {
        Some(Ok(answer)) => serde_json::from_value(answer).unwrap_or_else(Ranked::unavailable),
        Some(Err(error)) => Ranked::unavailable(error.message),
        None => Ranked::unavailable("The model is still at work on this page. Search again in a moment."),
    }
}

fn consulted(corpus: &Rc<Corpus>, ranked: Ranked, texts: impl IntoIterator<Item = usize>) -> Consulted {
    match ranked {
        Ranked::Scored { scores, model, unfinished } => Ok(Verdict {
            meaning: Meaning::new(corpus.clone(), texts.into_iter().zip(scores)),
            model,
            unfinished,
        }),
        Ranked::Unavailable { reason } => Err(reason),
        Ranked::NeedsTexts => Err("The model was restarted. Search again.".to_owned()),
    }
}

/// A score as replies give it.
pub fn rounded(score: f32) -> f64 {
    (f64::from(score) * 1000.0).round() / 1000.0
}

/// Lets later steps name the hits. `doubt` is why the first cannot be taken as meant.
pub fn keep_hits(call: &Call, tab: &Tab, hits: &[Hit], doubt: Option<Miss>) {
    let refs = tab.read_with_refs(|tree, refs| {
        hits.iter().filter_map(|hit| Some(refs.of(tree, tree.get(hit.node)?))).collect()
    });
    call.memory.borrow_mut().latest = Some(Findings { refs, doubt });
}

/// Has the reply say how a search ran that has no result to say it in.
pub fn report_method(call: &Call, method: SearchMethod) {
    call.memory.borrow_mut().search = Some(method);
}
