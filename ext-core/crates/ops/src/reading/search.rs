//! search: elements by words or meaning.

use engine::locate::finding;
use wire::choices::{Detail, SearchStrategy};

use crate::prelude::*;
use crate::shown::about::About;
use crate::shown::hits::{self, Asked, Hits};
use crate::shown::narrowing::Narrowing;

const DEFAULT_LIMIT: usize = 12;

#[derive(Default, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Search {
    pub target: Option<Locator>,
    /// search: what to look for, such as "email field".
    pub query: Option<String>,
    /// lean by default; compact adds selectors and scores, full adds boxes.
    #[serde(default)]
    pub detail: Detail,
    #[schemars(range(min = 1, max = 200))]
    pub limit: Option<usize>,
    /// By default words and meaning. lexical: words only. deep: slow, for a hard query.
    #[serde(default)]
    pub search_strategy: SearchStrategy,
    #[serde(flatten)]
    #[schemars(skip)]
    pub narrowing: Narrowing,
}

impl Op for Search {
    const SPEC: &'static Spec = &Spec::read("search", "Elements that match by words or meaning.").mode();
    type Output = Searched;

    fn timeout_ms(&self) -> f64 {
        finding::timeout_ms(Some(self.search_strategy))
    }

    async fn run(&self, call: &Call) -> Result<Searched> {
        let target = self.narrowing.target(call, self.target.as_ref()).await?;
        let text = self
            .query
            .as_deref()
            .or(target.as_ref().and_then(|it| it.query.as_deref().or(it.name.as_deref())));
        let text = text
            .ok_or_else(|| Code::InvalidRequest.error("search needs query. For an overview, use outline."))?;
        let (limit, detail, strategy) =
            (self.limit.unwrap_or(DEFAULT_LIMIT), self.detail, self.search_strategy);
        let asked =
            Asked { text, target: target.as_ref(), limit, detail, strategy, narrowing: &self.narrowing };
        let (hits, _) = hits::search(call, asked).await?;
        Ok(Searched { page: About::of(&*call.chosen_tab()?), query: clip(text, 120).into(), hits })
    }
}

#[derive(Serialize)]
pub struct Searched {
    #[serde(flatten)]
    page: About,
    query: String,
    #[serde(flatten)]
    hits: Hits,
}

impl Output for Searched {
    const PAGED: &'static [&'static str] = &["results"];
}
