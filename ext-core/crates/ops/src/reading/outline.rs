//! outline: headings, text and controls, with refs.

use engine::locate::element;
use page::Gap;
use page::view::budget::{self, Line};
use page::view::data::Data;

use crate::prelude::*;
use crate::shown::about::{self, About};

#[derive(Default, Serialize, Deserialize, JsonSchema)]
pub struct Outline {
    /// Limits the view to one element. As a step's target in browser_run.
    pub target: Option<Locator>,
}

impl Op for Outline {
    const SPEC: &'static Spec = &Spec::read("outline", "An overview with refs.").mode();
    type Output = Outlined;

    async fn run(&self, call: &Call) -> Result<Outlined> {
        let tab = call.page(Depth::Thorough).await?;
        let lines = match element::scope(call, self.target.as_ref(), Depth::Quick).await {
            Err(_) if tab.url() == "about:blank" && self.target.is_none() => Vec::new(),
            scope => call.outline(&tab, scope?),
        };
        let mut gaps = Vec::new();
        if self.target.is_none() {
            tab.model_mut().page.take_diff();
            // A window's own line says which part it holds.
            gaps.extend(tab.model().gaps().into_iter().filter(|gap| !matches!(gap, Gap::Window(_))));
        }
        Ok(Outlined { page: About::of(&tab), partial: about::partial(&tab, &gaps), lines })
    }
}

#[skip_serializing_none]
#[derive(Serialize)]
pub struct Outlined {
    #[serde(flatten)]
    page: About,
    partial: Option<Vec<String>>,
    #[serde(skip)]
    lines: Vec<Line>,
}

impl Output for Outlined {
    fn into_data(self) -> Data {
        Data::of(&self, &[]).with("outline", budget::Content::Lines(self.lines))
    }
}
