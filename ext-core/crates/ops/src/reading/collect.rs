//! collect: every row of a list, to a file or an artifact.

use engine::collect::{self, Harvest, Order};
use wire::locator::given;
use wire::text::json;

use crate::prelude::*;
use crate::shown::saving::Saving;

const COLUMNS_CHARS: usize = 350;
const HEAD_CHARS: usize = 700;
const CELL_CHARS: usize = 60;

#[derive(Default, Serialize, Deserialize, JsonSchema)]
pub struct Collect {
    pub target: Option<Locator>,
    pub next: Option<Locator>,
    /// Such as ["SKU","Qty as stock"].
    #[serde(default)]
    pub columns: Vec<String>,
    pub limit: Option<usize>,
    #[serde(flatten)]
    pub saving: Saving,
    pub resume: Option<String>,
}

impl Op for Collect {
    const SPEC: &'static Spec = &Spec::write("collect", Effect::MayNavigate, "Get every row of a list, through all its pages.")
        .step("all rows of the main list or target, through all pages, to saveAs .csv/.json/.xlsx; optional next, columns, limit")
        .terse();
    type Output = Collected;

    fn check(&self) -> Result<()> {
        self.saving.check(&["csv", "tsv", "json", "jsonl", "xlsx"])
    }

    fn timeout_ms(&self) -> f64 {
        collect::TIMEOUT_MS
    }

    async fn run(&self, call: &Call) -> Result<Collected> {
        let order = Order {
            target: self.target.as_ref(),
            next: self.next.as_ref(),
            columns: &self.columns,
            limit: self.limit.filter(|it| *it > 0),
            file: self.saving.file(),
            resume: given(&self.resume),
        };
        let Harvest { rows, reason, resume, mut columns, head, saved, mut lists } =
            collect::collect(call, order).await?;
        let shown = fitting(&columns, COLUMNS_CHARS);
        let more_columns = Some(columns.drain(shown..).count()).filter(|it| *it > 0);
        let clipped = |row: Vec<String>| {
            Vec::from_iter(row.iter().take(shown).map(|it| clip(it, CELL_CHARS).into_owned()))
        };
        let mut head = Vec::from_iter(head.into_iter().map(clipped));
        let taken = json(&(&columns, &lists, &reason, &saved)).len();
        head.truncate(fitting(&head, HEAD_CHARS.min(1000_usize.saturating_sub(taken))));
        Ok(Collected {
            rows,
            complete: reason.is_none(),
            reason: reason
                .map(|it| if resume.is_some() { format!("{it} To go on, collect with resume.") } else { it }),
            resume,
            columns,
            more_columns,
            head,
            path: saved.path,
            artifact: saved.artifact,
            list: (!lists.is_empty()).then(|| lists.remove(0)),
            others: lists,
        })
    }
}

/// How many of the first items fit.
fn fitting(items: &[impl Serialize], mut room: usize) -> usize {
    items
        .iter()
        .take_while(|item| room.checked_sub(json(item).len() + 1).map(|left| room = left).is_some())
        .count()
}

#[skip_serializing_none]
#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Collected {
    pub rows: usize,
    pub complete: bool,
    pub reason: Option<String>,
    pub resume: Option<String>,
    pub columns: Vec<String>,
    more_columns: Option<usize>,
    pub head: Vec<Vec<String>>,
    pub path: String,
    artifact: Option<String>,
    pub list: Option<String>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub others: Vec<String>,
}

impl Output for Collected {}
