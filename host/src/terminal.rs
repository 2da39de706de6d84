//! The person at this process's terminal.

use std::io::{IsTerminal, Write};

/// `None` when there is no terminal.
pub async fn confirm(question: &str) -> Option<bool> {
    static ONE_AT_A_TIME: tokio::sync::Mutex<()> = tokio::sync::Mutex::const_new(());
    if !std::io::stdin().is_terminal() {
        return None;
    }
    let _turn = ONE_AT_A_TIME.lock().await;
    write!(std::io::stderr(), "{}\nAllow? [y/N] ", printable(question)).ok()?;
    let answer = tokio::task::spawn_blocking(|| std::io::stdin().lines().next()).await.ok()??.ok()?;
    Some(matches!(answer.trim().to_lowercase().as_str(), "y" | "yes"))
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
