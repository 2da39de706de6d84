//! Puts one question to the worker for some models, and starts it if there is none.

use std::fs;
use std::path::Path;
use std::time::Duration;

use anyhow::Context;
use wire::ranking::{Ranked, Ranking};

use super::ranker::Models;
use super::worker::EXTENSION;
use crate::bridge::{framing, socket};
use crate::home::{self, Home};
use crate::util;

const POLL: Duration = Duration::from_millis(10);
/// A new worker gives way to one that is just ending, so it may take several starts.
const POLLS_PER_START: u32 = 100;
const STARTS: u32 = 5;

pub async fn ask(home: &Home, models: &Models, ranking: &Ranking) -> anyhow::Result<Ranked> {
    let address = socket::address(home, &util::hashed_name(identity(models)), EXTENSION)?;
    let mut stream = connect(&address, models).await?;
    framing::write(&mut stream, ranking).await?;
    let answer = framing::read(&mut stream).await.context("The model's process ended without an answer")?;
    Ok(serde_json::from_slice(&answer)?)
}

/// A model that is replaced or repaired gets a new worker, as does a new version of this program.
fn identity(models: &Models) -> String {
    let folders = std::iter::once(&models.embedder).chain(&models.reranker);
    let changed = folders
        .flat_map(|folder| home::entries(folder))
        .map(|file| fs::metadata(&file).and_then(|facts| Ok((file, facts.len(), facts.modified()?))).ok());
    format!("{} {models:?} {:?}", crate::util::VERSION, changed.collect::<std::collections::BTreeSet<_>>())
}

async fn connect(address: &Path, models: &Models) -> anyhow::Result<socket::ClientStream> {
    for poll in 0..POLLS_PER_START * STARTS {
        // A failed connection clears the address away, and must not do so to one that has just appeared.
        if address.exists()
            && let Ok(stream) = socket::connect(address).await
        {
            return Ok(stream);
        }
        if poll % POLLS_PER_START == 0 {
            crate::relaunch::detached(["models", "serve"])?
                .arg(address)
                .arg(serde_json::to_string(models)?)
                .spawn()?;
        }
        tokio::time::sleep(POLL).await;
    }
    anyhow::bail!("The model's process did not start.")
}
