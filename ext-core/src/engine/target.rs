//! Finds the one element that a target means, or says why it cannot.

use page::refs::Lookup;
use page::search::{Grounds, Pick, Query, has_role};
use page::view::{address, describe};
use page::{Node, NodeId, Ref, States};
use rustc_hash::{FxHashMap, FxHashSet};
use wire::requests::SearchStrategy;
use wire::step::{Point, Target};
use wire::text::quote;
use wire::{Code, Error, Result};

use super::finding::Ran;
use super::matches::{Matches, given, words_of};
use super::selection::Selection;
use super::tab::Look;
use super::{Cx, Tab};

const MAX_CANDIDATES: usize = 5;

/// What the operation needs of its element.
#[derive(Debug, Clone, Copy, Default)]
pub struct Want {
    /// Of several matches, those that suit are preferred.
    pub suits: Option<fn(&Node) -> bool>,
    /// A read can take the first of several matches. A write never guesses.
    pub takes_first: bool,
    pub may_be_hidden: bool,
}

impl Want {
    pub const READ: Self = Self { suits: None, takes_first: true, may_be_hidden: false };

    pub fn suiting(suits: fn(&Node) -> bool) -> Self {
        Self { suits: Some(suits), ..Self::default() }
    }
}

#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Located {
    pub node: NodeId,
    /// A point that the caller chose: in the top frame, and in the element's own.
    pub point: Option<(Point, Point)>,
}

/// What the earlier steps of a call found, by their ids.
#[derive(Default)]
pub(super) struct Earlier {
    pub by_id: FxHashMap<String, Found>,
    /// By the running step.
    pub latest: Option<Found>,
    /// All that the last target matched, if it could match several.
    pub matches: Vec<NodeId>,
    /// How the call's queries were searched for. The reply tells it.
    pub search: Option<Ran>,
}

#[derive(Clone)]
pub(super) struct Found {
    pub refs: Vec<Ref>,
    /// Why the first of them cannot be taken as meant.
    pub doubt: Option<Error>,
}

impl Cx {
    /// Reads the page afresh.
    pub async fn locate(&self, target: &Target, want: Want) -> Result<Located> {
        let tab = self.page(Look::Quick).await?;
        self.slots.get::<Earlier>().borrow_mut().matches.clear();
        let located = match self.locate_in(&tab, target, want).await {
            // What is clickable only through a listener takes a closer look.
            Err(error) if error.code == Code::TargetNotFound && tab.model().top.is_some() => {
                self.locate_in(&*self.page(Look::Thorough).await?, target, want).await?
            }
            outcome => outcome?,
        };
        let (found, subject) = tab.read(|tree, refs| {
            let node = tree.get(located.node);
            let subject = node.map(|node| format!("{} {}", node.role, quote(&tree.label(node), 80)));
            (node.map(|node| Found { refs: vec![refs.of(tree, node)], doubt: None }), subject)
        });
        self.progress.subject.replace(subject);
        self.slots.get::<Earlier>().borrow_mut().latest = found;
        Ok(located)
    }

    /// The most exact field finds the elements, and each other field must hold of them.
    async fn locate_in(&self, tab: &Tab, target: &Target, want: Want) -> Result<Located> {
        target.check()?;
        let (role, words) = (given(&target.role), words_of(target));
        let mut matches = Matches::default();
        // The index counts the hits of the earlier step.
        let index = target.index.filter(|_| given(&target.from_step).is_none());
        if let Some(step) = given(&target.from_step) {
            matches.keep(
                tab,
                &words,
                vec![self.by_ref(tab, self.found_by(step, target.index)?, want).await?],
            )?;
        }
        if let Some(text) = given(&target.node_id) {
            let wanted = Ref::parse(text).ok_or_else(|| {
                Code::InvalidRequest
                    .error(format!("{} is not a ref such as n12. Try name or selector.", quote(text, 40)))
            })?;
            matches.keep(tab, &words, vec![self.by_ref(tab, wanted, want).await?])?;
        }
        if let Some(path) = given(&target.path) {
            matches.keep(tab, &words, vec![(self.engine.resolve_path)(self, path).await?])?;
        }
        if let Some(selector) = given(&target.selector) {
            matches.keep(tab, &words, tab.by_selector(selector, None, want.may_be_hidden).await?)?;
        }
        let point = target.x.zip(target.y).map(|(x, y)| Point { x, y });
        let point = match point.filter(|point| *point != Point::default() || !target.has_words()) {
            Some(point) => {
                let (node, inner) = tab.element_at(point).await?;
                if !target.has_words() && index.unwrap_or(0) == 0 {
                    return Ok(Located { node, point: Some((point, inner)) });
                }
                let holders = if target.has_words() { tab.lineage(node) } else { vec![node] };
                matches.keep(tab, &words, holders)?;
                Some((node, (point, inner)))
            }
            None => None,
        };
        let query = given(&target.query);
        matches.describe(tab, &words, given(&target.name), role, query.is_some())?;
        let node = match (query, matches.nodes()) {
            (Some(text), among) => {
                let among: Option<FxHashSet<NodeId>> = among.map(FxHashSet::from_iter);
                let query =
                    Query { text, role, suits: want.suits, among: among.as_ref(), ..Query::default() };
                self.by_query(tab, &query, index).await?
            }
            // All that is left lies at the point, one inside the other.
            (None, Some(nodes)) => {
                self.slots.get::<Earlier>().borrow_mut().matches.clone_from(&nodes);
                tab.choose(nodes, &words, index.or(point.map(|_| 0)), want)?
            }
            (None, None) => {
                return Err(Code::InvalidRequest.error(
                    "A target needs nodeId, name, selector, query, path, fromStep, or both x and y.",
                ));
            }
        };
        Ok(point.map_or(Located { node, point: None }, |(node, point)| Located { node, point: Some(point) }))
    }

    async fn by_query(&self, tab: &Tab, query: &Query<'_>, position: Option<usize>) -> Result<NodeId> {
        tab.top_document()?;
        let limit = position.map_or(0, |position| position.saturating_add(1));
        let (found, ran) = self.find(tab, query, SearchStrategy::default(), limit).await?;
        let earlier = self.slots.get::<Earlier>();
        if !ran.is_plainly_lexical() || earlier.borrow().search.is_none() {
            earlier.borrow_mut().search = Some(ran);
        }
        let pick = match (found.pick, position) {
            (Pick::Winner(..) | Pick::Tied(_), Some(position)) => match found.hits.get(position) {
                Some(hit) if position == 0 || hit.lexical > 0.0 => return Ok(hit.node),
                _ => Pick::Weak(found.hits.iter().map(|hit| hit.node).collect()),
            },
            (pick, _) => pick,
        };
        if let Pick::Winner(node, Grounds::Meaning) = pick {
            self.note(format!("{} was taken to mean {}.", quote(query.text, 80), tab.words_for(node)));
        }
        if let Pick::Tied(nodes) = &pick {
            earlier.borrow_mut().matches.clone_from(nodes);
        }
        tab.winner(pick, query.text)
    }

    fn found_by(&self, step: &str, index: Option<usize>) -> Result<Ref> {
        let found = self.slots.get::<Earlier>().borrow().by_id.get(step).cloned().ok_or_else(|| {
            Code::InvalidRequest
                .error(format!("No earlier step with the id {} found an element.", quote(step, 64)))
        })?;
        if let (Some(doubt), None) = (found.doubt, index) {
            return Err(doubt);
        }
        found.refs.get(index.unwrap_or(0)).copied().ok_or_else(|| {
            Code::TargetNotFound
                .error(format!("Step {step} found {} elements. Use a lower index.", found.refs.len()))
        })
    }

    /// The element of a ref, provided that it is still what was shown.
    pub async fn by_ref(&self, tab: &Tab, wanted: Ref, want: Want) -> Result<NodeId> {
        let (shown, now, candidates) = match tab.read(|tree, refs| refs.look_up(tree, wanted)) {
            Lookup::Same(node) => return Ok(node),
            Lookup::Rebound(node) => {
                self.note(format!("{wanted} had been rendered again, and its replacement was used."));
                return Ok(node);
            }
            Lookup::Unknown => return Err(self.unknown_ref(wanted)),
            Lookup::Stale { shown, node, is_in_tree, candidates } => {
                let rect = if is_in_tree { None } else { tab.rect_of(node).await.ok().flatten() };
                let words = format!("{wanted} {} {}", shown.role, quote(&shown.label, 80));
                match rect {
                    Some(_) if want.may_be_hidden => return Ok(node),
                    Some(rect) if rect.width > 0.0 => return Err(tab.hidden(&words)),
                    Some(_) => return Err(hidden(&words)),
                    None => (words, is_in_tree.then_some(node), candidates),
                }
            }
        };
        let fate =
            now.map_or("has left the page".to_owned(), |node| format!("is now {}", tab.words_for(node)));
        let error = Code::StaleTarget.error(format!("{shown} {fate}. Nothing was done. Choose again."));
        Err(tab.with_candidates(error, &candidates))
    }

    fn unknown_ref(&self, wanted: Ref) -> Error {
        let tabs = self.engine.tabs_of(&self.session);
        Code::StaleTarget.error(match tabs.iter().find(|tab| tab.model().refs.knows(wanted)) {
            Some(tab) => format!("{wanted} is in tab {}. Name that tab.", tab.id),
            None => format!(
                "{wanted} is from an earlier page, or was never shown. Observe the page for fresh refs."
            ),
        })
    }
}

pub(super) fn hidden(words: &str) -> Error {
    Code::TargetHidden.error(format!("{words} is hidden. Open or reveal what holds it first."))
}

impl Tab {
    /// Such as `n7 button "Delete" in row "Ada"`.
    pub fn words_for(&self, node: NodeId) -> String {
        self.read(|tree, refs| {
            tree.get(node).map_or("The element".to_owned(), |node| describe(tree, node, refs))
        })
    }

    /// A target for an element that a step has found, or else `given`, by which it was found.
    pub fn target_for(&self, node: NodeId, given: &Target) -> Target {
        let id = self.read(|tree, refs| tree.get(node).map(|node| refs.of(tree, node).to_string()));
        id.map_or_else(|| given.clone(), |id| Target { node_id: Some(id), ..Target::default() })
    }

    pub fn with_candidates(&self, error: Error, nodes: &[NodeId]) -> Error {
        let candidates: Vec<String> =
            nodes.iter().take(MAX_CANDIDATES).map(|node| self.words_for(*node)).collect();
        if candidates.is_empty() { error } else { error.with("candidates", candidates) }
    }

    /// What lies behind a modal dialog is out of the tree, as hidden things are.
    pub(super) fn hidden(&self, words: &str) -> Error {
        let is_modal = |node: &&Node| node.states.contains(States::MODAL);
        match self.read(|tree, _| tree.iter().filter(is_modal).last().map(|node| node.id)) {
            Some(modal) => Code::TargetCovered.error(format!(
                "{words} is out of reach while {} is open. Deal with that first.",
                self.words_for(modal)
            )),
            None => hidden(words),
        }
    }

    pub(super) fn winner(&self, pick: Pick, query: &str) -> Result<NodeId> {
        let words = quote(query, 80);
        let (error, candidates) = match pick {
            Pick::Winner(node, _) => return Ok(node),
            Pick::Tied(nodes) => (
                Code::AmbiguousTarget
                    .error(format!("Several elements match {words} equally. Choose one by its ref.")),
                nodes,
            ),
            Pick::Weak(nodes) => (
                Code::TargetNotFound
                    .error(format!("Nothing clearly matches {words}. Use other words, or a ref.")),
                nodes,
            ),
        };
        Err(self.with_candidates(error, &candidates))
    }

    /// In every frame. Hidden matches count only when there are no others.
    pub async fn by_selector(
        &self,
        selector: &str,
        role: Option<&str>,
        may_be_hidden: bool,
    ) -> Result<Vec<NodeId>> {
        let selection = self.select(selector).await?;
        if let Some(cap) = selection.cap(selector) {
            self.notices.add(format!("The {cap}."));
        }
        let Selection { mut shown, hidden: unseen, .. } = selection;
        if let Some(role) = role {
            self.read(|tree, _| shown.retain(|id| tree.get(*id).is_some_and(|node| has_role(node, role))));
        }
        match (shown.is_empty() && !unseen.is_empty(), may_be_hidden) {
            (true, true) => Ok(unseen),
            (true, false) => Err(hidden(&format!("What matches {}", quote(selector, 80)))),
            (false, _) => Ok(shown),
        }
    }

    fn choose(
        &self,
        mut matches: Vec<NodeId>,
        words: &str,
        index: Option<usize>,
        want: Want,
    ) -> Result<NodeId> {
        let is_one_link = self.read(|tree, _| {
            let suits = |id: &NodeId| want.suits.zip(tree.get(*id)).is_some_and(|(suits, node)| suits(node));
            if index.is_none() && matches.iter().any(suits) {
                matches.retain(suits);
            }
            let mut addresses =
                matches.iter().map(|id| tree.get(*id).and_then(address).filter(|it| !it.ends_with('#')));
            addresses.next().flatten().is_some_and(|first| addresses.all(|other| other == Some(first)))
        });
        let count = matches.len();
        let error = match (matches.get(index.unwrap_or(0)), index) {
            (Some(_), None) if count > 1 && !want.takes_first && !is_one_link => Code::AmbiguousTarget
                .error(format!("{count} elements match {words}. Choose one by its ref, or by index.")),
            (Some(node), _) => return Ok(*node),
            (None, _) if count == 0 => {
                Code::TargetNotFound.error(format!("Nothing matches {words}. Read the outline."))
            }
            (None, _) => Code::TargetNotFound
                .error(format!("Only {count} elements match {words}. The index starts at 0.")),
        };
        Err(self.with_candidates(error, &matches))
    }
}
