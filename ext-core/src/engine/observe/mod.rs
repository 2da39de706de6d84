//! The ways to read a page.

pub mod editors;
mod elements;
mod raw;
pub mod search;

use futures::future::try_join_all;
use page::view::budget::Content;
use page::view::{markdown, section};
use page::{Gap, Node, NodeId};
use policy::Tier;
use rustc_hash::FxHashMap;
use wire::requests::{Mode, View};
use wire::step::{Step, Target};
use wire::text::clip;
use wire::{Code, Result, redact};

use super::diagnostics::{events, network};
use super::reply::Output;
use super::steps::screenshot::screenshot;
use super::tab::Look;
use super::target::Want;
use super::{Cx, Tab, finding};

/// Each match of a selector costs a question to the page.
const MAX_EDITORS: usize = 200;

impl Cx {
    pub async fn observe(&self, view: &View) -> Result<Output> {
        let timeout_ms = finding::timeout_ms(view.search_strategy);
        match view.mode {
            // It has a deadline of its own.
            Mode::Diagnostic => self.read(view).await,
            mode => self.guarded(mode.into(), Tier::Read, timeout_ms, self.read(view)).await,
        }
    }

    async fn read(&self, view: &View) -> Result<Output> {
        let View { target, full_page, format, quality, delivery, .. } = view.clone();
        match view.mode {
            Mode::Outline => self.outline(view).await,
            Mode::Search => search::observe(self, view).await,
            Mode::Extract => self.extract(view).await,
            Mode::Inspect => match target.and_then(|target| target.request_id).filter(|id| !id.is_empty()) {
                Some(id) => network::observe(self, view, &id).await,
                None => elements::inspect(self, view).await,
            },
            Mode::Events => events::observe(self, view).await,
            Mode::Diagnostic => self.diagnose(&view.diagnostic.clone().unwrap_or_default()).await,
            Mode::Visual => elements::visual(self, view).await,
            Mode::RawSnapshot => raw::snapshot(self, view).await,
            Mode::Screenshot => {
                screenshot(self, &Step { target, full_page, format, quality, delivery, ..Step::default() })
                    .await
            }
            Mode::Downloads => {
                let mut events = self.downloads().await?;
                events.drain(..events.len().saturating_sub(view.limit.unwrap_or(100)));
                Ok(Output::default().with_content("events", Content::Items(events)))
            }
            Mode::Artifact | Mode::Capabilities => {
                Err(Code::InvalidRequest.error("Use this mode with browser_observe, in a call of its own."))
            }
        }
    }

    /// The element that a view is limited to, or else the page. The model is fresh afterwards.
    async fn scope(&self, target: Option<&Target>, look: Look) -> Result<NodeId> {
        let tab = self.page(look).await?;
        match target.filter(|target| **target != Target::default()) {
            Some(target) => Ok(self
                .patiently(&Step::default(), async || self.locate(target, Want::READ).await)
                .await?
                .node),
            None => {
                let top = tab.top_document()?;
                let root =
                    tab.read(|tree, _| tree.root().map(|root| root.id).filter(|root| root.document == top));
                root.ok_or_else(|| Code::Timeout.error("The page has not loaded yet. Look again."))
            }
        }
    }

    async fn outline(&self, view: &View) -> Result<Output> {
        let tab = self.page(Look::Thorough).await?;
        let lines = match self.scope(view.target.as_ref(), Look::Quick).await {
            Err(_) if tab.url() == "about:blank" && view.target.is_none() => Vec::new(),
            scope => tab.model().outline(scope?),
        };
        if view.target.is_none() {
            tab.model().page.take_diff();
        }
        // A window's own line says which part it holds.
        let mut gaps = if view.target.is_none() { tab.model().gaps() } else { Vec::new() };
        gaps.retain(|gap| !matches!(gap, Gap::Window(_)));
        Ok(tab.with_gaps(about(&tab), &gaps).with_content("outline", Content::Lines(lines)))
    }

    async fn extract(&self, view: &View) -> Result<Output> {
        if view.target.is_none() && view.query.is_some() {
            return search::observe(self, view).await;
        }
        let scope = self.scope(view.target.as_ref(), Look::Quick).await?;
        let tab = self.chosen_tab()?;
        // A selector with no index stands for all that it matches.
        let all = view
            .target
            .as_ref()
            .filter(|it| it.index.is_none())
            .and_then(|it| Some((it.selector.as_deref()?, it.role.as_deref())));
        let mut scopes = vec![scope];
        if let Some((selector, role)) = all {
            scopes = tab.by_selector(selector, role, false).await?;
        }
        let lines =
            view.lines.as_deref().filter(|it| !it.is_empty()).map(editors::parse_lines).transpose()?;
        let exact = match view.target.is_some() && scopes.len() <= MAX_EDITORS {
            true => try_join_all(scopes.iter().map(|id| editors::text_of(&tab, *id))).await?,
            false => Vec::new(),
        };
        let exact: FxHashMap<_, _> =
            scopes.iter().zip(exact).filter_map(|(id, text)| Some((*id, text?))).collect();
        let text = tab.read(|tree, _| {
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
        let (text, output) = match lines {
            Some(range) => editors::excerpt(&text, &range)
                .map(|(part, which)| (part, Output::default().with("lines", which)))?,
            None => (text, Output::default()),
        };
        Ok(tab.with_gaps(output, &tab.gaps_in(&scopes)).with_content("text", Content::Text(text)))
    }
}

fn about(tab: &Tab) -> Output {
    Output::default().with("url", clip(&redact::url(&tab.url()), 300)).with("title", clip(&tab.title(), 120))
}
