//! Aims a click and arms its guard while the page is still being captured, which saves two waits.
//! It goes by the model as it was, and counts only if the fresh one gives the same element.

use std::rc::Rc;

use chrome::presence::Place;
use chrome::probe::{self, Aim, Gesture};
use page::Ref;
use page::search::by_name;
use tab::Tab;
use wire::locator::given;
use wire::times::steps::HEAD_START_MS;
use wire::{Locator, NodeId};

use crate::act::aim::Aimed;
use crate::act::guard::Guard;

pub struct HeadStart<'t> {
    aimed: Aimed,
    guard: Guard<'t>,
    at: f64,
}

/// The element that a locator most likely means, if it can be told without asking the page.
pub fn guess(tab: &Tab, target: &Locator) -> Option<NodeId> {
    // An armed guard would withhold the person's click too, and the hooks must hear of earlier saves before any input.
    let saves = tab.saves.borrow();
    if tab.share.borrow().place != Place::Behind
        || saves.is_busy(tab.browser().now())
        || saves.hooks_know_of_requests
        || target.has_place()
    {
        return None;
    }
    let model = tab.model();
    let node = match (given(&target.node_id), given(&target.name)) {
        (Some(id), _) => model.refs.node_of(Ref::parse(id)?)?,
        (None, Some(name)) => *by_name(model.page.tree(), name, given(&target.role)).first()?,
        (None, None) => return None,
    };
    (model.top == Some(node.document)).then_some(node)
}

impl<'t> HeadStart<'t> {
    /// `None` unless the element can be clicked as it lies, with no scrolling.
    pub async fn take(tab: &'t Rc<Tab>, node: Option<NodeId>) -> Option<Self> {
        let guard = Guard::expected(tab, node?, Gesture::Click);
        let node = guard.node;
        let Aim::Ready { point, intent } =
            tab.unless_navigating(tab.peek(probe::aim_and_arm(node))).await.ok()??
        else {
            return None;
        };
        Some(Self { aimed: Aimed { tab: tab.clone(), node, point, intent }, guard, at: tab.browser().now() })
    }

    pub fn if_for(self, node: NodeId) -> Option<(Aimed, Guard<'t>)> {
        (self.aimed.node == node && self.aimed.tab.browser().now() - self.at <= HEAD_START_MS)
            .then_some((self.aimed, self.guard))
    }
}
