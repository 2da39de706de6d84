//! Small things that several modules need.

use std::fmt::Display;
use std::io::Write;
use std::net::{IpAddr, Ipv4Addr, SocketAddr};
use std::sync::{Mutex, MutexGuard, PoisonError};
use std::time::{Duration, SystemTime};

use rand::distr::{Alphanumeric, SampleString};
use sha2::{Digest, Sha256};

pub const VERSION: &str = env!("CARGO_PKG_VERSION");

const HASHED_NAME_LENGTH: usize = 24;

/// An unguessable id of letters and digits.
pub fn random_id(length: usize) -> String {
    Alphanumeric.sample_string(&mut rand::rng(), length)
}

pub fn new_token() -> String {
    hex::encode(rand::random::<[u8; 24]>())
}

/// The address and the port of a plain HTTP URL on this machine.
pub fn loopback_of(url: &str) -> Option<SocketAddr> {
    let parsed = url::Url::parse(url).ok().filter(|url| url.scheme() == "http")?;
    let address: IpAddr = match parsed.host()? {
        url::Host::Domain("localhost") => Ipv4Addr::LOCALHOST.into(),
        url::Host::Domain(_) => return None,
        url::Host::Ipv4(address) => address.into(),
        url::Host::Ipv6(address) => address.into(),
    };
    address.is_loopback().then(|| SocketAddr::new(address, parsed.port().unwrap_or(80)))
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

/// What comes along when a value is pasted.
pub fn is_padding(letter: char) -> bool {
    letter.is_whitespace() || matches!(letter, '"' | '\'' | '\u{feff}')
}

/// The items of a list as people type it: apart by commas, semicolons or lines, perhaps in quotes.
pub fn list_items(text: &str) -> impl Iterator<Item = String> {
    let items = text.split([',', ';', '\n']).map(|item| item.trim_matches(is_padding));
    items.filter(|item| !item.is_empty()).map(String::from)
}

/// The value of a variable that is set and not blank.
pub fn variable(name: &str) -> Option<String> {
    let value = std::env::var_os(name)?;
    Some(value.to_string_lossy().trim().to_owned()).filter(|value| !value.is_empty())
}

/// A variable under either of the prefixes that opencode-chromium reads.
pub fn setting(name: &str) -> Option<String> {
    ["AGENT_BROWSER_", "OPENCODE_BROWSER_"].iter().find_map(|prefix| variable(&format!("{prefix}{name}")))
}

pub fn parse_time(text: &str) -> Result<Duration, String> {
    let text = text.trim().to_lowercase();
    let in_seconds = text.parse().ok().and_then(|seconds| Duration::try_from_secs_f64(seconds).ok());
    let time = in_seconds.or_else(|| humantime::parse_duration(&text).ok());
    time.filter(|time| (Duration::from_millis(100)..=Duration::from_secs(7 * 24 * 3600)).contains(time))
        .ok_or_else(|| "give a time from 100ms to 7d, such as 90s or 10m".to_owned())
}

/// A file's text, which an editor may have given a byte-order mark.
pub fn parse_json<T: serde::de::DeserializeOwned>(text: &str) -> serde_json::Result<T> {
    serde_json::from_str(text.trim_start_matches('\u{feff}'))
}
