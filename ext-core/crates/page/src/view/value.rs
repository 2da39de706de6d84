//! A field's value on a line: its start or, in a list of changes, the places where it changed.

use std::ops::Range;

use rustc_hash::FxHashMap;
use wire::text::{clip, quote, shared_ends};

use crate::model::{Node, States, grouped};

const FIELD_CHARS: usize = 120;
const EDITOR_CHARS: usize = 400;
const TERMINAL_CHARS: usize = 1200;
const FORMER_CHARS: usize = 120;
const CONTEXT_CHARS: usize = 40;
const MAX_EDITS: usize = 4;
/// Two versions agree again once this many words in a row are the same.
const AGREEING_WORDS: usize = 4;

fn is_terminal(node: &Node) -> bool {
    node.attribute("editor") == Some("terminal")
}

fn room(node: &Node) -> usize {
    match node {
        _ if is_terminal(node) => TERMINAL_CHARS,
        _ if node.states.contains(States::EDITABLE) && node.tag != "input" => EDITOR_CHARS,
        _ => FIELD_CHARS,
    }
}

fn is_long(node: &Node) -> bool {
    node.value.as_deref().is_some_and(|value| value.chars().nth(room(node)).is_some())
}

/// A terminal's news is at its end.
fn shortened(node: &Node, text: &str) -> String {
    match text.char_indices().nth_back(room(node)).filter(|_| is_terminal(node)) {
        Some((at, _)) => std::iter::once('…').chain(text[at..].chars().skip(2)).collect(),
        None => clip(text, room(node)).into_owned(),
    }
}

/// Such as `"def f():\n    pass…" (lines 1-2 of 400)`.
pub fn start(node: &Node, value: &str) -> String {
    let shown = shortened(node, value);
    let lines = |text: &str| text.split('\n').count();
    let extent = match lines(value) {
        total if total > lines(&shown) && node.part().is_none() && !is_terminal(node) => {
            format!(" (lines 1-{} of {})", lines(&shown), grouped(total))
        }
        _ => String::new(),
    };
    quote(&shown, usize::MAX) + &extent
}

#[derive(Debug, PartialEq)]
pub struct Edit {
    /// In the new value, from 1.
    pub line: usize,
    /// Each with the words around it on its lines.
    pub old: String,
    pub new: String,
}

/// The first few places where two values differ, and whether there are more. `None` if `start` shows it all.
pub fn edits(before: &Node, now: &Node) -> Option<(Vec<Edit>, bool)> {
    let (old, new) = (before.value.as_deref()?, now.value.as_deref()?);
    if old == new || old.is_empty() || !(is_long(now) || is_terminal(now)) {
        return None;
    }
    let first_line = now.part().and_then(|part| {
        part.strip_prefix("lines ")?.split('-').next()?.replace(',', "").parse::<u32>().ok()
    });
    let mut places = differences(old, new);
    // What scrolls off a terminal has not changed.
    places.retain(|(_, added)| !(is_terminal(now) && added.is_empty()));
    let has_more = places.len() > MAX_EDITS;
    let edit = |(removed, added): (Range<usize>, Range<usize>)| Edit {
        line: new[..added.start].matches('\n').count().saturating_add(first_line.unwrap_or(1) as usize),
        old: in_context(old, removed),
        new: in_context(new, added),
    };
    Some((places.into_iter().take(MAX_EDITS).map(edit).collect(), has_more))
}

/// Such as ` line 180: "rate = 55" was "rate = 40"`.
pub fn changed(before: &Node, now: &Node) -> Option<String> {
    let (edits, has_more) = edits(before, now)?;
    let write = |Edit { line, old, new }: &Edit| {
        let was = if is_terminal(now) { String::new() } else { format!(" was {}", quote(old, FORMER_CHARS)) };
        format!(" line {}: {}{was}", grouped(*line), quote(&shortened(now, new), usize::MAX))
    };
    let mut parts: Vec<String> = edits.iter().map(write).collect();
    parts.dedup();
    parts.extend(has_more.then(|| " and more further on".to_owned()));
    (!parts.is_empty()).then(|| parts.join(";"))
}

fn in_context(text: &str, place: Range<usize>) -> String {
    let before = text[..place.start].rsplit('\n').next().unwrap_or_default();
    let after = text[place.end..].split('\n').next().unwrap_or_default();
    let from = before.char_indices().nth_back(CONTEXT_CHARS).map(|(at, _)| at);
    let to = after.char_indices().nth(CONTEXT_CHARS).map(|(at, _)| at);
    let dots = |cut: Option<usize>| if cut.is_some() { "…" } else { "" };
    [dots(from), &before[from.unwrap_or(0)..], &text[place], &after[..to.unwrap_or(after.len())], dots(to)]
        .concat()
}

/// Where each word of `text[within]` starts, and where the last one ends. A wide letter is a word.
fn word_bounds(text: &str, within: Range<usize>) -> Vec<usize> {
    let words = text[within.clone()]
        .split_inclusive(|letter: char| !letter.is_ascii_alphanumeric() && letter.len_utf8() != 2);
    let ends = words.scan(within.start, |end, word| {
        *end += word.len();
        Some(*end)
    });
    std::iter::once(within.start).chain(ends).collect()
}

/// What was removed from `old` and added to `new` in each place. It stops soon after `MAX_EDITS`.
fn differences(old: &str, new: &str) -> Vec<(Range<usize>, Range<usize>)> {
    let (start, end) = shared_ends(old, new);
    let (old_at, new_at) =
        (word_bounds(old, start..old.len() - end), word_bounds(new, start..new.len() - end));
    let (old_end, new_end) = (old_at.len() - 1, new_at.len() - 1);
    let old_words = |at: usize, count: usize| Some(&old[old_at[at]..*old_at.get(at + count)?]);
    let new_words = |at: usize, count: usize| Some(&new[new_at[at]..*new_at.get(at + count)?]);
    let mut places_of: FxHashMap<&str, Vec<usize>> = FxHashMap::default();
    for (at, run) in (0..old_end).map_while(|at| Some((at, old_words(at, AGREEING_WORDS)?))) {
        places_of.entry(run).or_default().push(at);
    }
    let (mut found, mut from, mut to) = (Vec::new(), 0, 0);
    while (from < old_end || to < new_end) && found.len() <= MAX_EDITS + 1 {
        let mut nearest = (old_end, new_end);
        for at in to..new_end {
            if from + at >= nearest.0 + nearest.1 {
                break;
            }
            let run = new_words(at, AGREEING_WORDS).filter(|run| run.contains(char::is_alphanumeric));
            let places = run.and_then(|run| places_of.get(run));
            let next = places.and_then(|places| places.get(places.partition_point(|place| *place < from)));
            nearest = next
                .map(|place| (*place, at))
                .filter(|(a, b)| a + b < nearest.0 + nearest.1)
                .unwrap_or(nearest);
        }
        if nearest != (from, to) {
            found.push((old_at[from]..old_at[nearest.0], new_at[to]..new_at[nearest.1]));
        }
        (from, to) = nearest;
        while old_words(from, 1).is_some_and(|word| Some(word) == new_words(to, 1)) {
            (from, to) = (from + 1, to + 1);
        }
    }
    found
}
