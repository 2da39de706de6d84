//! A passage of an editor's text: finding it, and the least that must change in it.

use std::ops::Range;

use chrome::probe::Span;
use wire::Code;
use wire::text::{quote, shared_ends, utf16_len};

use crate::miss::{Attempt, Miss, Obstacle};

const MAX_CANDIDATES: usize = 5;
const CONTEXT_CHARS: usize = 24;
const MAX_COMPARED_WORDS: usize = 2000;
/// More is a new text, and not an edit of the old one.
const MAX_CHANGES: usize = 20;

/// In bytes.
pub type Passage = Range<usize>;

/// Matches may overlap. Failing an exact one, white space of any kind and typographic quotes count as equal.
pub fn matches(text: &str, wanted: &str) -> Vec<Passage> {
    let exact = |text: &str, wanted: &str| -> Vec<Passage> {
        let next = |from: usize| Some(from + text.get(from..)?.find(wanted)?);
        let step = wanted.chars().next().map_or(1, char::len_utf8);
        std::iter::successors(next(0), |at| next(at + step)).map(|at| at..at + wanted.len()).collect()
    };
    let found = exact(text, wanted);
    if !found.is_empty() || wanted.trim().is_empty() {
        return found;
    }
    let (plain, places) = folded(text);
    let place = |at: usize| places.get(at).copied().unwrap_or(text.len());
    exact(&plain, folded(wanted).0.trim()).into_iter().map(|it| place(it.start)..place(it.end)).collect()
}

/// With the place in `text` of each of its bytes.
fn folded(text: &str) -> (String, Vec<usize>) {
    let (mut plain, mut places) = (String::new(), Vec::new());
    for (at, letter) in text.char_indices() {
        match letter {
            _ if letter.is_whitespace() && plain.ends_with(' ') => {}
            _ if letter.is_whitespace() => plain.push(' '),
            '“' | '”' | '„' => plain.push('"'),
            '‘' | '’' => plain.push('\''),
            _ => plain.push(letter),
        }
        places.resize(plain.len(), at);
    }
    (plain, places)
}

/// The one match among several texts, with the position of its text. `words` name what holds them.
pub fn only(texts: &[&str], wanted: &str, words: &str, is_secret: bool) -> Attempt<(usize, Passage)> {
    let in_text =
        |(which, text): (usize, &&str)| matches(text, wanted).into_iter().map(move |it| (which, it));
    let found: Vec<(usize, Passage)> = texts.iter().enumerate().flat_map(in_text).collect();
    let passage = quote(wanted, 80);
    match found.as_slice() {
        _ if is_secret => Err(Miss::failed(
            Code::TargetUnsuitable,
            format!("{words} is secret, so it cannot be searched. Use fill."),
        )),
        [only] => Ok(only.clone()),
        [] => Err(Obstacle::Absent.miss(format!(
            "{words} does not have {passage}. Read it with extract, and give the words as they stand."
        ))),
        _ => {
            let excerpts = found.iter().take(MAX_CANDIDATES).map(|(which, it)| excerpt(texts[*which], it));
            let message = format!(
                "{passage} stands {} times in {words}. Give more of the words around it.",
                found.len()
            );
            Err(Obstacle::Ambiguous.miss(message).with("candidates", excerpts.collect::<Vec<_>>()))
        }
    }
}

fn excerpt(text: &str, passage: &Passage) -> String {
    let (before, after) = (&text[..passage.start], &text[passage.end..]);
    let start = before.char_indices().rev().take(CONTEXT_CHARS).last().map_or(passage.start, |(at, _)| at);
    let end = after.char_indices().nth(CONTEXT_CHARS).map_or(text.len(), |(at, _)| passage.end + at);
    format!("line {}: {}", before.matches('\n').count() + 1, quote(&text[start..end], 120))
}

/// Without the words at both ends that `new` has too, so that they keep their formats. New words always replace
/// some of the passage, whose format they take.
fn narrowed<'n>(text: &str, mut passage: Passage, mut new: &'n str) -> (Passage, &'n str) {
    let is_edge = |letter: char| !letter.is_alphanumeric();
    loop {
        let old = &text[passage.clone()];
        let first = old.find(is_edge).map(|at| at + old[at..].chars().next().map_or(0, char::len_utf8));
        let head = first.map(|end| &old[..end]).filter(|it| it.len() < old.len() && new.starts_with(it));
        let tail =
            old.rfind(is_edge).map(|at| &old[at..]).filter(|it| it.len() < old.len() && new.ends_with(it));
        match (head, tail) {
            (Some(head), _) => (passage.start, new) = (passage.start + head.len(), &new[head.len()..]),
            (_, Some(tail)) => {
                (passage.end, new) = (passage.end - tail.len(), &new[..new.len() - tail.len()])
            }
            _ => break,
        }
    }
    // Where words only go, the one beside them stays.
    let old = &text[passage.clone()];
    match (old.strip_prefix(new), old.strip_suffix(new)) {
        (Some(gone), _) if gone.starts_with(is_edge) => (passage.start + new.len()..passage.end, ""),
        (_, Some(gone)) if gone.ends_with(is_edge) => (passage.start..passage.end - new.len(), ""),
        _ => (passage, new),
    }
}

/// The parts of the passage that differ from `new`, each with its new words. What stands between them stays as it is.
pub fn changes<'n>(text: &str, passage: &Passage, new: &'n str) -> Vec<(Passage, &'n str)> {
    let (old_words, new_words) = (words(&text[passage.clone()]), words(new));
    let offset = |words: &[&str], count: usize| words[..count].iter().map(|it| it.len()).sum::<usize>();
    let mut parts: Vec<(Passage, Passage)> = Vec::new();
    if old_words.len().max(new_words.len()) <= MAX_COMPARED_WORDS {
        let differing = similar::capture_diff_slices(similar::Algorithm::Myers, &old_words, &new_words);
        for (_, gone, come) in
            differing.iter().map(|it| it.as_tag_tuple()).filter(|it| it.0 != similar::DiffTag::Equal)
        {
            let gone =
                passage.start + offset(&old_words, gone.start)..passage.start + offset(&old_words, gone.end);
            let come = offset(&new_words, come.start)..offset(&new_words, come.end);
            match parts.last_mut() {
                Some(last) if text[last.0.end..gone.start].trim_matches(' ').is_empty() => {
                    (last.0.end, last.1.end) = (gone.end, come.end);
                }
                _ => parts.push((gone, come)),
            }
        }
    }
    match parts.len() {
        2..=MAX_CHANGES => parts.into_iter().map(|(gone, come)| (gone, &new[come])).collect(),
        _ => vec![narrowed(text, passage.clone(), new)],
    }
}

/// Runs of letters and digits, and each other character.
fn words(text: &str) -> Vec<&str> {
    let mut words = Vec::new();
    for piece in text.split_inclusive(|it: char| !it.is_alphanumeric()) {
        let word = piece.trim_end_matches(|it: char| !it.is_alphanumeric());
        words.extend([word, &piece[word.len()..]].into_iter().filter(|it| !it.is_empty()));
    }
    words
}

/// The passage of `text` that must go, and what must take its place, to make `wanted`.
pub fn difference<'w>(text: &str, wanted: &'w str) -> (Passage, &'w str) {
    let (head, tail) = shared_ends(text, wanted);
    (head..text.len() - tail, &wanted[head..wanted.len() - tail])
}

pub fn span(text: &str, passage: &Passage) -> Span {
    let start = utf16_len(&text[..passage.start]);
    (start, start + utf16_len(&text[passage.clone()]))
}

pub fn of_span(text: &str, (start, end): Span) -> Passage {
    let place = |wanted: usize| {
        let mut units = 0;
        let is_past = |(_, letter): &(usize, char)| {
            units += letter.len_utf16();
            units > wanted
        };
        text.char_indices().find(is_past).map_or(text.len(), |(at, _)| at)
    };
    place(start.min(end))..place(end)
}

pub fn spliced(text: &str, passage: &Passage, new: &str) -> String {
    [&text[..passage.start], new, &text[passage.end..]].concat()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_passage_is_found_exactly_or_else_with_other_spaces_and_quotes() {
        assert_eq!(matches("aaa", "aa"), [0..2, 1..3]);
        assert_eq!(matches("a b a\u{a0}b", "a b"), vec![0..3; 1]);
        assert_eq!(matches("é “x”\n\n y", "\"x\" y"), vec![3..14; 1]);
    }

    #[test]
    fn only_the_words_that_differ_are_replaced() {
        let narrow = |old: &'static str, new| {
            let (passage, new) = narrowed(old, 0..old.len(), new);
            (&old[passage], new)
        };
        assert_eq!(narrow("costs 40 EUR.", "costs 55 EUR."), ("40", "55"));
        assert_eq!(narrow("the docs", "the docs page"), ("docs", "docs page"));
        assert_eq!(narrow("a very big", "a big"), ("very ", ""));
        assert_eq!(narrow("a big one", "a big"), (" one", ""));
    }

    #[test]
    fn words_that_stay_between_changes_are_left_alone() {
        let text = "so pay 40 by Friday now\nor else";
        let found = changes(text, &(3..text.len()), "send us 40 by Friday today\nor not");
        let found: Vec<_> = found.into_iter().map(|(passage, new)| (&text[passage], new)).collect();
        assert_eq!(found, [("pay", "send us"), ("now", "today"), ("else", "not")]);
    }

    #[test]
    fn spans_count_as_the_page_does() {
        assert_eq!(span("🙂é x", &(7..8)), (4, 5));
        assert_eq!(of_span("🙂é x", (4, 9)), 7..8);
        assert_eq!(difference("f(x))", "f(x)"), (4..5, ""));
    }
}
