//! Finds the one element that a target means, or says why it cannot.

use std::rc::Rc;

use page::Ref;
use page::refs::Lookup;
use page::search::{Grounds, Pick, Query, by_segment};
use rustc_hash::FxHashSet;
use tab::Tab;
use tab::read::geometry;
use tab::state::model::Depth;
use wire::choices::SearchStrategy;
use wire::locator::given;
use wire::text::quote;
use wire::{Code, Locator, NodeId, Point};

use crate::call::attempt;
use crate::call::gate::Call;
use crate::call::memory::Findings;
use crate::locate::choice::{self, Want};
use crate::locate::matches::{self, Matches};
use crate::locate::{finding, places, recognising, routes};
use crate::miss::{self, Attempt, Miss, Obstacle};

#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Located {
    pub node: NodeId,
    /// A point that the caller chose: in the top frame, and in the element's own.
    pub point: Option<(Point, Point)>,
}

/// Reads the page afresh.
pub async fn locate(call: &Call, target: &Locator, want: Want) -> Attempt<Located> {
    let tab = call.page(Depth::Quick).await?;
    call.memory.borrow_mut().matches.clear();
    let located = match locate_in(call, &tab, target, want).await {
        // What is clickable only through a listener takes a closer look.
        Err(error) if error.is(Obstacle::Absent) && tab.model().top.is_some() => {
            locate_in(call, &*call.page(Depth::Thorough).await?, target, want).await?
        }
        outcome => outcome?,
    };
    let (found, subject) = tab.read_with_refs(|tree, refs| {
        let node = tree.get(located.node);
        let subject = node.map(|node| format!("{} {}", node.role, quote(&tree.label(node), 80)));
        (node.map(|node| Findings { refs: vec![refs.of(tree, node)], doubt: None }), subject)
    });
    call.resolved(subject);
    recognising::note_sighting(call, &tab, target, located.node);
    call.memory.borrow_mut().latest = found;
    Ok(located)
}

/// As `locate`, for a step that is about to change the page.
pub async fn locate_to_act(call: &Call, target: &Locator, want: Want) -> Attempt<(Rc<Tab>, Located)> {
    let located = locate(call, target, want).await;
    let tab = call.chosen_tab()?;
    refuse_if_moved_on(call, &tab)?;
    Ok((tab, located?))
}

/// A chain that was written for one document must not go on in another.
pub fn refuse_if_moved_on(call: &Call, tab: &Tab) -> Attempt<()> {
    match call.memory.borrow().steady {
        Some((id, commits)) if id == tab.id && commits != tab.commits() => Err(Obstacle::Navigated.miss(
            "The page went to another document after a step that should not navigate, so this step did not \
             run. Look at the new page.",
        )),
        _ => Ok(()),
    }
}

/// The element that a view is limited to, or else the page. The model is fresh afterwards.
pub async fn scope(call: &Call, target: Option<&Locator>, depth: Depth) -> Attempt<NodeId> {
    let tab = call.page(depth).await?;
    if let Some(target) = target.filter(|target| **target != Locator::default()) {
        return Ok(attempt::retry(call, async || locate(call, target, Want::READ).await).await?.node);
    }
    let top = tab.top_document()?;
    let root = tab.read(|tree| tree.root().map(|root| root.id).filter(|root| root.document == top));
    root.ok_or_else(|| Miss::failed(Code::Timeout, "The page has not loaded yet. Look again."))
}

/// The most exact field finds the elements, and each other field must hold of them.
async fn locate_in(call: &Call, tab: &Tab, target: &Locator, want: Want) -> Attempt<Located> {
    target.check()?;
    let (role, words) = (given(&target.role), matches::words_of(target));
    // First, as it may scroll.
    let place = places::of(call, tab, target).await?;
    if let Some(seen) = &target.seen {
        return Ok(Located {
            node: recognising::recognise(call, tab, target, seen, place.as_ref())?,
            point: None,
        });
    }
    let mut matches = Matches::default();
    // The index counts the hits of the earlier step.
    let index = target.index.filter(|_| given(&target.from_step).is_none());
    if let Some(step) = given(&target.from_step) {
        matches.keep(
            tab,
            &words,
            vec![by_ref(call, tab, found_by(call, step, target.index)?, want).await?],
        )?;
    }
    if let Some(text) = given(&target.node_id) {
        let wanted = Ref::parse(text).ok_or_else(|| {
            Miss::failed(
                Code::InvalidRequest,
                format!("{} is not a ref such as n12. Try name or selector.", quote(text, 40)),
            )
        })?;
        matches.keep(tab, &words, vec![by_ref(call, tab, wanted, want).await?])?;
    }
    if let Some(route) = &target.route {
        matches.keep(
            tab,
            &words,
            vec![by_ref(call, tab, routes::follow(tab, route)?.given, Want::default()).await?],
        )?;
    }
    if let Some(selector) = given(&target.selector) {
        match choice::by_selector(tab, selector, None, want.may_be_hidden).await? {
            none if none.is_empty() => return Err(matches::none_selected(tab, &words, selector)),
            found => matches.keep(tab, &words, found)?,
        }
    }
    let point = target.x.zip(target.y).map(|(x, y)| Point { x, y });
    let point = match point.filter(|point| *point != Point::default() || !target.has_words()) {
        Some(point) => {
            miss::require_page(tab)?;
            let outside = || {
                Obstacle::Absent
                    .miss(format!("The point {},{} is outside the viewport. Scroll first.", point.x, point.y))
            };
            let (node, inner) = geometry::element_at(tab, point).await?.ok_or_else(outside)?;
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
    match place {
        Some(place) => {
            matches = Matches::of(places::search(tab, &place, target, matches.nodes(), want).await?)
        }
        None => match matches.describe(tab, &words, given(&target.name), role, query.is_some(), want.suits) {
            Err(miss) if want.takes_part => matches = Matches::of(by_part(call, tab, target).ok_or(miss)?),
            outcome => outcome?,
        },
    }
    let node = match (query, matches.nodes()) {
        (Some(text), among) => {
            let among: Option<FxHashSet<NodeId>> = among.map(FxHashSet::from_iter);
            let query = Query { text, role, suits: want.suits, among: among.as_ref(), ..Query::default() };
            by_query(call, tab, &query, index).await?
        }
        // All that is left lies at the point, one inside the other.
        (None, Some(nodes)) => {
            call.memory.borrow_mut().matches.clone_from(&nodes);
            choice::choose(tab, nodes, &words, index.or(point.map(|_| 0)), want)?
        }
        (None, None) => {
            return Err(Miss::failed(
                Code::InvalidRequest,
                "A target needs nodeId, name, selector, query, path, fromStep, or both x and y.",
            ));
        }
    };
    Ok(point.map_or(Located { node, point: None }, |(node, point)| Located { node, point: Some(point) }))
}

fn by_part(call: &Call, tab: &Tab, target: &Locator) -> Option<Vec<NodeId>> {
    let is_link = given(&target.role).is_none_or(|role| role == "link");
    let is_alone = Locator { name: None, role: None, ..target.clone() }.is_blank();
    let name = given(&target.name).filter(|_| is_link && is_alone && !tab.is_unfinished())?;
    let found = tab.read(|tree| by_segment(tree, name));
    let [only] = found[..] else { return None };
    call.note(format!("{} was taken to mean {}.", quote(name, 80), tab.words_for(only)));
    Some(found)
}

async fn by_query(call: &Call, tab: &Tab, query: &Query<'_>, position: Option<usize>) -> Attempt<NodeId> {
    miss::require_page(tab)?;
    let limit = position.map_or(0, |position| position.saturating_add(1));
    let (found, ran) = finding::find(call, tab, query, SearchStrategy::default(), limit).await?;
    let earlier = &call.memory;
    if !ran.is_plainly_lexical() || earlier.borrow().search.is_none() {
        earlier.borrow_mut().search = Some(ran);
    }
    let pick = match (found.pick, position) {
        (Pick::Winner(..) | Pick::Tied(_), Some(position)) => match found.hits.get(position) {
            Some(hit) if position == 0 || hit.lexical > 0.0 => Pick::Winner(hit.node, Grounds::Meaning),
            _ => Pick::Weak(found.hits.iter().map(|hit| hit.node).collect()),
        },
        (pick, _) => pick,
    };
    if let Pick::Winner(node, _) = pick {
        call.note(format!("{} was taken to mean {}.", quote(query.text, 80), tab.words_for(node)));
    }
    if let Pick::Tied(nodes) = &pick {
        earlier.borrow_mut().matches.clone_from(nodes);
    }
    choice::winner(tab, pick, query.text)
}

fn found_by(call: &Call, step: &str, index: Option<usize>) -> Attempt<Ref> {
    let found = call.memory.borrow().by_id.get(step).cloned().ok_or_else(|| {
        Miss::failed(
            Code::InvalidRequest,
            format!("No earlier step with the id {} found an element.", quote(step, 64)),
        )
    })?;
    if let (Some(doubt), None) = (found.doubt, index) {
        return Err(doubt);
    }
    found.refs.get(index.unwrap_or(0)).copied().ok_or_else(|| {
        Obstacle::Absent.miss(format!("Step {step} found {} elements. Use a lower index.", found.refs.len()))
    })
}

/// The element of a ref, provided that it is still what was shown.
async fn by_ref(call: &Call, tab: &Tab, wanted: Ref, want: Want) -> Attempt<NodeId> {
    let (shown, now, candidates) = match tab.read_with_refs(|tree, refs| refs.look_up(tree, wanted)) {
        Lookup::Same(node) => return Ok(node),
        Lookup::Rebound(node) => {
            call.note(format!("{wanted} had been rendered again, and its replacement was used."));
            return Ok(node);
        }
        Lookup::Unknown => return Err(unknown_ref(call, wanted)),
        Lookup::Stale { shown, node, is_in_tree, candidates } => {
            let rect = if is_in_tree { None } else { geometry::rect_of(tab, node).await.ok().flatten() };
            let words = format!("{wanted} {} {}", shown.role, quote(&shown.label, 80));
            match rect {
                Some(_) if want.may_be_hidden => return Ok(node),
                Some(rect) if rect.width > 0.0 => return Err(miss::hidden(tab, &words)),
                Some(_) => return Err(miss::concealed(&words)),
                None => (words, is_in_tree.then_some(node), candidates),
            }
        }
    };
    let fate = now.map_or("has left the page".to_owned(), |node| format!("is now {}", tab.words_for(node)));
    let error = Obstacle::Replaced.miss(format!("{shown} {fate}. Nothing was done. Choose again."));
    Err(miss::with_candidates(tab, error, &candidates))
}

fn unknown_ref(call: &Call, wanted: Ref) -> Miss {
    let tabs = call.engine.tabs_of(&call.session);
    Obstacle::Replaced.miss(match tabs.iter().find(|tab| tab.model().refs.knows(wanted)) {
        Some(tab) => format!("{wanted} is in tab {}. Name that tab.", tab.id),
        None => {
            format!("{wanted} is from an earlier page, or was never shown. Observe the page for fresh refs.")
        }
    })
}
