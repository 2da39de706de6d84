//! The person at this process's terminal.

use std::io::{IsTerminal, Write};

/// The line that they type. `None` when there is no terminal.
pub async fn ask(prompt: &str) -> Option<String> {
    /// A read cannot be called off, so one whose question was withdrawn serves the next.
    static READING: tokio::sync::Mutex<Option<tokio::sync::oneshot::Receiver<Option<String>>>> =
        tokio::sync::Mutex::const_new(None);
    if !std::io::stdin().is_terminal() {
        return None;
    }
    let mut reading = READING.lock().await;
    reading.take_if(|earlier| !earlier.is_empty());
    write!(std::io::stderr(), "{}", printable(prompt)).ok()?;
    let read = || {
        let (sender, line) = tokio::sync::oneshot::channel();
        std::thread::spawn(|| sender.send(std::io::stdin().lines().next().and_then(Result::ok)));
        line
    };
    let line = reading.get_or_insert_with(read).await;
    *reading = None;
    line.ok()?
}

/// Page text must not move the cursor or recolour the terminal.
pub fn printable(text: &str) -> String {
    text.replace("\r\n", "\n").replace(|c: char| c.is_control() && !matches!(c, '\n' | '\t'), "\u{fffd}")
}

/// A word as the person can paste it into their shell.
pub fn quoted(word: impl AsRef<std::ffi::OsStr>) -> String {
    let word = word.as_ref().to_string_lossy();
    let is_plain = |it: char| it.is_alphanumeric() || "/.,:=@_-".contains(it) || cfg!(windows) && it == '\\';
    if !word.is_empty() && word.chars().all(is_plain) {
        word.into()
    } else if cfg!(windows) {
        format!("\"{word}\"")
    } else {
        format!("'{}'", word.replace('\'', r"'\''"))
    }
}
