//! The person's stored secrets. A value leaves this module only for a site that it is bound to.

pub mod book;
pub mod codes;
pub mod key_store;

use std::process::Stdio;
use std::time::Duration;

use anyhow::{Context, ensure};
use wire::secrets::SecretInfo;
use wire::{Code, Result};

use self::book::{Book, Entry};
use crate::home::Home;

/// A password manager may wait for the person's finger.
const COMMAND_LIMIT: Duration = Duration::from_secs(45);

pub fn list(home: &Home) -> anyhow::Result<Vec<SecretInfo>> {
    Ok(Book::with_mounted(home)?.secrets.iter().map(|(name, entry)| entry.info(name)).collect())
}

pub async fn reveal(home: &Home, name: &str, origin: &str) -> Result<String> {
    let unreadable = |cause: anyhow::Error| {
        Code::SecretUnavailable
            .error(format!("The secret {name:?} cannot be used: {cause:#}. Tell the person."))
    };
    let book = Book::with_mounted(home).map_err(unreadable)?;
    let entry =
        book.secrets.get(name).ok_or_else(|| unreadable(anyhow::anyhow!("there is none of that name")))?;
    if !entry.info(name).is_for(origin) {
        return Err(Code::SecretRefused.error(format!("The secret {name:?} is not for {origin}.")));
    }
    let value = stored_value(home, name, entry).await.map_err(unreadable)?;
    if entry.totp { codes::fresh(name, &value).await.map_err(unreadable) } else { Ok(value) }
}

async fn stored_value(home: &Home, name: &str, entry: &Entry) -> anyhow::Result<String> {
    match (&entry.value, &entry.command) {
        (Some(value), _) => Ok(value.clone()),
        (_, Some(command)) => output_of(command).await,
        _ => key_store::read(home, name).await,
    }
}

/// Its first line, as `pass` prints notes after that. What else it prints may hold the value, and is dropped.
async fn output_of(command: &str) -> anyhow::Result<String> {
    let mut shell = tokio::process::Command::new(if cfg!(windows) { "cmd" } else { "sh" });
    #[cfg(windows)]
    shell.arg("/C").raw_arg(command);
    #[cfg(not(windows))]
    shell.args(["-c", command]);
    let running =
        shell.stdin(Stdio::null()).stdout(Stdio::piped()).stderr(Stdio::null()).kill_on_drop(true).spawn()?;
    let output = tokio::time::timeout(COMMAND_LIMIT, running.wait_with_output())
        .await
        .context("its command did not end")??;
    ensure!(
        output.status.success(),
        "its command ended with {}. The password manager may be locked",
        output.status
    );
    let text = String::from_utf8(output.stdout).ok().context("its command printed no text")?;
    text.lines().next().filter(|it| !it.is_empty()).map(str::to_owned).context("its command printed nothing")
}
