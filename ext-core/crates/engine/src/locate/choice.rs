//! Which of several matches is meant. A write never guesses.

use page::Node;
use page::search::{Pick, has_role};
use page::view::address;
use tab::Tab;
use tab::read::selection::{self, Selection};
use wire::NodeId;
use wire::text::quote;

use crate::call::custody;
use crate::miss::{self, Attempt, Obstacle};

/// What the operation needs of its element.
#[derive(Debug, Clone, Copy, Default)]
pub struct Want {
    /// Of several matches, those that suit are preferred.
    pub suits: Option<fn(&Node) -> bool>,
    /// A read can take the first of several matches. A write never guesses.
    pub takes_first: bool,
    pub may_be_hidden: bool,
    /// If nothing has the name, the one link of whose name it is a whole part will do.
    pub takes_part: bool,
}

impl Want {
    pub const READ: Self = Self { suits: None, takes_first: true, may_be_hidden: false, takes_part: false };

    pub fn suiting(suits: fn(&Node) -> bool) -> Self {
        Self { suits: Some(suits), ..Self::default() }
    }
}

pub fn winner(tab: &Tab, pick: Pick, query: &str) -> Attempt<NodeId> {
    let words = quote(query, 80);
    let (error, candidates) = match pick {
        Pick::Winner(node, _) => return Ok(node),
        Pick::Tied(nodes) => (
            Obstacle::Ambiguous
                .miss(format!("Several elements match {words} equally. Choose one by its ref.")),
            nodes,
        ),
        Pick::Weak(nodes) => (
            Obstacle::Absent.miss(format!("Nothing clearly matches {words}. Use other words, or a ref.")),
            nodes,
        ),
    };
    Err(miss::with_candidates(tab, error, &candidates))
}

/// In every frame. Hidden matches count only when there are no others.
pub async fn by_selector(
    tab: &Tab,
    selector: &str,
    role: Option<&str>,
    may_be_hidden: bool,
) -> Attempt<Vec<NodeId>> {
    miss::require_page(tab)?;
    custody::admit_selector(tab, selector).await?;
    let selection = selection::select(tab, selector).await?;
    if let Some(cap) = selection.cap(selector) {
        tab.notices.add(format!("The {cap}."));
    }
    let Selection { mut shown, hidden: unseen, .. } = selection;
    if let Some(role) = role {
        tab.read(|tree| shown.retain(|id| tree.get(*id).is_some_and(|node| has_role(node, role))));
    }
    match (shown.is_empty() && !unseen.is_empty(), may_be_hidden) {
        (true, true) => Ok(unseen),
        (true, false) => Err(miss::concealed(&format!("What matches {}", quote(selector, 80)))),
        (false, _) => Ok(shown),
    }
}

pub(crate) fn choose(
    tab: &Tab,
    mut matches: Vec<NodeId>,
    words: &str,
    index: Option<usize>,
    want: Want,
) -> Attempt<NodeId> {
    let is_one_link = tab.read(|tree| {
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
        (Some(_), None) if count > 1 && !want.takes_first && !is_one_link => Obstacle::Ambiguous
            .miss(format!("{count} elements match {words}. Choose one by its ref, or by index.")),
        (Some(node), _) => return Ok(*node),
        (None, _) if count == 0 => {
            Obstacle::Absent.miss(format!("Nothing matches {words}. Read the outline."))
        }
        (None, _) => {
            Obstacle::Absent.miss(format!("Only {count} elements match {words}. The index starts at 0."))
        }
    };
    Err(miss::with_candidates(tab, error, &matches))
}
