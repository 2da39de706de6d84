//! The shell's language: lines, words, and the text that stands in for `$NAME` and `{}`.

mod expansion;
mod lexer;
#[cfg(test)]
#[cfg(not(target_arch = "wasm32"))]
mod tests;
pub mod wrapped;

pub use expansion::Bindings;
pub use lexer::{Stage, Word, parse, quoted, words};

/// The lines to run, without blank ones and comments.
pub fn lines(text: &str) -> impl Iterator<Item = &str> {
    let lines = text.split(['\n', '\r']).map(|line| line.trim_start_matches('\u{feff}').trim());
    lines.filter(|line| !line.is_empty() && !line.starts_with('#'))
}
