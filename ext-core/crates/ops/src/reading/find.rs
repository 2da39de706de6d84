//! find: a search whose hits later steps can act on.

use engine::call::attempt;
use engine::locate::choice::{self, Want};
use engine::locate::{element, finding};
use engine::miss::Obstacle;

use crate::prelude::*;
use crate::shown::hits::{self, Asked, Hits};

const FOUND_LIMIT: usize = 5;

#[derive(Default, Serialize, Deserialize, JsonSchema)]
pub struct Find {
    pub target: Option<Locator>,
    pub value: Option<String>,
}

impl Op for Find {
    const SPEC: &'static Spec =
        &Spec::read("find", "Search, for later steps to act on the hits.").step("value: words to search for");
    type Output = Finds;

    fn check(&self) -> Result<()> {
        let query = self.target.as_ref().and_then(|it| it.query.as_ref()).filter(|it| !it.is_empty());
        let differ =
            query.zip(self.value.as_ref()).is_some_and(|(query, value)| !value.is_empty() && query != value);
        require(!differ, "find takes its words in value or in target.query, not in both.")?;
        require(self.value.is_some() || self.target.is_some(), "find needs value or target.query.")
    }

    async fn run(&self, call: &Call) -> Result<Finds> {
        let given = self.target.clone().unwrap_or_default();
        let Some(text) = given.query.as_deref().or(self.value.as_deref()).or(given.name.as_deref()) else {
            let located =
                attempt::retry(call, async || element::locate(call, &given, Want::READ).await).await?;
            return Ok(Finds::One { element: call.chosen_tab()?.words_for(located.node) });
        };
        let attempt = async || {
            let (detail, strategy, narrowing) = Default::default();
            let asked = Asked {
                text,
                target: self.target.as_ref(),
                limit: FOUND_LIMIT,
                detail,
                strategy,
                narrowing: &narrowing,
            };
            let (hits, found) = hits::search(call, asked).await?;
            if found.hits.is_empty() {
                finding::report_method(call, hits.method);
                return Err(
                    Obstacle::Absent.miss(format!("Nothing matches {}. Use other words.", quote(text, 80)))
                );
            }
            Ok((hits, found))
        };
        let ((hits, found), tab) = (attempt::retry(call, attempt).await?, call.chosen_tab()?);
        finding::keep_hits(call, &tab, &found.hits, choice::winner(&tab, found.pick, text).err());
        Ok(Finds::Several(hits))
    }
}

#[derive(Serialize)]
#[serde(untagged)]
pub enum Finds {
    One { element: String },
    Several(Hits),
}

impl Output for Finds {
    const PAGED: &'static [&'static str] = &["results"];
}
