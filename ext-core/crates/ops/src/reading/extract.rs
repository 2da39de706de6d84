//! extract: a page or a document as Markdown, or an editor's exact text.

use engine::call::host;
use engine::locate::choice::Want;
use engine::locate::{choice, element};
use engine::read::{documents, editors};
use futures::future::try_join_all;
use page::Node;
use page::view::{markdown, section};
use rustc_hash::FxHashMap;
use tab::read::gaps;
use wire::Content;
use wire::files::{DocumentQuery, DocumentText};
use wire::locator::given;

use crate::prelude::*;
use crate::shown::saving::Saving;
use crate::shown::{about, lines};

/// Each match of a selector costs a question to the page.
const MAX_EDITORS: usize = 200;

#[derive(Default, Serialize, Deserialize, JsonSchema)]
pub struct Extract {
    pub target: Option<Locator>,
    /// extract: only these, such as 180-200.
    pub lines: Option<String>,
    /// extract: only the article.
    #[serde(default)]
    pub main: bool,
    /// Of a download, or an artifact.
    pub uri: Option<String>,
    /// Of a PDF or workbook, such as 2-3.
    pub pages: Option<String>,
    #[serde(flatten)]
    pub saving: Saving,
}

impl Op for Extract {
    const SPEC: &'static Spec =
        &Spec::read("extract", "A page or a document as Markdown, or an editor's exact text.").mode();
    type Output = Extracted;

    fn check(&self) -> Result<()> {
        let choices = [
            self.target.is_some(),
            self.main,
            given(&self.uri).is_some(),
            self.saving.extension().is_some_and(|it| it == "pdf"),
        ];
        require(
            choices.into_iter().filter(|it| *it).count() <= 1,
            "Give only one of target, main, uri and a saveAs that ends in .pdf.",
        )?;
        self.saving.check(&["md", "txt", "pdf"])
    }

    fn tier(&self) -> Tier {
        self.saving.tier()
    }

    fn timeout_ms(&self) -> f64 {
        documents::READING_MS
    }

    async fn run(&self, call: &Call) -> Result<Extracted> {
        if let Some(path) = self.saving.as_pdf(call).await? {
            return Ok(Extracted { path: Some(path), ..Extracted::default() });
        }
        let range = given(&self.lines).map(lines::parse_lines).transpose()?;
        let query =
            DocumentQuery { pages: given(&self.pages).map(str::to_owned), ..DocumentQuery::default() };
        let mut read = Extracted::default();
        match given(&self.uri) {
            Some(uri) => read.add(documents::read_download(call, uri, query).await?),
            None => self.read_tab(call, &query, &mut read).await?,
        }
        if let Some((text, range)) = read.text.as_mut().zip(range) {
            (*text, read.lines) = lines::excerpt(text, &range).map(|(part, which)| (part, Some(which)))?;
        }
        if let Some(file) = self.saving.file() {
            let text = policy::scrub::addresses(&read.text.take().unwrap_or_default()) + "\n";
            read.path = Some(host::save(call, file, Content::Text(text)).await?);
        }
        Ok(read)
    }
}

impl Extract {
    async fn read_tab(&self, call: &Call, query: &DocumentQuery, read: &mut Extracted) -> Result<()> {
        let tab = documents::page(call).await?;
        let mut pdfs = documents::pdfs_in(&tab, None);
        let mut is_pdf_alone = query.pages.is_some() || pdfs.iter().any(|it| it.is_top);
        if let Some(target) = self.target.as_ref().filter(|_| pdfs.iter().any(|it| !it.is_top)) {
            let scope = element::locate(call, target, Want { may_be_hidden: true, ..Want::READ }).await?.node;
            pdfs = documents::pdfs_in(&tab, Some(scope));
            is_pdf_alone |= !pdfs.is_empty()
                && tab.read(|tree| tree.get(scope).is_none_or(|it| tree.text(it, 1).is_empty()));
        }
        require(
            query.pages.is_none() || !pdfs.is_empty(),
            "pages is for a PDF or a download, and there is none here.",
        )?;
        if !is_pdf_alone {
            let article = if self.main { documents::main_text(&tab).await? } else { None };
            if self.main && article.is_none() {
                call.note("No article was found, so this is the whole page.");
            }
            pdfs.retain(|_| article.is_none());
            match article {
                Some(text) => (read.title, read.text) = (Some(clip(&tab.title(), 200).into()), Some(text)),
                None => self.read_page(call, read).await?,
            }
            // A new tab's PDF may have come during the read.
            let late = documents::pdfs_in(&*documents::page(call).await?, None);
            if late.iter().any(|it| it.is_top) {
                (pdfs, is_pdf_alone, *read) = (late, true, Extracted::default());
            }
        }
        for pdf in &pdfs {
            match documents::read_pdf(call, &tab, pdf, query.clone()).await {
                Err(error) if !is_pdf_alone => read.partial.get_or_insert_default().push(error.message),
                document => read.add(document?),
            }
        }
        Ok(())
    }

    async fn read_page(&self, call: &Call, read: &mut Extracted) -> Result<()> {
        let scope = element::scope(call, self.target.as_ref(), Depth::Quick).await?;
        let tab = call.chosen_tab()?;
        // A selector with no index stands for all that it matches.
        let all = self
            .target
            .as_ref()
            .filter(|it| it.index.is_none())
            .and_then(|it| Some((it.selector.as_deref()?, it.role.as_deref())));
        let mut scopes = vec![scope];
        if let Some((selector, role)) = all {
            scopes = choice::by_selector(&tab, selector, role, false).await?;
        }
        let exact = match self.target.is_some() && scopes.len() <= MAX_EDITORS {
            true => try_join_all(scopes.iter().map(|id| editors::text_of(&tab, *id))).await?,
            false => Vec::new(),
        };
        let exact: FxHashMap<_, _> =
            scopes.iter().zip(exact).filter_map(|(id, text)| Some((*id, text?))).collect();
        let text = tab.read(|tree| {
            let chosen: rustc_hash::FxHashSet<_> = scopes.iter().collect();
            let is_outermost = |node: &&Node| !tree.ancestors(node).any(|outer| chosen.contains(&outer.id));
            let nodes: Vec<&Node> =
                scopes.iter().filter_map(|id| tree.get(*id)).filter(is_outermost).collect();
            let text_of =
                |node: &&Node| exact.get(&node.id).cloned().unwrap_or_else(|| markdown(tree, &[node]));
            match (nodes.as_slice(), exact.get(&scope)) {
                ([] | [_], Some(text)) => text.clone(),
                ([only], _) if all.is_none() => markdown(tree, &section(tree, only)),
                _ => nodes.iter().map(text_of).collect::<Vec<_>>().join("\n"),
            }
        });
        (read.partial, read.text) = (about::partial(&tab, &gaps::gaps_in(&tab, &scopes)), Some(text));
        Ok(())
    }
}

#[skip_serializing_none]
#[derive(Default, Serialize)]
pub struct Extracted {
    title: Option<String>,
    /// Such as `PDF, 3 pages`.
    pub document: Option<String>,
    path: Option<String>,
    lines: Option<String>,
    pub partial: Option<Vec<String>>,
    pub text: Option<String>,
}

impl Extracted {
    fn add(&mut self, DocumentText { about, text, gaps, .. }: DocumentText) {
        self.text = Some(match self.text.take().filter(|before| !before.is_empty()) {
            Some(before) => format!("{before}\n\n[{about}]\n\n{text}"),
            None => text,
        });
        self.document = Some(about);
        gaps.into_iter().for_each(|gap| self.partial.get_or_insert_default().push(gap));
    }
}

impl Output for Extracted {
    const PAGED: &'static [&'static str] = &["text"];
}
