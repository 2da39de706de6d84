//! Stands in for `semantic` in a build without that feature.

use wire::ranking::{Ranked, Ranking};

use crate::home::Home;

const REASON: &str = "This build of tabwright has no search models.";

pub fn list(_: &Home) -> anyhow::Result<[(); 0]> {
    Ok([])
}

pub fn fetch(_: &Home, _: &str) -> anyhow::Result<()> {
    anyhow::bail!(REASON)
}

pub async fn rank(_: &Home, _: Ranking) -> Ranked {
    Ranked::unavailable(REASON)
}
