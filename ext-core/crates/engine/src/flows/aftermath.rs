//! What followed some input: the address, the page's writes, and its messages.

use page::recognition::messages::{self, Hindrance, Message};
use tab::Tab;
use wire::NodeId;

use crate::call::exchange::Exchange;
use crate::session::saves::WriteLog;

pub use tab::saves::outcomes::{Ending, SaveOutcome};

/// The moment before.
#[derive(Clone, Default)]
pub struct Moment {
    pub url: String,
    writes: u64,
    inputs: u32,
    commits: u32,
    shown: Vec<Message>,
    hindrances: Vec<Hindrance>,
    announced: Vec<(u32, u32)>,
}

#[derive(Clone, Default)]
pub struct Aftermath {
    pub from: String,
    pub to: String,
    pub has_input: bool,
    pub has_loaded: bool,
    /// Those that are new.
    pub hindrances: Vec<Hindrance>,
    pub requests: Vec<SaveOutcome>,
    /// Those that have come, whether or not they have stayed.
    pub news: Vec<Message>,
    pub shown: Vec<Message>,
}

fn readable_tab(exchange: &Exchange) -> Option<std::rc::Rc<Tab>> {
    exchange.bound_tab().filter(|tab| !tab.is_gone() && tab.check_origin().is_ok())
}

impl Moment {
    /// It takes the page as the last operation left it.
    pub fn now(exchange: &Exchange, reads_messages: bool) -> Self {
        let (writes, inputs) =
            (exchange.session.slots.get::<WriteLog>().borrow().count(), exchange.writes.get());
        let Some(tab) = readable_tab(exchange) else { return Self { writes, inputs, ..Self::default() } };
        let announced =
            tab.announcements.borrow().iter().map(|(document, it)| (*document, it.number)).collect();
        let (shown, hindrances) = if reads_messages {
            tab.read(|tree| (messages::shown(tree), messages::hindrances(tree)))
        } else {
            Default::default()
        };
        Self { url: tab.url(), writes, inputs, commits: tab.commits(), shown, hindrances, announced }
    }

    pub fn requests_since(&self, exchange: &Exchange) -> Vec<SaveOutcome> {
        exchange.session.slots.get::<WriteLog>().borrow().since(self.writes)
    }

    pub fn aftermath(&self, exchange: &Exchange, reads_messages: bool) -> Aftermath {
        let Self { url: to, shown, inputs, commits, mut hindrances, .. } =
            Self::now(exchange, reads_messages);
        hindrances.retain(|it| commits != self.commits || !self.hindrances.contains(it));
        // A banner that each page of the site has is no news.
        let is_old = |new: &Message| {
            self.shown.iter().any(|old| old.text == new.text && (old.node == new.node || to != self.url))
        };
        let mut news = Vec::from_iter(shown.iter().filter(|it| !is_old(it)).cloned());
        for tab in readable_tab(exchange).iter().filter(|_| reads_messages) {
            for (document, heard) in tab.announcements.borrow().iter() {
                let node = NodeId { document: *document, local: heard.local };
                let standing = shown.iter().find(|it| it.node == node && it.text == heard.text);
                let message =
                    standing.cloned().unwrap_or(Message { node, text: heard.text.clone(), is_error: false });
                if !self.announced.contains(&(*document, heard.number)) && !news.contains(&message) {
                    news.push(message);
                }
            }
        }
        Aftermath {
            from: self.url.clone(),
            to,
            has_input: inputs != self.inputs,
            has_loaded: commits != self.commits,
            hindrances,
            requests: self.requests_since(exchange),
            news,
            shown,
        }
    }
}

impl Aftermath {
    /// The first write that went wrong, and that the page did not make good by sending it again.
    pub fn failed_request(&self) -> Option<&SaveOutcome> {
        let path = |it: &SaveOutcome| it.request.split('?').next().map(str::to_owned);
        let is_made_good = |at: usize, it: &SaveOutcome| {
            let may_be_retried = matches!(it.ending, Ending::Cancelled | Ending::Status(401 | 429 | 503));
            may_be_retried
                && self
                    .requests
                    .iter()
                    .skip(at)
                    .any(|later| later.ending.is_good() && path(later) == path(it))
        };
        self.requests
            .iter()
            .enumerate()
            .find(|(at, it)| !it.ending.is_good() && !is_made_good(*at, it))
            .map(|(_, it)| it)
    }
}
