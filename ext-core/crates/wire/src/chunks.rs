//! Frames of any size over native messaging, where a message over 1 MiB closes the port.

use serde::{Deserialize, Serialize};
use ts_rs::TS;

use super::{Code, Result};

/// The largest frame that either end accepts.
pub const MAX_FRAME_BYTES: usize = 64 << 20;

/// JSON escaping turns one byte into at most six, which still leaves a message under 1 MiB.
const CHUNK_BYTES: usize = 160 << 10;

/// One native message. The texts up to the first chunk without `more` make a frame.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize, TS)]
pub struct Chunk {
    pub more: bool,
    pub text: String,
}

pub fn split(text: &str) -> impl Iterator<Item = Chunk> {
    let mut rest = Some(text);
    std::iter::from_fn(move || {
        let text = rest?;
        let (head, tail) =
            (0..=CHUNK_BYTES.min(text.len())).rev().find_map(|end| text.split_at_checked(end))?;
        rest = (!tail.is_empty()).then_some(tail);
        Some(Chunk { more: rest.is_some(), text: head.to_owned() })
    })
}

pub struct Reassembler {
    limit: usize,
    /// `None` while the rest of a refused frame is skipped.
    text: Option<String>,
}

impl Default for Reassembler {
    fn default() -> Self {
        Self::with_limit(MAX_FRAME_BYTES)
    }
}

impl Reassembler {
    pub fn with_limit(limit: usize) -> Self {
        Self { limit, text: Some(String::new()) }
    }

    /// Returns the frame that `chunk` completes. A frame over the limit fails once, as soon as it is
    /// known to, and the frames after it are unharmed.
    pub fn push(&mut self, chunk: Chunk) -> Result<Option<String>> {
        let held = std::mem::replace(&mut self.text, (!chunk.more).then(String::new));
        let Some(mut text) = held else { return Ok(None) };
        if text.len() + chunk.text.len() > self.limit {
            return Err(Code::LimitExceeded.error(format!(
                "A message on the bridge is larger than {} bytes. Ask for less at a time.",
                self.limit
            )));
        }
        text.push_str(&chunk.text);
        if chunk.more {
            self.text = Some(text);
            return Ok(None);
        }
        Ok(Some(text))
    }
}

#[cfg(all(test, not(target_arch = "wasm32")))]
mod tests {
    use proptest::{prelude::*, test_runner::RngSeed};

    use super::*;

    /// Runs long enough to cross several chunk edges, of characters of every width and escape.
    fn long_text() -> impl Strategy<Value = String> {
        let character = prop::sample::select(vec!["a", "\"", "\\", "\u{1}", "é", "語", "😀"]);
        prop::collection::vec((character, prop_oneof![0..4usize, 0..CHUNK_BYTES * 2]), 0..4)
            .prop_map(|runs| runs.into_iter().map(|(text, count)| text.repeat(count)).collect())
    }

    proptest! {
        #![proptest_config(ProptestConfig { cases: 32, rng_seed: RngSeed::Fixed(1), ..Default::default() })]

        #[test]
        fn frames_arrive_whole_in_messages_that_chromium_accepts(
            frames in prop::collection::vec(long_text(), 1..3),
        ) {
            let mut reassembler = Reassembler::default();
            let mut arrived = Vec::new();
            for chunk in frames.iter().flat_map(|frame| split(frame)) {
                let message = serde_json::to_vec(&chunk).unwrap();
                prop_assert!(message.len() < 1 << 20);
                arrived.extend(reassembler.push(serde_json::from_slice(&message).unwrap()).unwrap());
            }
            prop_assert!(arrived == frames);
        }
    }

    #[test]
    fn a_frame_over_the_limit_fails_once_and_spares_the_next() {
        let mut reassembler = Reassembler::with_limit(5);
        let mut push = |more, text: &str| {
            reassembler.push(Chunk { more, text: text.into() }).map_err(|error| error.code)
        };
        assert_eq!(push(true, "abc"), Ok(None));
        assert_eq!(push(true, "def"), Err(Code::LimitExceeded));
        assert_eq!(push(true, "g"), Ok(None));
        assert_eq!(push(false, "h"), Ok(None));
        assert_eq!(push(false, "12345"), Ok(Some("12345".into())));
        assert_eq!(push(false, "123456"), Err(Code::LimitExceeded));
        assert_eq!(push(false, ""), Ok(Some(String::new())));
    }
}
