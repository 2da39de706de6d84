//! Finds the control that a flow's fingerprint means, and takes the fingerprints of those that steps find.

use page::recognition::{self, Relation, Sought, Verdict};
use page::records::Anchors;
use page::{Node, Role, States, Tree};
use policy::risk::Finding;
use tab::Tab;
use wire::fingerprint::Fingerprint;
use wire::locator::given;
use wire::text::quote;
use wire::times::steps::PATIENCE_MS;
use wire::{Locator, NodeId};

use crate::call::gate::Call;
use crate::call::sightings::Sighting;
use crate::locate::judging::{self, Act};
use crate::locate::matches;
use crate::locate::places::Place;
use crate::miss::{self, Attempt, Obstacle};

const MAX_SIGHTINGS: usize = 300;
const CANDIDATES: usize = 6;

fn words_of_place(target: &Locator) -> Option<&str> {
    given(&target.row).or(given(&target.within))
}

/// What `find` finds in the place, or on the whole page.
fn search<'t>(
    tree: &'t Tree,
    place: Option<&Place>,
    find: &dyn Fn(&[&'t Node]) -> Vec<NodeId>,
) -> Vec<NodeId> {
    match place {
        None => find(&Vec::from_iter(tree.iter().filter(|it| it.is_interactive()))),
        Some(Place::Around(words, _)) => Anchors::of(tree, words).search(tree, find),
        Some(Place::Inside(rows)) => {
            find(&Vec::from_iter(rows.iter().filter_map(|id| tree.get(*id)).flat_map(|it| tree.subtree(it))))
        }
    }
}

/// With whether it is sure.
fn risk_of(tab: &Tab, node: NodeId) -> Option<(&'static str, bool)> {
    judging::judge(tab, node, None, Act::Click).finding.map(|finding| match finding {
        Finding::Sure(risk) => (risk.into(), true),
        Finding::IfItWrites(risk) => (risk.into(), false),
    })
}

pub fn recognise(
    call: &Call,
    tab: &Tab,
    target: &Locator,
    seen: &Fingerprint,
    place: Option<&Place>,
) -> Attempt<NodeId> {
    miss::require_page(tab)?;
    let (name, words) = (given(&target.name).unwrap_or_default(), matches::words_of(target));
    let role = given(&target.role).and_then(|it| it.parse::<Role>().ok());
    let role = role.or((!seen.marks.tag.is_empty()).then_some(Role::Generic));
    let sought = Sought { name, role, seen, is_in_place: place.is_some() };
    let verdict = tab.read(|tree| {
        let anchors = words_of_place(target).map(|words| Anchors::of(tree, words));
        let is_in_place = |id: &NodeId| {
            anchors.as_ref().zip(tree.get(*id)).is_none_or(|(anchors, node)| {
                (anchors.is_exact() || !seen.is_place_exact)
                    && (!seen.is_in_record || anchors.share_record_with(tree, node))
            })
        };
        let judge = |is_wide| {
            let mut found = search(tree, place, &|nodes| sought.plausible(tree, nodes, is_wide));
            found.retain(is_in_place);
            sought.choose(tree, &found)
        };
        match judge(false) {
            exact @ Verdict::Found { is_healed: false, .. } => exact,
            _ => judge(true),
        }
    });
    let stop = |obstacle: Obstacle, cause: String, mut nodes: Vec<NodeId>| {
        if nodes.is_empty() && place.is_none() {
            nodes = tab.read(|tree| sought.neighbours(tree));
        }
        if nodes.is_empty() {
            nodes = matches::nearest(tab, words_of_place(target).unwrap_or(name));
        }
        nodes.truncate(CANDIDATES);
        Err(miss::with_candidates(tab, obstacle.miss(format!("{cause} Nothing was done to it.")), &nodes))
    };
    let (node, relation, is_healed) = match verdict {
        Verdict::Found { node, relation, is_healed } => (node, relation, is_healed),
        Verdict::Absent(near) => {
            return stop(Obstacle::Absent, format!("Nothing is clearly the flow's {words}."), near);
        }
        Verdict::Unsure(rivals) => {
            return stop(
                Obstacle::Ambiguous,
                format!("Several elements could be the flow's {words}."),
                rivals,
            );
        }
    };
    let risk = risk_of(tab, node);
    let is_pressed = tab.read(|tree| tree.get(node).is_some_and(|it| it.value.is_none()));
    let has_other_risk =
        risk.is_some_and(|(risk, is_sure)| risk != seen.risk && (is_sure || relation < Relation::Same));
    let is_known = !seen.marks.tag.is_empty() || relation < Relation::Equal;
    if is_pressed && ((has_other_risk && is_known) || (!seen.risk.is_empty() && relation < Relation::Same)) {
        return stop(
            Obstacle::Absent,
            format!("{} may not do what the flow's {words} did.", tab.words_for(node)),
            vec![node],
        );
    }
    if is_healed {
        // The control itself may be still to come.
        let is_loading = tab.is_unfinished() || tab.is_navigating() || tab.is_being_parsed();
        let began_at = *call.memory.borrow_mut().step.healing_since.get_or_insert(call.clock());
        if is_loading && call.clock() - began_at < PATIENCE_MS / 2.0 {
            return stop(Obstacle::Absent, format!("The flow's {words} has not come."), vec![node]);
        }
        let now = tab.read(|tree| {
            tree.get(node).map(|it| {
                format!("{} {}", it.role, quote(&recognition::name_of(tree, it, place.is_some()), 80))
            })
        });
        let change = if relation == Relation::Equal {
            "has moved".to_owned()
        } else {
            format!("is now {}", now.unwrap_or_default())
        };
        call.note(format!(
            "Healed: {} {} {change}.",
            given(&target.role).unwrap_or("element"),
            quote(name, 80)
        ));
        call.memory
            .borrow_mut()
            .sightings
            .iter_mut()
            .filter(|it| !it.healed.contains(target))
            .for_each(|it| it.healed.push(target.clone()));
    }
    Ok(node)
}

/// It keeps the element as it was before the operation's input.
pub fn note_sighting(call: &Call, tab: &Tab, target: &Locator, node: NodeId) {
    let writes = call.writes.get();
    let is_wanted = call.memory.borrow().sightings.as_ref().is_some_and(|all| {
        all.elements.len() < MAX_SIGHTINGS
            && all.of(target).is_none_or(|earlier| earlier.writes == writes && earlier.node != node)
    });
    let take = |tree: &Tree| {
        let own = tree.get(node)?;
        // Of a click on a button's icon or text, the button is meant.
        let above = tree.ancestors(own).take(2).find(|it| matches!(it.role, Role::Button | Role::Link));
        let found = above.filter(|_| !own.is_interactive()).unwrap_or(own);
        let anchors = words_of_place(target)
            .filter(|it| page::Ref::parse(it).is_none())
            .map(|words| Anchors::of(tree, words));
        let is_beside = |it: &&Node| it.id == found.id || (it.name == found.name && it.is_interactive());
        let place = anchors.as_ref().map(|anchors| {
            let around = |nodes: &[&Node]| match nodes.iter().any(is_beside) {
                true => nodes.iter().filter(|it| it.is_interactive()).map(|it| it.id).collect(),
                false => Vec::new(),
            };
            Vec::from_iter(anchors.search(tree, &around).into_iter().filter_map(|id| tree.get(id)))
        });
        let mut portrait = recognition::portrait(tree, found, place.as_deref());
        if let Some(anchors) = anchors {
            portrait.fingerprint.is_place_exact = anchors.is_exact();
            portrait.fingerprint.is_in_record = anchors.share_record_with(tree, found);
        }
        if portrait.name.is_empty() && !found.is_interactive() {
            portrait.name = tree.text(found, 100);
        }
        let is_toggle =
            matches!(found.role, Role::Checkbox | Role::Switch) && !found.states.contains(States::MIXED);
        let is_checked = is_toggle.then(|| found.states.contains(States::CHECKED));
        let is_control = found.is_interactive() && found.tag != "canvas";
        Some(Sighting {
            given: target.clone(),
            portrait,
            is_control,
            is_checked,
            is_secret: found.states.contains(States::SECRET),
            node,
            writes,
        })
    };
    let Some(mut sighting) = is_wanted.then(|| tab.read(take)).flatten() else { return };
    sighting.portrait.fingerprint.risk =
        risk_of(tab, node).map(|(risk, _)| risk.to_owned()).unwrap_or_default();
    if let Some(all) = &mut call.memory.borrow_mut().sightings {
        all.elements.retain(|it| it.given != *target);
        all.elements.push(sighting);
    }
}
