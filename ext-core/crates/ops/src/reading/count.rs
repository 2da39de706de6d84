//! Counts the matches of a CSS selector. Hidden ones count only when there are no others.

use tab::read::selection;

use crate::prelude::*;
use crate::shown::about;

#[derive(Default, Serialize, Deserialize, JsonSchema)]
pub struct Count {
    pub selector: String,
}

impl Op for Count {
    const SPEC: &'static Spec = &Spec::read("count", "Count the matches of a CSS selector.");
    type Output = Counted;

    async fn run(&self, call: &Call) -> Result<Counted> {
        let tab = call.page(Depth::Quick).await?;
        let found = selection::select(&tab, &self.selector).await?;
        let (read, gaps) =
            (if found.shown.is_empty() { found.hidden } else { found.shown }, tab.model().gaps());
        Ok(Counted { count: read.len() + found.unread, partial: about::partial(&tab, &gaps) })
    }
}

#[skip_serializing_none]
#[derive(Serialize)]
pub struct Counted {
    count: usize,
    partial: Option<Vec<String>>,
}

impl Output for Counted {}
