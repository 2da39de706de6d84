//! Alerts and status messages that no list of changes shows, as they came and went between two replies.

use page::{NodeId, States, Tree};
use serde::Deserialize;
use serde_json::Value;
use wire::text::quote;

use super::Tab;

const MAX_KEPT: usize = 100;
const MAX_TOLD: usize = 8;
const TEXT_CHARS: usize = 200;

#[derive(Clone, Copy, Deserialize, strum::Display)]
#[serde(rename_all = "lowercase")]
#[strum(serialize_all = "lowercase")]
enum Kind {
    Alert,
    Status,
}

/// See `announcements.ts` in the probe. It comes when the message does, and again at the next capture.
#[derive(Deserialize)]
struct Announcement {
    #[serde(skip)]
    document: u32,
    number: u32,
    local: u32,
    role: Kind,
    text: String,
    follows: Option<u32>,
    stays: Option<bool>,
}

impl Announcement {
    fn is_in(&self, tree: &Tree) -> bool {
        let node = tree.get(NodeId { document: self.document, local: self.local });
        self.stays == Some(true)
            && node
                .is_some_and(|node| !node.states.contains(States::UNSEEN) && !tree.text(node, 1).is_empty())
    }
}

#[derive(Default)]
struct Announcements(Vec<Announcement>);

/// What to do with a message that is still on the page.
#[derive(Clone, Copy, PartialEq)]
pub enum Standing {
    /// The reply shows it as part of the page.
    IsShown,
    /// It took the place of one just like it, so the reply shows no change.
    IsRepeated,
    /// A later reply will show it.
    Waits,
}

impl Tab {
    /// Takes a `Runtime.bindingCalled`. Only the probe's own world is heard.
    pub(super) fn hear_announcement(&self, session: Option<&str>, call: &Value) {
        let document = {
            let frames = &self.state.borrow().frames;
            let origins = self.origins();
            frames.iter().find_map(|(_, frame)| {
                let world = frame.world.as_ref()?;
                let is_caller =
                    world.session.as_deref() == session && call["executionContextId"] == world.context;
                (is_caller && origins.check_frame(&frame.url).is_ok()).then_some(world.document)
            })
        };
        let heard = serde_json::from_str::<Announcement>(call["payload"].as_str().unwrap_or_default());
        let (Some(document), Ok(heard), Ok(())) = (document, heard, self.check_origin()) else { return };
        let slot = self.slots.get::<Announcements>();
        let kept = &mut slot.borrow_mut().0;
        kept.retain(|it| {
            it.document != document || (it.number != heard.number && Some(it.number) != heard.follows)
        });
        for replaced in kept.iter_mut().filter(|it| (it.document, it.local) == (document, heard.local)) {
            replaced.stays = replaced.stays.map(|_| false);
        }
        kept.push(Announcement { document, ..heard });
        kept.drain(..kept.len().saturating_sub(MAX_KEPT));
    }

    /// Notices for the messages that a capture has caught up with, or whose document is gone.
    pub fn take_announcements(&self, standing: Standing) -> Vec<String> {
        let slot = self.slots.get::<Announcements>();
        let mut told: Vec<(String, usize)> = Vec::new();
        slot.borrow_mut().0.retain(|message| {
            let is_alive = self.world(message.document).is_ok();
            let root = NodeId { document: message.document, local: 1 };
            let (stands, is_drawn) = self.read(|tree, _| (message.is_in(tree), tree.get(root).is_some()));
            let fate = match standing {
                _ if is_alive && message.stays.is_none() => return true,
                _ if is_alive && !is_drawn => return false,
                _ if !stands => "came and went",
                Standing::IsRepeated => "came again",
                _ => return standing == Standing::Waits,
            };
            let notice = format!("{} {} {fate}", message.role, quote(&message.text, TEXT_CHARS));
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
}
