//! `tabwright secret`. Nothing here prints a value, or takes one as an argument.

use std::io::IsTerminal;

use anyhow::{Context, ensure};

use super::input::read_text;
use super::output::{print, report};
use crate::home::Home;
use crate::secrets::book::{Book, Entry, origin_named};
use crate::secrets::{self, codes, key_store};

const MAX_VALUE_CHARS: usize = 1000;

#[derive(clap::Args)]
#[group(id = "secret")]
pub struct Options {
    #[command(subcommand)]
    action: Action,
}

#[derive(clap::Subcommand)]
enum Action {
    /// Store a secret, or replace one. Its value is read from a hidden prompt, or from stdin
    Add(Adding),
    /// List the names and their sites
    List {
        #[arg(long)]
        json: bool,
    },
    /// Remove a secret
    #[command(alias = "remove")]
    Rm { name: String },
}

#[derive(clap::Args)]
struct Adding {
    name: String,
    /// An origin that may have it, such as https://example.com; may be repeated
    #[arg(long, value_name = "ORIGIN", required = true)]
    site: Vec<String>,
    /// The value is a base32 key or an otpauth:// URI, and one-time codes are filled
    #[arg(long)]
    totp: bool,
    /// Store a command that prints the value, such as "op read op://Work/Mail/password"
    #[arg(long)]
    command: Option<String>,
    /// The user name, for a site that asks by basic auth
    #[arg(long, conflicts_with = "totp")]
    user: Option<String>,
    /// Keep the value in an owner-only file, although there is a key store
    #[arg(long, conflicts_with = "command")]
    file: bool,
}

pub async fn run(home: &Home, options: Options) -> anyhow::Result<()> {
    match options.action {
        Action::Add(adding) => add(home, adding).await,
        Action::List { json } => {
            let all = secrets::list(home)?;
            let line = |it: &wire::secrets::SecretInfo| {
                format!(
                    "{}{}  {}",
                    it.name,
                    if it.is_code { " (one-time code)" } else { "" },
                    it.sites.join(" ")
                )
            };
            report(
                json,
                &all,
                all.iter().map(line).chain(all.is_empty().then(|| "No secret is stored.".to_owned())),
            );
            Ok(())
        }
        Action::Rm { name } => {
            let (_lock, mut book) = (Book::lock(home)?, Book::own(home)?);
            let entry = book
                .secrets
                .remove(&name)
                .with_context(|| format!("There is no secret {name}. See `tabwright secret list`."))?;
            if entry.is_in_key_store() {
                key_store::remove(home, &name).await?;
            }
            book.save(home).map(|()| print(&format!("Removed {name}.")))
        }
    }
}

async fn add(home: &Home, Adding { name, site, totp, command, user, file }: Adding) -> anyhow::Result<()> {
    let is_name =
        (1..=64).contains(&name.len()) && name.chars().all(|it| it.is_alphanumeric() || "-_.@".contains(it));
    ensure!(is_name, "A name has up to 64 letters, digits, and any of - _ . @");
    let sites = site.iter().flat_map(|it| it.split(',')).map(origin_named).collect::<anyhow::Result<_>>()?;
    let value = command.is_none().then(|| read_value(&name, totp)).transpose()?;
    let (_lock, mut book) = (Book::lock(home)?, Book::own(home)?);
    let mut entry = Entry { sites, totp, user, command, value: None };
    let place = match value {
        None => "Its command runs at each use".to_owned(),
        Some(value)
            if !file
                && key_store::write(home, &name, value.clone())
                    .await
                    .context("Nothing was stored; --file needs no key store")? =>
        {
            "It is in the system's key store".to_owned()
        }
        value => {
            entry.value = value;
            let cause = if file { "It" } else { "This system has no key store, so it" };
            format!("{cause} is in the file {}, which only you can read", Book::path(home).display())
        }
    };
    let (sites, leaves_key_store) = (entry.sites.join(" and "), !entry.is_in_key_store());
    let earlier = book.secrets.insert(name.clone(), entry);
    book.save(home)?;
    print(&format!("{} {name} for {sites}. {place}.", if earlier.is_some() { "Replaced" } else { "Stored" }));
    match earlier.is_some_and(|it| it.is_in_key_store()) && leaves_key_store {
        true => key_store::remove(home, &name).await.context("Its old value is still in the key store"),
        false => Ok(()),
    }
}

fn read_value(name: &str, is_key: bool) -> anyhow::Result<String> {
    let text = match std::io::stdin().is_terminal() {
        true => rpassword::prompt_password(format!(
            "The {} of {name} (not shown): ",
            if is_key { "key" } else { "value" }
        ))?,
        false => read_text(std::io::stdin())?,
    };
    // Spaces may be part of a password.
    let value = text.trim_end_matches(['\r', '\n']);
    ensure!(!value.is_empty(), "The value is empty, so nothing was stored.");
    ensure!(
        !value.contains(['\r', '\n']) && value.chars().count() <= MAX_VALUE_CHARS,
        "A value is one line of up to {MAX_VALUE_CHARS} characters."
    );
    if is_key {
        codes::generator(value).context("Nothing was stored")?;
    }
    Ok(value.to_owned())
}
