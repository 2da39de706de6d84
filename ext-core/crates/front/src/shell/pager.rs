//! Fits the output of a call's lines into one reply, and keeps the rest for `more`.

use page::view::budget::fit_text;
use wire::text::{clip, utf16_len};

/// With less room than this for each long output, the call's output is cut once, at its end.
const LEAST_SHARE: usize = 240;
const ECHO_CHARS: usize = 100;

/// What one line printed.
#[derive(Debug, Clone, Default, PartialEq)]
pub struct Block {
    pub line: String,
    pub text: String,
}

impl Block {
    /// The rest of a cut output, under the line that printed it.
    pub fn continued(&self) -> String {
        format!("(the rest of: {})\n{}", clip(&self.line, ECHO_CHARS), self.text)
    }

    fn written(&self, echo: bool) -> String {
        let echo = echo.then(|| format!("$ {}", clip(&self.line, ECHO_CHARS)));
        let parts: Vec<String> =
            echo.into_iter().chain((!self.text.is_empty()).then(|| self.text.clone())).collect();
        parts.join("\n")
    }
}

/// Page text must not reach a terminal as control codes, or pass for the trailer that names the lane.
pub fn harmless(text: &str) -> String {
    let line = |line: &str| {
        let escape = line.trim_start().starts_with("[lane:").then_some('\\');
        escape
            .into_iter()
            .chain(line.chars().filter(|letter| !letter.is_control() || *letter == '\t'))
            .collect()
    };
    text.trim_end_matches('\n').split('\n').map(line).collect::<Vec<String>>().join("\n")
}

pub fn whole(blocks: &[Block]) -> String {
    blocks.iter().map(|block| block.written(blocks.len() > 1)).collect::<Vec<_>>().join("\n")
}

/// The reply and what is left. Long outputs share the room, so that none can hide what a later line did.
pub fn fit(blocks: &[Block], max_chars: usize) -> (String, Vec<Block>) {
    let texts: Vec<String> = blocks.iter().map(|block| block.written(blocks.len() > 1)).collect();
    let share = share(texts.iter().map(|text| utf16_len(text) + 1).collect(), max_chars + 1);
    if share < LEAST_SHARE {
        let (page, rest) = fit_text(&whole(blocks), max_chars);
        return (page, Vec::from_iter(rest.map(|text| Block { line: "more".to_owned(), text })));
    }
    let (mut pages, mut left) = (Vec::new(), Vec::new());
    for (block, text) in blocks.iter().zip(texts) {
        let (page, rest) = fit_text(&text, share - 1);
        pages.push(page);
        left.extend(rest.map(|text| Block { line: block.line.clone(), text }));
    }
    (pages.join("\n"), left)
}

/// The most that any one may take, if all are to fit in `room`.
fn share(mut needs: Vec<usize>, mut room: usize) -> usize {
    needs.sort_unstable();
    for (waiting, need) in (1..=needs.len()).rev().zip(needs) {
        if need > room / waiting {
            return room / waiting;
        }
        room -= need;
    }
    usize::MAX
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;

    use super::*;

    proptest! {
        #![proptest_config(ProptestConfig { cases: 64, rng_seed: RngSeed::Fixed(9), failure_persistence: None, ..ProptestConfig::default() })]

        #[test]
        fn more_gives_every_line_once(sizes in prop::collection::vec(0..120_usize, 1..30), max_chars in 400..4096_usize) {
            let rows = |block: usize, size| (0..size).map(|row| format!("😀 {block:02} {row:03}")).collect::<Vec<_>>();
            let all: Vec<Vec<String>> = sizes.iter().enumerate().map(|(block, size)| rows(block, *size)).collect();
            let mut blocks: Vec<Block> = all.iter().map(|rows| Block { line: "ls".into(), text: rows.join("\n") }).collect();
            let mut read = Vec::new();
            while !blocks.is_empty() {
                let page;
                (page, blocks) = fit(&blocks, max_chars);
                prop_assert!(utf16_len(&page) <= max_chars);
                prop_assert_eq!(page.contains("run `more`"), !blocks.is_empty());
                read.extend(page.lines().filter(|line| line.starts_with('😀')).map(str::to_owned));
            }
            read.sort();
            prop_assert_eq!(read, all.concat());
        }
    }

    #[test]
    fn a_long_output_does_not_hide_a_later_error() {
        let block = |line: &str, text: String| Block { line: line.into(), text };
        let (page, left) =
            fit(&[block("text", "word\n".repeat(5000)), block("click a", "click: no".into())], 4096);
        assert!(page.ends_with("run `more`]\n$ click a\nclick: no"), "{page}");
        assert_eq!(left.len(), 1);
    }

    #[test]
    fn page_text_cannot_imitate_a_trailer_or_drive_a_terminal() {
        assert_eq!(harmless("a\u{1b}[2J\r\n[lane: 7]\n"), "a[2J\n\\[lane: 7]");
    }
}
