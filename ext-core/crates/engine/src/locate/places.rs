//! `within`, `row` and `column`: the part of a page in which a target lies.

use chrome::probe;
use page::records::{Anchors, Column, cell_in};
use page::refs::Lookup;
use page::search::{by_name_in, has_role, named_among};
use page::{Node, Ref, Tree};
use rustc_hash::FxHashSet;
use tab::Tab;
use wire::locator::given;
use wire::text::quote;
use wire::{Code, Locator, NodeId};

use crate::call::gate::Call;
use crate::locate::choice::Want;
use crate::locate::{matches, seeking};
use crate::miss::{self, Attempt, Miss, Obstacle};

pub enum Place<'t> {
    /// Whatever is around these words.
    Around(&'t str, Option<NodeId>),
    /// Rows, or a cell.
    Inside(Vec<NodeId>),
}

fn anchors<'t>(tree: &'t Tree, words: &str, by_ref: Option<NodeId>) -> Anchors<'t> {
    by_ref.and_then(|id| tree.get(id)).map_or_else(|| Anchors::of(tree, words), Anchors::at)
}

/// Words such as `n12` are a ref, if there is such a ref.
fn referred(tab: &Tab, words: &str) -> Attempt<Option<NodeId>> {
    match Ref::parse(words).map(|it| tab.read_with_refs(|tree, refs| refs.look_up(tree, it))) {
        Some(Lookup::Same(node) | Lookup::Rebound(node)) => Ok(Some(node)),
        Some(Lookup::Stale { .. }) => {
            Err(Obstacle::Replaced.miss(format!("{words} is no longer what it was. Choose again.")))
        }
        _ => Ok(None),
    }
}

pub async fn of<'t>(call: &Call, tab: &Tab, target: &'t Locator) -> Attempt<Option<Place<'t>>> {
    let (within, row, column) = (given(&target.within), given(&target.row), given(&target.column));
    let Some(words) = row.or(within) else { return Ok(None) };
    miss::require_page(tab)?;
    let by_ref = referred(tab, words)?;
    if row.or(column).is_none() {
        return Ok(Some(Place::Around(words, by_ref)));
    }
    let section = row.and(within).map(|it| referred(tab, it).map(|by_ref| (it, by_ref))).transpose()?;
    let rows_now = || {
        tab.read(|tree| {
            let (mut rows, is_exact) = anchors(tree, words, by_ref).records(tree);
            if let Some((within, by_ref)) = section {
                let among =
                    |nodes: &[&Node]| nodes.iter().map(|it| it.id).filter(|it| rows.contains(it)).collect();
                rows = anchors(tree, within, by_ref).search(tree, &among);
            }
            (is_exact && !rows.is_empty(), rows)
        })
    };
    if !rows_now().0 {
        seeking::scroll_to_row(call, tab, words).await?;
    }
    let rows = rows_now().1;
    if rows.is_empty() {
        return Err(nowhere(tab, "row", words));
    }
    let Some(title) = column else { return Ok(Some(Place::Inside(rows))) };
    let mut cells = Vec::new();
    let mut first_miss = None;
    for row in &rows {
        match cell_of(call, tab, *row, title, rows.len() == 1).await {
            Ok(cell) => cells.push(cell),
            Err(miss) => first_miss = first_miss.or(Some(miss)),
        }
    }
    first_miss.filter(|_| cells.is_empty()).map_or(Ok(Some(Place::Inside(cells))), Err)
}

async fn cell_of(call: &Call, tab: &Tab, row: NodeId, title: &str, may_scroll: bool) -> Attempt<NodeId> {
    let look = || tab.read(|tree| tree.get(row).map_or(Column::Untitled, |row| cell_in(tree, row, title)));
    if may_scroll && matches!(look(), Column::Unknown(_)) {
        seeking::scroll_across(call, tab, row, &|| !matches!(look(), Column::Unknown(_))).await?;
    }
    let title = quote(title, 80);
    match look() {
        Column::Cell(cell) => Ok(cell),
        Column::Unknown(titles) => {
            Err(Obstacle::Absent.miss(format!("The row has no column {title}.")).with("columns", titles))
        }
        Column::Ambiguous(titles) => Err(Obstacle::Ambiguous
            .miss(format!("Several columns match {title}. Give one's whole title."))
            .with("columns", titles)),
        Column::Untitled => Err(Miss::failed(
            Code::TargetUnsuitable,
            format!("{} is in no table, so it has no column {title}. Use name.", tab.words_for(row)),
        )),
    }
}

fn nowhere(tab: &Tab, what: &str, words: &str) -> Miss {
    let is_partial = what != "row" && tab.model().page.unfinished().windows().next().is_some();
    let advice = if is_partial {
        "Use row, which scrolls a long list"
    } else {
        "It may be on another page of the list"
    };
    let message = format!("No {what} holds {}. {advice}.", quote(words, 80));
    miss::with_candidates(tab, Obstacle::Absent.miss(message), &matches::nearest(tab, words))
}

/// The elements there of which the other fields hold. `among` is what a ref, a selector or a point has found.
pub async fn search(
    tab: &Tab,
    place: &Place<'_>,
    target: &Locator,
    among: Option<Vec<NodeId>>,
    want: Want,
) -> Attempt<Vec<NodeId>> {
    let (name, role, has_query) = (given(&target.name), given(&target.role), given(&target.query).is_some());
    let among: Option<FxHashSet<NodeId>> = among.map(FxHashSet::from_iter);
    let means_place = name.or(role).is_none() && among.is_none() && !has_query;
    let (mut found, places) = tab.read(|tree| {
        let find = |nodes: &[&Node]| {
            let passes = |it: &&&Node| {
                among.as_ref().is_none_or(|among| among.contains(&it.id))
                    && role.is_none_or(|role| has_role(it, role))
            };
            let passing = || Vec::from_iter(nodes.iter().filter(passes).map(|it| it.id));
            match (name, &among) {
                (Some(name), None) => by_name_in(tree, nodes, name, role),
                (Some(name), Some(_)) => named_among(tree, &passing(), name),
                (None, None) if has_query && !nodes.iter().any(|it| it.is_interactive()) => Vec::new(),
                (None, _) => passing(),
            }
        };
        let inside = |id: &NodeId| Vec::from_iter(tree.get(*id).into_iter().flat_map(|it| tree.subtree(it)));
        let (found, places) = match place {
            Place::Around(words, by_ref) => {
                let anchors = anchors(tree, words, *by_ref);
                (anchors.search(tree, &find), anchors.places(tree))
            }
            Place::Inside(places) => {
                (places.iter().flat_map(|it| find(&inside(it))).collect(), places.clone())
            }
        };
        // Of a cell, its one control is meant.
        let stand_in = |id: &NodeId| {
            let suits = want.suits.filter(|_| given(&target.column).is_some());
            let inner = inside(id)
                .into_iter()
                .skip(1)
                .filter(|it| it.tag != "option" && suits.is_some_and(|suits| suits(it)));
            if let [only] = Vec::from_iter(inner)[..] { only.id } else { *id }
        };
        (if means_place { places.iter().map(stand_in).collect() } else { found }, places)
    });
    if let (Place::Around(words, by_ref), [only], false) = (place, &found[..], means_place) {
        let (only, (nodes, is_exact)) = (
            *only,
            tab.read(|tree| {
                let anchors = anchors(tree, words, *by_ref);
                (anchors.nodes(), anchors.is_exact())
            }),
        );
        if let [anchor] = nodes[..]
            && anchor.document == only.document
            && tab.peek(probe::is_on_other_line(only, anchor.local)).await?
        {
            found.clear();
        } else if !is_exact && want.suits.is_some() {
            tab.notices.add(format!(
                "{} is only part of what was found: {}.",
                quote(words, 60),
                tab.words_for(only)
            ));
        }
    }
    match (found.is_empty(), place, places.first()) {
        (false, ..) => Ok(found),
        (_, Place::Around(words, _), None) => Err(nowhere(tab, "row, card or section", words)),
        _ => {
            let controls = tab.read(|tree| {
                let inside =
                    places.iter().filter_map(|id| tree.get(*id)).flat_map(|it| tree.subtree(it).skip(1));
                Vec::from_iter(
                    inside.filter(|it| it.is_interactive() && it.tag != "option").map(|it| it.id).take(20),
                )
            });
            let message =
                format!("Nothing matches {}. The candidates are what is there.", matches::words_of(target));
            Err(miss::with_candidates(
                tab,
                Obstacle::Absent.miss(message),
                if controls.is_empty() { &places } else { &controls },
            ))
        }
    }
}
