//! Search by meaning: which models there are, fetching them, and the process that runs them.

pub mod catalog;
pub mod download;
mod inference;
mod link;
mod origin;
mod ranker;
pub mod store;
pub mod worker;

use serde::Serialize;
use wire::ranking::{Ranked, Ranking};

use self::catalog::{Slot, Source};
use self::store::{State, Store};
use crate::home::Home;
use crate::util;

/// What a command or the popup shows of one model.
#[derive(Serialize)]
pub struct Listed {
    /// None for a model that was downloaded but is not in use.
    pub slot: Option<Slot>,
    pub source: String,
    #[serde(flatten)]
    pub state: State,
}

pub fn list(home: &Home) -> anyhow::Result<Vec<Listed>> {
    let store = Store::new(home)?;
    let mut sources = Vec::new();
    for slot in Slot::ALL {
        sources.push((Some(slot), slot.source(home)?));
    }
    let spare =
        store.held().into_iter().map(Source::Hub).filter(|it| sources.iter().all(|(_, used)| used != it));
    let spare: Vec<_> = spare.map(|source| (None, source)).collect();
    let listed = |(slot, source)| Listed { slot, state: store.examine(&source), source: source.to_string() };
    Ok(sources.into_iter().chain(spare).map(listed).collect())
}

/// Starts the download that the person asked for in the popup.
pub fn fetch(home: &Home, slot: &str) -> anyhow::Result<()> {
    for slot in Slot::named(slot) {
        if let Source::Hub(id) = slot.source(home)? {
            download::in_background(&id, download::Retry::Now)?;
        }
    }
    Ok(())
}

/// Never waits for a download.
pub async fn rank(home: &Home, ranking: Ranking) -> Ranked {
    let ranked = async { link::ask(home, &ready_models(home, ranking.deep)?, &ranking).await };
    ranked.await.unwrap_or_else(|error| Ranked::unavailable(format_args!("{error:#}")))
}

fn ready_models(home: &Home, deep: bool) -> anyhow::Result<ranker::Models> {
    let store = Store::new(home)?;
    let mut replacements = Vec::new();
    let mut ready = |slot: Slot| {
        let source = slot.source(home)?;
        replacements.extend((source != slot.usual()).then(|| source.short_name()));
        match (store.state(&source), &source) {
            (State::Ready { .. }, _) => Ok(store.folder(&source)),
            (state, Source::Hub(id)) if slot == Slot::Snowflake => Err(fetch_default(id, &state)?),
            (state, _) => Err(anyhow::anyhow!(
                "The {slot} model is {state}. Run `tabwright models pull {}`.",
                slot.group()
            )),
        }
    };
    let (embedder, reranker) = match deep {
        true => (ready(Slot::DeepEmbedder)?, Some(ready(Slot::DeepReranker)?)),
        false => (ready(Slot::Snowflake)?, None),
    };
    Ok(ranker::Models {
        embedder,
        reranker,
        name: (!replacements.is_empty()).then(|| replacements.join(", ")),
    })
}

/// Starts the download if it may, and says why the model cannot be used yet.
fn fetch_default(id: &catalog::HubId, state: &State) -> anyhow::Result<anyhow::Error> {
    let is_off = util::setting("DISABLE_SEMANTIC_MODEL")
        .is_some_and(|value| !matches!(value.to_lowercase().as_str(), "0" | "false" | "no" | "off"));
    let reason = match state {
        State::Downloading { .. } => format!("The model is {state}."),
        _ if is_off => {
            "There is no model, and AGENT_BROWSER_DISABLE_SEMANTIC_MODEL bars its download.".to_owned()
        }
        State::Failed { is_recent: true, .. } => {
            format!("The model is {state}. `tabwright models pull` tries again.")
        }
        _ => {
            download::in_background(id, download::Retry::Later)?;
            "The model is downloading.".to_owned()
        }
    };
    Ok(anyhow::Error::msg(reason))
}
