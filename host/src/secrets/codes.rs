//! One-time codes, by RFC 6238.

use std::collections::BTreeMap;
use std::sync::Mutex;
use std::time::{Duration, SystemTime, UNIX_EPOCH};

use anyhow::{Context, ensure};
use totp_rs::{Builder, Secret, Totp};

use crate::util;

/// For the typing, and the step that sends the form.
const LEAST_LIFE_SECONDS: u64 = 5;
const MAX_PERIOD_SECONDS: u64 = 120;

/// From a base32 key as sites print it, or an `otpauth://` URI. No error quotes it.
pub fn generator(key: &str) -> anyhow::Result<Totp> {
    let key = key.trim();
    let totp = match key.get(..8).is_some_and(|it| it.eq_ignore_ascii_case("otpauth:")) {
        true => Totp::from_url_unchecked(key).ok().context("the URI is not one for time-based codes")?,
        false => {
            let letters = key.replace([' ', '-', '='], "").to_uppercase();
            let secret = Secret::try_from_base32(letters)
                .ok()
                .context("the key is neither base32 nor an otpauth:// URI")?;
            Builder::new().with_secret(secret).build_noncompliant()
        }
    };
    ensure!(totp.secret().as_bytes().len() >= 10, "the key is too short. Give the key, and not a code");
    ensure!(
        (6..=8).contains(&totp.digits()) && (1..=MAX_PERIOD_SECONDS).contains(&totp.step()),
        "the key's digits or period are unusual"
    );
    Ok(totp)
}

/// Waits for the next code if this one is about to end, or has been given before: sites take each only once.
pub async fn fresh(name: &str, key: &str) -> anyhow::Result<String> {
    static SPENT: Mutex<BTreeMap<String, u64>> = Mutex::new(BTreeMap::new());
    // A password manager's command may print the code itself.
    if (6..=8).contains(&key.len()) && key.bytes().all(|it| it.is_ascii_digit()) {
        return Ok(key.to_owned());
    }
    let totp = generator(key)?;
    loop {
        let now = SystemTime::now().duration_since(UNIX_EPOCH)?;
        let (period, end) = (now.as_secs() / totp.step(), totp.next_step(now.as_secs()));
        let lasts = end - now.as_secs() > LEAST_LIFE_SECONDS.min(totp.step() / 2);
        if lasts && util::lock(&SPENT).insert(name.to_owned(), period) != Some(period) {
            return Ok(totp.generate(now.as_secs()).to_string());
        }
        tokio::time::sleep(Duration::from_secs(end).saturating_sub(now)).await;
    }
}
