//! Scores a page's texts for a query. It keeps vectors by their text, and embeds long pages between queries.

use std::cell::OnceCell;
use std::collections::{HashMap, HashSet, VecDeque};
use std::path::PathBuf;
use std::rc::Rc;

use serde::{Deserialize, Serialize};
use wire::ranking::{FULL_SCORE, MAX_TEXTS, Ranked, Ranking};

use super::inference::{Embedder, Error, Reranker};
use super::origin::Origin;

/// A query waits for this much new text, about a second's work. More is embedded in the background.
const PROMPT_BYTES: usize = 8000;
/// Keeps a query from waiting long behind the background work.
const BATCH_BYTES: usize = 1500;
/// What a text costs beside its letters, for its first and last token.
const TEXT_OVERHEAD_BYTES: usize = 8;
const KEPT_PAGES: usize = 32;
const RERANKED: usize = 8;
/// The embedder's say in a deep score, where the reranker has found nothing.
const UNCONFIRMED: f32 = 0.8;

struct Text {
    words: Rc<str>,
    vector: OnceCell<Vec<f32>>,
}

impl Text {
    fn cost(&self) -> usize {
        if self.vector.get().is_some() { 0 } else { self.words.len() + TEXT_OVERHEAD_BYTES }
    }
}

struct Page {
    name: String,
    texts: Vec<Rc<Text>>,
    /// Those that had no vector when the page came: the foremost at the end, and of each kind the shortest last.
    waiting: Vec<Rc<Text>>,
    /// How many of them are not foremost.
    ordinary: usize,
}

fn cost(texts: &[Rc<Text>]) -> usize {
    texts.iter().map(|text| text.cost()).sum()
}

pub struct Ranker {
    embedder: Embedder,
    reranker: Option<Reranker>,
    name: Option<String>,
    origin: Origin,
    known: HashMap<Rc<str>, Rc<Text>>,
    /// The last one asked about first.
    pages: VecDeque<Page>,
}

impl Ranker {
    pub fn load(models: &Models) -> Result<Self, Error> {
        let embedder = Embedder::load(&models.embedder)?;
        Ok(Self {
            origin: Origin::of(&embedder)?,
            embedder,
            reranker: models.reranker.as_deref().map(Reranker::load).transpose()?,
            name: models.name.clone(),
            known: HashMap::new(),
            pages: VecDeque::new(),
        })
    }

    pub fn rank(&mut self, Ranking { query, corpus, texts, foremost, .. }: Ranking) -> Result<Ranked, Error> {
        let position = self.pages.iter().position(|page| page.name == corpus);
        let mut page = match (position.and_then(|position| self.pages.remove(position)), texts) {
            (Some(page), _) => page,
            (None, Some(texts)) => self.admit(corpus, texts, &foremost),
            (None, None) => return Ok(Ranked::NeedsTexts),
        };
        let is_prompt = cost(&page.waiting) <= PROMPT_BYTES || self.reranker.is_some();
        let put_off = if is_prompt { 0 } else { page.ordinary };
        let can_score = is_prompt || cost(page.waiting.get(put_off..).unwrap_or_default()) <= PROMPT_BYTES;
        while can_score && page.waiting.len() > put_off {
            self.embed_some(&mut page)?;
        }
        let whole: usize = page.texts.iter().map(|text| text.words.len() + TEXT_OVERHEAD_BYTES).sum();
        let percent = 100 * whole.saturating_sub(cost(&page.waiting)) / whole.max(1);
        let progress = format!("This long page is still being embedded ({percent}%).");
        let ranked = if can_score {
            let unfinished = (!page.waiting.is_empty()).then(|| {
format!("{progress} So far only its controls, its headings and what is in view are found by meaning.")
});
            Ranked::Scored { scores: self.scores(&query, &page.texts)?, model: self.name.clone(), unfinished }
        } else {
            Ranked::unavailable(format_args!("{progress} Search again later."))
        };
        self.pages.push_front(page);
        Ok(ranked)
    }

    /// Does a little of the background work, and says whether there was any.
    pub fn catch_up(&mut self) -> Result<bool, Error> {
        let mut pages = std::mem::take(&mut self.pages);
        let worked = pages.iter_mut().find(|page| !page.waiting.is_empty()).map(|page| self.embed_some(page));
        self.pages = pages;
        Ok(worked.transpose()?.is_some())
    }

    fn admit(&mut self, name: String, texts: Vec<String>, foremost: &[usize]) -> Page {
        let intern = |words: String| {
            let words = Rc::<str>::from(words);
            self.known
                .entry(words.clone())
                .or_insert_with(|| Rc::new(Text { words, vector: OnceCell::new() }))
                .clone()
        };
        let texts: Vec<_> = texts.into_iter().take(MAX_TEXTS).map(intern).collect();
        let foremost = HashSet::<&usize>::from_iter(foremost);
        let placed = texts.iter().enumerate().map(|(at, text)| (foremost.contains(&at), text.clone()));
        let mut waiting = Vec::from_iter(placed.filter(|(_, text)| text.cost() > 0));
        waiting.sort_by_key(|(is_foremost, text)| (*is_foremost, std::cmp::Reverse(text.cost())));
        let ordinary = waiting.partition_point(|(is_foremost, _)| !is_foremost);
        let waiting = waiting.into_iter().map(|(_, text)| text).collect();
        self.pages.truncate(KEPT_PAGES - 1);
        while self.known.len() > MAX_TEXTS {
            self.known.retain(|_, text| Rc::strong_count(text) > 1);
            if self.known.len() > MAX_TEXTS && self.pages.pop_back().is_none() {
                break;
            }
        }
        Page { name, texts, waiting, ordinary }
    }

    /// A batch is padded to its longest text, so one never mixes the two kinds.
    fn embed_some(&self, page: &mut Page) -> Result<(), Error> {
        let (mut batch, mut cost) = (Vec::new(), 0);
        let floor = if page.waiting.len() > page.ordinary { page.ordinary } else { 0 };
        while page.waiting.len() > floor
            && let Some(text) = page.waiting.pop_if(|_| cost < BATCH_BYTES)
        {
            cost += text.cost();
            batch.extend((text.cost() > 0).then_some(text));
        }
        if !batch.is_empty() {
            let vectors = self.embedder.texts(&batch.iter().map(|text| &*text.words).collect::<Vec<_>>())?;
            for (text, vector) in batch.iter().zip(vectors) {
                text.vector.get_or_init(|| vector);
            }
        }
        Ok(())
    }

    fn scores(&self, query: &str, texts: &[Rc<Text>]) -> Result<Vec<u16>, Error> {
        let asked = self.embedder.query(query)?;
        let likeness = |vector: &[f32]| self.origin.likeness(&asked, vector);
        let full = likeness(&self.embedder.texts(&[query])?.concat()).max(f32::EPSILON);
        let scaled = |vector: &Vec<f32>| (likeness(vector) / full).clamp(0.0, 1.0);
        let mut scores: Vec<f32> = texts.iter().map(|text| text.vector.get().map_or(0.0, scaled)).collect();
        if let Some(reranker) = self.reranker.as_ref().filter(|_| !texts.is_empty()) {
            scores.iter_mut().for_each(|score| *score *= UNCONFIRMED);
            let mut best: Vec<_> = scores.iter_mut().zip(texts).collect();
            best.sort_by(|(left, _), (right, _)| right.total_cmp(left));
            best.truncate(RERANKED);
            let chances =
                reranker.chances(query, &best.iter().map(|(_, text)| &*text.words).collect::<Vec<_>>())?;
            for ((score, _), chance) in best.into_iter().zip(chances) {
                *score += chance * (1.0 - *score);
            }
        }
        Ok(scores.into_iter().map(|score| (score * f32::from(FULL_SCORE)).round() as u16).collect())
    }
}

#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Models {
    pub embedder: PathBuf,
    pub reranker: Option<PathBuf>,
    /// Of those that replace the usual ones.
    pub name: Option<String>,
}
