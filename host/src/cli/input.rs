//! Reads the arguments, script or token that a command is given in a file or on stdin.

use std::io::Read;

use anyhow::{Context, ensure};

const MAX_INPUT_BYTES: u64 = 4 << 20;

/// Text as editors save it: UTF-8, or UTF-16 with a byte order mark, as Windows PowerShell writes it.
pub fn read_text(source: impl Read) -> anyhow::Result<String> {
    let mut bytes = Vec::new();
    source.take(MAX_INPUT_BYTES + 1).read_to_end(&mut bytes)?;
    ensure!(
        bytes.len() as u64 <= MAX_INPUT_BYTES,
        "The input is over {} MiB. Split it.",
        MAX_INPUT_BYTES >> 20
    );
    let wide = |bytes: &[u8], unit: fn([u8; 2]) -> u16| {
        String::from_utf16(&bytes.as_chunks().0.iter().copied().map(unit).collect::<Vec<_>>()).ok()
    };
    let text = match bytes.as_slice() {
        [0xff, 0xfe, rest @ ..] => wide(rest, u16::from_le_bytes),
        [0xfe, 0xff, rest @ ..] => wide(rest, u16::from_be_bytes),
        [0xef, 0xbb, 0xbf, rest @ ..] | rest => String::from_utf8(rest.to_vec()).ok(),
    };
    text.context("The input is not UTF-8 text. Save it as UTF-8.")
}
