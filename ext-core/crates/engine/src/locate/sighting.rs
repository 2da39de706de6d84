//! Whether a target is there for a person to see. Where that cannot be told, the answer says so.

use page::refs::Lookup;
use page::{Gap, Ref, Role};
use tab::Tab;
use tab::read::{gaps, selection, sight};
use tab::state::model::Depth;
use wire::locator::given;
use wire::text::{one_line, quote};
use wire::{Locator, NodeId};

use crate::call::gate::Call;
use crate::locate::choice::Want;
use crate::locate::element;
use crate::miss::{Attempt, Miss, Obstacle};

pub enum Sighting {
    Seen(NodeId),
    /// It is rendered, and does not show.
    Unseen(NodeId),
    /// With why no element was found.
    Absent(Miss),
    /// It may be there. With why that cannot be told.
    Unknown(Miss),
}

fn unknown(message: String) -> Sighting {
    Sighting::Unknown(Obstacle::Unmet.miss(message))
}

/// Among what was captured. Of several matches, the first that shows.
pub async fn sighting(call: &Call, target: &Locator) -> Attempt<Sighting> {
    let tab = call.page(Depth::Quick).await?;
    let located = element::locate(call, target, Want::READ).await;
    let rivals = std::mem::take(&mut call.memory.borrow_mut().matches);
    let (matches, missing) = match located {
        Ok(found) if rivals.is_empty() || target.index.is_some() => (vec![found.node], None),
        Ok(_) => (rivals, None),
        Err(error) if error.is(Obstacle::Ambiguous) && rivals.is_empty() => {
            return Ok(Sighting::Unknown(error));
        }
        Err(error) if error.is(Obstacle::Ambiguous) => (rivals, None),
        Err(error)
            if matches!(
                error.obstacle(),
                Some(Obstacle::Absent | Obstacle::Hidden | Obstacle::Covered | Obstacle::Replaced)
            ) =>
        {
            (Vec::new(), Some(error))
        }
        Err(error) => return Err(error),
    };
    if let Some(node) = sight::first_seen(&tab, &matches).await? {
        return Ok(Sighting::Seen(node));
    }
    if let Some(sighting) = sighting_outside_tree(&tab, target).await? {
        return Ok(sighting);
    }
    Ok(match (matches.first(), missing) {
        (Some(node), _) => Sighting::Unseen(*node),
        (None, error) => Sighting::Absent(error.unwrap_or_else(|| Obstacle::Absent.miss("Nothing matches."))),
    })
}

/// What an outline leaves out may still be in sight: behind a dialog, in an editor, or as decoration.
async fn sighting_outside_tree(tab: &Tab, target: &Locator) -> Attempt<Option<Sighting>> {
    let Some(name) = given(&target.name) else { return Ok(None) };
    let others = [&target.node_id, &target.selector, &target.query, &target.path, &target.from_step];
    if others.into_iter().any(|field| given(field).is_some())
        || target.index.is_some()
        || target.x.is_some()
        || target.has_place()
    {
        return Ok(None);
    }
    let role = given(&target.role).filter(|role| *role != "text");
    let (mut near, mut behind) = (Vec::new(), Vec::new());
    for saying in tab.model().page.sayings(name) {
        let has_role = |role: &str| role.parse().is_ok_and(|role| saying.roles.contains(&role));
        match saying.is_behind {
            true if role.is_none_or(has_role) => behind.push(saying.node),
            false if role.is_none() => near.push(saying.node),
            _ => {}
        }
    }
    let wanted = one_line(name);
    tab.read(|tree| {
        let editors = tree.iter().filter(|node| role.is_none() && node.attribute("editor").is_some());
        let has_line = |value: &str| value.lines().any(|line| one_line(line) == wanted);
        near.extend(editors.filter(|node| node.value.as_deref().is_some_and(has_line)).map(|node| node.id));
    });
    if let Some(node) = sight::first_seen(tab, &near).await? {
        return Ok(Some(Sighting::Seen(node)));
    }
    let message = || {
        format!("{} is on the page, but out of reach, as behind a dialog. Close that first.", quote(name, 80))
    };
    Ok(sight::first_seen(tab, &behind).await?.map(|_| unknown(message())))
}

/// Why a target that was not found may be there all the same.
pub async fn doubt_of_absence(tab: &Tab, target: &Locator) -> Attempt<Option<String>> {
    if let Some(given) = given(&target.node_id).and_then(Ref::parse) {
        return doubt_of_ref(tab, given).await;
    }
    let mut is_no_row = given(&target.role).and_then(|role| role.parse().ok()).is_some_and(|role: Role| {
        role.is_dialog() || role.is_landmark() || matches!(role, Role::Alert | Role::Status | Role::Tooltip)
    });
    if let Some(selector) = given(&target.selector) {
        let selection = selection::select(tab, selector).await?;
        if let Some(cap) = selection.cap(selector) {
            return Ok(Some(format!("{cap}. Narrow it")));
        }
        if selection.misses_a_frame {
            return Ok(Some("a frame did not answer".to_owned()));
        }
        // An id names one element, so one that has been met is nowhere else.
        let is_name = |id: &&str| id.chars().all(|letter| letter.is_alphanumeric() || "-_".contains(letter));
        if let Some(id) = selector.strip_prefix('#').filter(is_name) {
            if selection.shown.len() + selection.hidden.len() > 0 {
                return Ok(None);
            }
            is_no_row |= tab.model().page.unfinished().saw_leave(id);
        }
    }
    if tab.is_being_parsed() {
        return Ok(Some("the page is still loading".to_owned()));
    }
    let is_text = given(&target.role).is_none_or(|role| role == "text") && given(&target.selector).is_none();
    let mut places = Vec::new();
    let gaps = tab.model().gaps();
    for gap in &gaps {
        let is_editor = |id| tab.read(|tree| tree.get(id).is_some_and(|node| node.value.is_some()));
        match *gap {
            Gap::Cut => return Ok(Some(gaps::words_for_gap(tab, Gap::Cut))),
            Gap::Window(id) if is_no_row || (is_editor(id) && !is_text) => {}
            Gap::Frame(id) | Gap::Window(id) => places.push(id),
        }
    }
    let seen = sight::first_seen(tab, &places).await?;
    let gap =
        gaps.into_iter().find(|gap| seen.is_some_and(|id| [Gap::Frame(id), Gap::Window(id)].contains(gap)));
    Ok(gap.map(|gap| {
        format!("{}. Filter or scroll it, or check a ref or a role outside it", gaps::words_for_gap(tab, gap))
    }))
}

async fn doubt_of_ref(tab: &Tab, given: Ref) -> Attempt<Option<String>> {
    let (node, former) = match tab.read_with_refs(|tree, refs| refs.look_up(tree, given)) {
        Lookup::Unknown => {
            return Ok(Some(format!("{given} is not a ref of this page. Use a name or a selector")));
        }
        Lookup::Same(_) | Lookup::Rebound(_) => return Ok(None),
        Lookup::Stale { node, shown, .. } => (node, shown),
    };
    let (may_be_undrawn, is_in_tree, is_relabelled) = {
        let page = &tab.model().page;
        let now = page.tree().get(node);
        let is_relabelled =
            now.is_some_and(|now| page.tree().label(now) != former.label && !now.name.is_empty());
        (page.unfinished().may_be_undrawn(page.tree(), node), now.is_some(), is_relabelled)
    };
    // A row that is used for another record keeps its buttons, and the ref's own is gone.
    let may_show = tab.world(node.document).is_ok() && (is_relabelled || !is_in_tree);
    Ok(match may_show && sight::first_seen(tab, &[node]).await?.is_some() {
        true if is_in_tree => Some(format!("{given} is now {}", tab.words_for(node))),
        true => Some(format!("{given} is on the page, but out of reach, as behind a dialog")),
        false => may_be_undrawn.then(|| format!("{given} was in a list that draws only the rows in view")),
    })
}
