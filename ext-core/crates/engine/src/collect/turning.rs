//! Finds the control that leads on through a list, and presses it if that is all that it does.

use chrome::probe;
use page::records::paging::{Pager, pager_of};
use page::refs::Lookup;
use page::{Node, Ref, States};
use policy::risk::Finding;
use tab::Tab;
use tab::state::model::Depth;
use wire::choices::Clicking;
use wire::{Code, Locator, NodeId, Result};

use super::job::Job;
use crate::act::pointer;
use crate::call::gate::Call;
use crate::locate::choice::Want;
use crate::locate::element;
use crate::locate::judging::{self, Act};
use crate::miss::Obstacle;

pub enum Way {
    On(NodeId),
    /// The pager says that this is the last page.
    Ended,
    /// There is no pager.
    None,
    Unclear,
    /// By these words of the page.
    Doubted(String),
}

/// A ref ends with its page, so its name and role stand for it.
pub fn lasting(tab: &Tab, next: &Locator) -> Locator {
    let named = tab.read_with_refs(|tree, refs| {
        let (Lookup::Same(id) | Lookup::Rebound(id)) =
            refs.look_up(tree, Ref::parse(next.node_id.as_deref()?)?)
        else {
            return None;
        };
        let node = tree.get(id)?;
        let name = Some(tree.label(node))
            .filter(|it| !it.is_empty())
            .or_else(|| node.attribute("icon").map(str::to_owned));
        Some(Locator { name: Some(name.unwrap_or_else(|| node.description.clone())), ..Locator::default() })
    });
    named.unwrap_or_else(|| next.clone())
}

async fn is_dead(tab: &Tab, node: NodeId) -> Result<bool> {
    Ok(tab.has_state(node, States::DISABLED) || tab.peek(probe::leads_nowhere(node)).await?)
}

pub async fn way_on(call: &Call, job: &mut Job) -> Result<Way> {
    let tab = call.page(Depth::AfterAction).await?;
    let Some(bounds) = tab.peek(probe::list_bounds(job.document, &job.recipe, job.rows)).await? else {
        return Ok(Way::Unclear);
    };
    let (id, pages) = (|local| NodeId { document: job.document, local }, job.page_prints.len() as u32);
    let rivals = Vec::from_iter(bounds.rivals.into_iter().map(id));
    let pager = tab.read(|tree| {
        Some(pager_of(tree, (tree.get(id(bounds.first))?, tree.get(id(bounds.last))?), &rivals, pages))
    });
    let Some(Pager { onward, previous, has_later_pages, is_past_first }) = pager else {
        return Ok(Way::Unclear);
    };
    let marked = bounds.marked_next.map(id).filter(|it| tab.read(|tree| tree.get(*it).is_some()));
    let has_previous = match previous.filter(|_| pages == 1 && job.total.is_none()) {
        Some(previous) => {
            !is_dead(&tab, previous).await?
                && tab.read(|tree| {
                    tree.get(previous)
                        .is_some_and(|it| it.attribute("href").is_some_and(|it| !it.ends_with('#')))
                })
        }
        None => false,
    };
    job.began_late |= pages == 1 && (is_past_first || has_previous);
    let next = match &job.next {
        None => onward.first().copied().or(marked),
        Some(next) => match element::locate(
            call,
            next,
            Want { takes_first: true, ..Want::suiting(Node::is_interactive) },
        )
        .await
        {
            // On the first page it is likelier a slip than the end.
            Err(miss)
                if matches!(miss.obstacle(), Some(Obstacle::Absent | Obstacle::Hidden)) && job.has_turned =>
            {
                return Ok(Way::Ended);
            }
            found => Some(found?.node),
        },
    };
    Ok(match next {
        Some(next)
            if job.next.is_some()
                && job.has_turned
                && !tab.read(|tree| tree.get(next).is_some_and(Node::is_interactive)) =>
        {
            Way::Ended
        }
        Some(next) if is_dead(&tab, next).await? => Way::Ended,
        Some(next) => Way::On(next),
        None if has_later_pages => Way::Unclear,
        None if bounds.doubt.is_some() => Way::Doubted(bounds.doubt.unwrap_or_default()),
        None if previous.is_some() => Way::Ended,
        None => Way::None,
    })
}

pub async fn press(call: &Call, tab: &Tab, control: NodeId) -> Result<()> {
    let intent = tab.peek(probe::intent(control)).await?;
    if let Some(Finding::Sure(risk)) = judging::judge(tab, control, intent.as_ref(), Act::Click).finding {
        let message = format!(
            "{} {}, so it was not pressed. Give another as next.",
            tab.words_for(control),
            risk.effect()
        );
        return Err(Code::TargetUnsuitable.error(message));
    }
    call.allow_navigation();
    pointer::click(call, &tab.locator_of(control).unwrap_or_default(), &Clicking::PLAIN).await?;
    call.allow_navigation();
    Ok(())
}
