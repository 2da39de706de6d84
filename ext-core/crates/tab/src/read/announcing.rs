//! Alerts and status messages that no list of changes shows, as they came and went between two replies.

use chrome::cdp::runtime::BindingCall;
use chrome::probe::{Announcement, AnnouncementRole};
use page::{Node, States, Tree};
use wire::NodeId;
use wire::text::quote;

use crate::tab::Tab;

const MAX_KEPT: usize = 100;
const MAX_TOLD: usize = 8;
const TEXT_CHARS: usize = 200;

/// What to do with a message that is still on the page.
#[derive(Clone, Copy, PartialEq)]
pub enum Lingering {
    /// The reply shows it as part of the page.
    IsShown,
    /// It took the place of one just like it, so the reply shows no change.
    IsRepeated,
    /// A later reply will show it.
    Waits,
}

/// Only the probe's own world is heard.
pub(crate) fn hear(tab: &Tab, session: Option<&str>, call: &BindingCall) {
    let document = tab.state.borrow().frames.iter().find_map(|(_, frame)| {
        let world = frame.world.as_ref()?;
        let is_caller = world.session.as_deref() == session && call.execution_context_id == world.context;
        (is_caller && tab.may_read(&frame.url)).then_some(world.document)
    });
    let heard = serde_json::from_str::<Announcement>(&call.payload);
    let (Some(document), Ok(heard), Ok(())) = (document, heard, tab.check_origin()) else { return };
    let kept = &mut *tab.announcements.borrow_mut();
    kept.retain(|(own, it)| {
        *own != document || (it.number != heard.number && Some(it.number) != heard.follows)
    });
    for (_, replaced) in kept.iter_mut().filter(|(own, it)| (*own, it.local) == (document, heard.local)) {
        replaced.stays = replaced.stays.map(|_| false);
    }
    kept.push((document, heard));
    kept.drain(..kept.len().saturating_sub(MAX_KEPT));
}

fn is_in(tree: &Tree, document: u32, message: &Announcement) -> bool {
    let shows = |node: &Node| !node.states.contains(States::UNSEEN) && !tree.text(node, 1).is_empty();
    message.stays == Some(true) && tree.get(NodeId { document, local: message.local }).is_some_and(shows)
}

fn is_progress(message: &Announcement) -> bool {
    let text = message.text.trim_end();
    (text.ends_with("...") || text.ends_with('…')) && text.split(' ').count() <= 2
}

/// Notices for the messages that a capture has caught up with, or whose document is gone.
pub fn take(tab: &Tab, lingering: Lingering) -> Vec<String> {
    let mut told: Vec<(String, usize)> = Vec::new();
    tab.announcements.borrow_mut().retain(|(document, message)| {
        let is_alive = tab.world(*document).is_ok();
        let root = NodeId { document: *document, local: 1 };
        let (stands, is_drawn) = tab.read(|tree| (is_in(tree, *document, message), tree.get(root).is_some()));
        let fate = match lingering {
            _ if is_alive && message.stays.is_none() => return true,
            _ if is_alive && !is_drawn => return false,
            // Such as "Loading…", which is over.
            _ if !stands && is_progress(message) => return false,
            _ if !stands => "came and went",
            Lingering::IsRepeated => "came again",
            _ => return lingering == Lingering::Waits,
        };
        let role = if message.role == AnnouncementRole::Alert { "alert" } else { "status" };
        let notice = format!("{role} {} {fate}", quote(&message.text, TEXT_CHARS));
        match told.iter_mut().find(|(said, _)| *said == notice) {
            Some((_, count)) => *count += 1,
            None => told.push((notice, 1)),
        }
        false
    });
    // Alerts outlast status messages, and the newest the oldest.
    let mut left_out = 0;
    while told.len() > MAX_TOLD {
        told.remove(told.iter().position(|(notice, _)| !notice.starts_with("alert")).unwrap_or(0));
        left_out += 1;
    }
    let write = |(notice, count): (String, usize)| match count {
        1 => notice + ".",
        _ => format!("{notice} {count} times."),
    };
    let others = (left_out > 0).then(|| format!("{left_out} other messages came and went."));
    others.into_iter().chain(told.into_iter().map(write)).collect()
}
