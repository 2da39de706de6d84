//! The system's key store: the Keychain, the Credential Manager, or a Secret Service.

use anyhow::anyhow;
use keyring::{Entry, Error};

use crate::home::Home;
use crate::util;

async fn with_entry<T: Send + 'static>(
    home: &Home,
    name: &str,
    work: impl FnOnce(Entry) -> keyring::Result<T> + Send + 'static,
) -> keyring::Result<T> {
    // Each of tabwright's folders has secrets of its own.
    let account = format!("{name}@{:.8}", util::hashed_name(home.path().as_os_str().as_encoded_bytes()));
    let working = tokio::task::spawn_blocking(move || Entry::new("tabwright", &account).and_then(work));
    working.await.unwrap_or(Err(Error::NoDefaultStore))
}

fn failed(cause: Error) -> anyhow::Error {
    anyhow!("the key store failed ({cause}). It may be locked, or out of this process's reach")
}

/// `false` if this system has none.
pub async fn write(home: &Home, name: &str, value: String) -> anyhow::Result<bool> {
    match with_entry(home, name, move |entry| entry.set_password(&value)).await {
        Err(Error::NoDefaultStore) => Ok(false),
        outcome => outcome.map(|()| true).map_err(failed),
    }
}

pub async fn read(home: &Home, name: &str) -> anyhow::Result<String> {
    with_entry(home, name, |entry| entry.get_password()).await.map_err(failed)
}

pub async fn remove(home: &Home, name: &str) -> anyhow::Result<()> {
    match with_entry(home, name, |entry| entry.delete_credential()).await {
        Err(Error::NoEntry) => Ok(()),
        outcome => outcome.map_err(failed),
    }
}
