//! The popup and the side panel have no server behind them. For the search models, the flows and the secrets' names, each starts this
//! program for one question. See extension/src/ui/errand.ts.

use serde::Deserialize;
use serde_json::{Value, json};
use wire::ranking::Ranking;

use crate::flows::library::Library;
use crate::home::Home;
use crate::semantic;

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub enum Errand {
    ListModels {},
    ListSecrets {},
    ListFlows {},
    ReadFlow(String),
    FetchModel(String),
    Rank(Ranking),
}

impl Errand {
    pub async fn run(self, home: &Home) -> Value {
        let list = || Ok(json!(semantic::list(home)?));
        let outcome: anyhow::Result<Value> = match self {
            Self::ListModels {} => list(),
            Self::ListSecrets {} => crate::secrets::list(home).map(|it| json!(it)),
            Self::ListFlows {} => Ok(json!(Library::of(home).list())),
            Self::ReadFlow(name) => Library::of(home).read(&name).map(|it| json!(it)).map_err(Into::into),
            Self::FetchModel(slot) => semantic::fetch(home, &slot).and_then(|()| list()),
            Self::Rank(ranking) => Ok(json!(semantic::rank(home, ranking).await)),
        };
        outcome
            .map_or_else(|error| json!({"error": format!("{error:#}")}), |answer| json!({ "answer": answer }))
    }
}
