//! What a command prints, and how it exits.

use std::io::Write;

use crate::terminal;

/// A tool or a shell line failed.
pub const FAILED: u8 = 1;

/// The command itself is wrong, or what it needs is missing.
pub const CANNOT_START: u8 = 2;

pub const AWAITS_APPROVAL: u8 = 3;

pub const INTERRUPTED: u8 = 130;

/// Prints a command's result, as JSON or as lines for a person.
pub fn report(as_json: bool, result: &impl serde::Serialize, lines: impl IntoIterator<Item = String>) {
    match serde_json::to_string_pretty(result) {
        Ok(json) if as_json => print(&json),
        _ => lines.into_iter().for_each(|line| print(&line)),
    }
}

/// Unlike `println!`, this survives a closed pipe.
pub fn print(text: &str) {
    let mut output = std::io::stdout();
    let text =
        if std::io::IsTerminal::is_terminal(&output) { terminal::printable(text) } else { text.to_owned() };
    let _ = writeln!(output, "{text}");
}
