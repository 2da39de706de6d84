//! The pages that were asked for, or the passages that hold some words.

use std::cmp::Reverse;

use page::search::fold;
use wire::files::{DocumentHit, DocumentQuery, DocumentText};
use wire::text::{clip, counted, one_line};

use super::parts::{Document, Fault, Part};

const MAX_TEXT_BYTES: usize = 16 << 20;
const PASSAGE_WORDS: usize = 50;

/// From 1. A range may reach past the end.
pub fn pages(query: &DocumentQuery, count: usize, noun: &str) -> Result<Vec<usize>, Fault> {
    let Some(given) = query.pages.as_deref().filter(|it| !it.trim().is_empty()) else {
        return Ok((1..=count).collect());
    };
    let range = |text: &str| {
        let (first, last) = text.split_once(['-', '–']).unwrap_or((text, text));
        let last = if last.trim().is_empty() { count } else { last.trim().parse().ok()? };
        first
            .trim()
            .parse()
            .ok()
            .filter(|first| (1..=count.min(last)).contains(first))
            .map(|first| first..=count.min(last))
    };
    let ranges: Option<Vec<_>> = given.split([',', ';']).map(range).collect();
    let count_in_words = if noun.is_empty() { "no pages".to_owned() } else { counted(count, noun) };
    let ranges =
        ranges.ok_or_else(|| Fault::Pages { count: count_in_words, given: clip(given, 40).into() })?;
    Ok((1..=count).filter(|number| ranges.iter().any(|it| it.contains(number))).collect())
}

pub fn answer(
    Document { kind, noun, count, mut parts }: Document,
    query: &DocumentQuery,
) -> Result<DocumentText, Fault> {
    let wanted = pages(query, count, noun)?;
    parts.retain(|part| wanted.binary_search(&part.number).is_ok());
    let unread = Vec::from_iter(parts.iter().filter(|it| it.text.is_none()).map(|it| it.number.to_string()));
    if !parts.is_empty() && unread.len() == parts.len() {
        return Err(Fault::Scan);
    }
    let about = if noun.is_empty() { kind.to_owned() } else { format!("{kind}, {}", counted(count, noun)) };
    let mut read = DocumentText { about, ..DocumentText::default() };
    read.gaps.extend(
        (!unread.is_empty())
            .then(|| format!("no text, as on a scan, on page {}", clip(&unread.join(", "), 100))),
    );
    if let Some((words, limit)) = &query.search {
        return Ok(DocumentText { hits: search(&parts, words, *limit), ..read });
    }
    for Part { number, title, text } in &parts {
        let heading = if count > 1 {
            format!("[{noun} {number}{}{title}]\n\n", if title.is_empty() { "" } else { ": " })
        } else {
            String::new()
        };
        read.text += &format!("{heading}{}\n\n", text.as_deref().unwrap_or_default().trim_end());
    }
    read.text.truncate(read.text.trim_end().len());
    if read.text.len() > MAX_TEXT_BYTES {
        read.text.truncate(read.text.floor_char_boundary(MAX_TEXT_BYTES));
        read.gaps
            .push(format!("all after the first {} MiB of text; give pages, or search", MAX_TEXT_BYTES >> 20));
    }
    Ok(read)
}

/// The whole phrase first, and then by how many of the words a passage has.
fn search(parts: &[Part], words: &str, limit: usize) -> Vec<DocumentHit> {
    let phrase = one_line(&fold(words));
    let wanted = Vec::from_iter(phrase.split(' ').filter(|it| !it.is_empty()));
    let score = |text: &str| {
        let text = fold(text);
        wanted.iter().filter(|word| text.contains(**word)).count()
            + usize::from(!wanted.is_empty() && text.contains(&phrase))
    };
    let mut found = Vec::new();
    for part in parts {
        for line in part.text.iter().flat_map(|text| text.lines()) {
            let words = Vec::from_iter(line.split_whitespace());
            let starts = (0..words.len().saturating_sub(PASSAGE_WORDS / 2).max(1)).step_by(PASSAGE_WORDS / 2);
            let passages =
                starts.filter_map(|at| Some(words.get(at..words.len().min(at + PASSAGE_WORDS))?.join(" ")));
            let best = passages.map(|text| (score(&text), text)).min_by_key(|(score, _)| Reverse(*score));
            let best = best.filter(|(score, _)| *score > 0 && 2 * score >= wanted.len());
            found.extend(best.map(|(score, text)| {
                (score, DocumentHit { page: part.number, text: clip(&text, 600).into() })
            }));
        }
    }
    found.sort_by_key(|(score, _)| Reverse(*score));
    let least = found.first().map_or(0, |(best, _)| wanted.len().min(*best));
    found.into_iter().filter(|(score, _)| *score >= least).take(limit).map(|(_, hit)| hit).collect()
}
