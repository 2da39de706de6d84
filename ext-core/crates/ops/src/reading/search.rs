//! search: elements by words or meaning.

use engine::locate::finding;
use engine::read::documents;
use wire::choices::{Detail, SearchStrategy};
use wire::files::{DocumentHit, DocumentQuery, DocumentText};
use wire::locator::given;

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
    pub uri: Option<String>,
    #[serde(flatten)]
    #[schemars(skip)]
    pub narrowing: Narrowing,
}

impl Op for Search {
    const SPEC: &'static Spec = &Spec::read("search", "Elements that match by words or meaning.").mode();
    type Output = Searched;

    fn timeout_ms(&self) -> f64 {
        finding::timeout_ms(Some(self.search_strategy)).max(documents::READING_MS)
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
        let query =
            DocumentQuery { search: Some((clip(text, 500).into(), limit)), ..DocumentQuery::default() };
        let mut found = Searched { query: clip(text, 120).into(), ..Searched::default() };
        if let Some(uri) = given(&self.uri) {
            return Ok(found.of_document(documents::read_download(call, uri, query).await?));
        }
        let tab = documents::page(call).await?;
        for pdf in documents::pdfs_in(&tab, None).iter().filter(|it| it.is_top || target.is_none()) {
            match documents::read_pdf(call, &tab, pdf, query.clone()).await {
                document if pdf.is_top => return Ok(found.of_document(document?)),
                Ok(document) => found.in_pdf.extend(document.hits),
                Err(error) => call.note(error.message),
            }
        }
        let asked =
            Asked { text, target: target.as_ref(), limit, detail, strategy, narrowing: &self.narrowing };
        let (hits, _) = hits::search(call, asked).await?;
        Ok(Searched { page: Some(About::of(&tab)), hits: Some(hits), ..found })
    }
}

#[skip_serializing_none]
#[derive(Default, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Searched {
    #[serde(flatten)]
    page: Option<About>,
    query: String,
    document: Option<String>,
    #[serde(rename = "partial", skip_serializing_if = "Vec::is_empty")]
    gaps: Vec<String>,
    #[serde(rename = "results")]
    passages: Option<Vec<DocumentHit>>,
    #[serde(flatten)]
    hits: Option<Hits>,
    /// Of the PDFs that the page holds.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    in_pdf: Vec<DocumentHit>,
}

impl Searched {
    fn of_document(self, DocumentText { about, hits, gaps, .. }: DocumentText) -> Self {
        Self { document: Some(about), passages: Some(hits), gaps, ..self }
    }
}

impl Output for Searched {
    const PAGED: &'static [&'static str] = &["results", "inPdf"];
}
