//! Small things that several modules need.

use std::{
    fmt::Display,
    io::Write,
    sync::{Mutex, MutexGuard, PoisonError},
    time::SystemTime,
};

use rand::distr::{Alphanumeric, SampleString};
use sha2::{Digest, Sha256};

const HASHED_NAME_LENGTH: usize = 24;

/// An unguessable id of letters and digits.
pub fn random_id(length: usize) -> String {
    Alphanumeric.sample_string(&mut rand::rng(), length)
}

pub fn new_token() -> String {
    hex::encode(rand::random::<[u8; 24]>())
}

/// A safe file name for any text.
pub fn hashed_name(text: impl AsRef<[u8]>) -> String {
    hex::encode(Sha256::digest(text)).chars().take(HASHED_NAME_LENGTH).collect()
}

pub fn is_hashed_name(name: &str) -> bool {
    name.len() == HASHED_NAME_LENGTH && name.bytes().all(|digit| digit.is_ascii_hexdigit())
}

pub fn timestamp(time: SystemTime) -> String {
    humantime::format_rfc3339_millis(time).to_string()
}

pub fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

/// Unlike `eprintln!`, this survives a closed stderr.
pub fn warn(message: impl Display) {
    let _ = writeln!(std::io::stderr(), "tabwright: {message}");
}

/// Completes when the process is asked to end.
pub async fn termination() {
    #[cfg(unix)]
    if let Ok(mut term) = tokio::signal::unix::signal(tokio::signal::unix::SignalKind::terminate()) {
        tokio::select! {
            _ = term.recv() => {}
            _ = tokio::signal::ctrl_c() => {}
        }
        return;
    }
    let _ = tokio::signal::ctrl_c().await;
}

/// The items of a list as people type it: apart by commas, semicolons or lines, perhaps in quotes.
pub fn list_items(text: &str) -> impl Iterator<Item = String> {
    let is_padding = |c: char| c.is_whitespace() || matches!(c, '"' | '\'' | '\u{feff}');
    let items = text.split([',', ';', '\n']).map(move |item| item.trim_matches(is_padding));
    items.filter(|item| !item.is_empty()).map(String::from)
}

/// The value of a variable that is set and not blank.
pub fn variable(name: &str) -> Option<String> {
    let value = std::env::var_os(name)?;
    Some(value.to_string_lossy().trim().to_owned()).filter(|value| !value.is_empty())
}
