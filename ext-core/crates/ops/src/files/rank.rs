//! A search whose hits are nodes, for a front end that names them by their paths.

use engine::SearchMethod;
use engine::locate::finding;
use page::search::{Found, Query};
use wire::choices::SearchStrategy;

use crate::prelude::*;

#[derive(Default, Serialize, Deserialize, JsonSchema)]
pub struct Rank {
    pub text: String,
    pub role: Option<String>,
    pub scope: Option<NodeId>,
    pub strategy: SearchStrategy,
    pub limit: usize,
}

impl Op for Rank {
    const SPEC: &'static Spec = &Spec::read("rank", "Rank elements by words and meaning.");
    type Output = Ranks;

    fn timeout_ms(&self) -> f64 {
        finding::timeout_ms(Some(self.strategy))
    }

    async fn run(&self, call: &Call) -> Result<Ranks> {
        let query =
            Query { text: &self.text, role: self.role.as_deref(), scope: self.scope, ..Query::default() };
        let (found, method) =
            finding::find(call, &*call.page(Depth::Thorough).await?, &query, self.strategy, self.limit)
                .await?;
        Ok(Ranks { found, method })
    }
}

#[derive(Serialize)]
pub struct Ranks {
    #[serde(skip)]
    pub found: Found,
    pub method: SearchMethod,
}

impl Output for Ranks {}
