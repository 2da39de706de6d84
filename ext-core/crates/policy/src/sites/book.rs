//! How one session stands with each site.

use std::cell::{Cell, RefCell};
use std::collections::{BTreeMap, BTreeSet, VecDeque};
use std::rc::Rc;

use serde::{Deserialize, Serialize};
use wire::text::clip;
use wire::{Code, Result};

use super::names::{is_private_address, is_within, site_of};
use super::permissions::{Access, Grant, Grants, Lasting};
use crate::risk::Risk;
use crate::secrets::{Secrets, Source};

const TEXTS_KEPT: usize = 40;
/// A shorter text turns up in any request by chance.
const LEAST_TEXT_CHARS: usize = 4;
const TEXT_CHARS: usize = 200;

/// How closely a session is watched. It only ever rises.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub enum Oversight {
    /// The person's own commands.
    #[default]
    None,
    Settings,
    /// Consequential requests are held too.
    Requests,
    /// The person is asked for each site too.
    Sites,
}

/// What an agent could give away.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub enum Exposure {
    #[default]
    None,
    /// It has read a private site.
    Read,
    /// It has given a page text or an address since, which a link or a form may now carry.
    Wrote,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub enum Openness {
    Private,
    /// It has no cookies. A frame in another site gets no other storage of the person's.
    PublicInFrames,
    Public,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Standing {
    /// It is no site, or nobody is asked for sites.
    Open,
    Blocked,
    Allowed(Access),
    /// `None` until it has been looked up.
    Unasked(Option<Openness>),
}

/// It outlives the worker.
#[derive(Debug, Clone, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Visits {
    pub oversight: Oversight,
    pub exposure: Exposure,
    pub granted: Grants,
    /// The person said "not now".
    pub declined: BTreeSet<String>,
    /// As each was when the session first came to it.
    pub openness: BTreeMap<String, Openness>,
    typed: VecDeque<String>,
}

pub struct Sites {
    pub visits: RefCell<Visits>,
    /// The person is at work in the session's tabs, and nothing of them is read.
    pub is_handed_over: Cell<bool>,
    lasting: Rc<RefCell<Lasting>>,
    typed: RefCell<Option<Secrets>>,
}

impl Sites {
    pub fn new(lasting: Rc<RefCell<Lasting>>, visits: Visits) -> Rc<Self> {
        Rc::new(Self {
            visits: RefCell::new(visits),
            is_handed_over: Cell::default(),
            lasting,
            typed: RefCell::default(),
        })
    }

    pub fn oversight(&self) -> Oversight {
        self.visits.borrow().oversight
    }

    pub fn exposure(&self) -> Exposure {
        self.visits.borrow().exposure
    }

    /// Whether some page may be closed to it.
    pub fn restricts(&self) -> bool {
        match self.oversight() {
            Oversight::None => false,
            Oversight::Sites => true,
            _ => !self.lasting.borrow().settings.blocked.is_empty(),
        }
    }

    pub fn standing(&self, url: &str) -> Standing {
        let (visits, lasting) = (self.visits.borrow(), self.lasting.borrow());
        let Some(site) = self.restricts().then(|| site_of(url)).flatten() else { return Standing::Open };
        if lasting.settings.blocked.iter().any(|blocked| is_within(&site, blocked)) {
            return Standing::Blocked;
        }
        match visits.granted.sites.get(&site).or(lasting.granted.sites.get(&site)) {
            _ if visits.oversight < Oversight::Sites => Standing::Open,
            Some(access) => Standing::Allowed(*access),
            None if is_private_address(url) => Standing::Unasked(Some(Openness::Private)),
            None => Standing::Unasked(visits.openness.get(&site).copied()),
        }
    }

    /// To be asked before anything of a page or a frame goes to the agent, which is then taken to have read it.
    pub fn admit_reading(&self, url: &str, is_frame: bool) -> Result<()> {
        if self.is_handed_over.get() {
            return Err(Code::PersonIsActive
                .error("The person has taken over. Nothing can be read until they hand back."));
        }
        match self.standing(url) {
            Standing::Open | Standing::Unasked(Some(Openness::Public)) => Ok(()),
            Standing::Unasked(Some(Openness::PublicInFrames)) if is_frame => Ok(()),
            Standing::Allowed(_) => {
                if !self.is_public(url) {
                    self.expose(Exposure::Read);
                }
                Ok(())
            }
            Standing::Blocked | Standing::Unasked(_) => Err(self.refusal(url)),
        }
    }

    pub fn is_public(&self, url: &str) -> bool {
        site_of(url).is_some_and(|site| self.visits.borrow().openness.get(&site) == Some(&Openness::Public))
    }

    pub fn was_declined(&self, url: &str) -> bool {
        site_of(url).is_some_and(|site| self.visits.borrow().declined.contains(&site))
    }

    /// For a site that is not allowed, or not for this.
    pub fn refusal(&self, url: &str) -> wire::Error {
        let site = site_of(url).unwrap_or_default();
        match self.standing(url) {
            Standing::Blocked => {
                Code::UrlPolicyBlocked.error(format!("The person has blocked {site}. Go on without it."))
            }
            Standing::Allowed(_) => Code::PermissionDenied.error(format!(
                "The person allowed only reading on {site}. Tell them what you would change."
            )),
            _ if self.was_declined(url) => Code::ApprovalDenied
                .error(format!("The person refused {site} for now. Do not try it another way.")),
            _ => Code::SiteNotAllowed.error(format!(
                "The person has not allowed {site}. Ask with browser_session, action request."
            )),
        }
    }

    pub fn is_granted(&self, origin: &str, risk: Risk) -> bool {
        let grant = Grant { origin: origin.to_owned(), risk };
        self.visits.borrow().granted.grants.contains(&grant)
            || self.lasting.borrow().granted.grants.contains(&grant)
    }

    pub fn asks_every_change(&self, url: &str) -> bool {
        let watched = &self.lasting.borrow().settings.every_change;
        !watched.is_empty()
            && site_of(url).is_some_and(|site| watched.iter().any(|outer| is_within(&site, outer)))
    }

    pub fn expose(&self, exposure: Exposure) {
        let present = &mut self.visits.borrow_mut().exposure;
        *present = exposure.max(*present);
    }

    /// The agent gives a page text, a file, a script or an address.
    pub fn note_writing(&self) {
        if self.exposure() == Exposure::Read {
            self.expose(Exposure::Wrote);
        }
    }

    pub fn note_text(&self, text: &str) {
        self.note_writing();
        let text = clip(text.trim(), TEXT_CHARS).trim_end_matches('…').to_owned();
        if self.exposure() == Exposure::Wrote && text.chars().count() >= LEAST_TEXT_CHARS {
            let typed = &mut self.visits.borrow_mut().typed;
            typed.push_front(text);
            typed.truncate(TEXTS_KEPT);
            self.typed.take();
        }
    }

    /// Whether the agent's text is in it, as URLs, JSON, HTML or base64 would write that.
    pub fn holds_typed_text(&self, sent: &str) -> bool {
        let typed = &mut *self.typed.borrow_mut();
        let typed =
            typed.get_or_insert_with(|| Secrets::new(self.visits.borrow().typed.iter().map(String::as_str)));
        !typed.is_empty() && typed.hide(sent, Source::Log) != sent
    }
}
