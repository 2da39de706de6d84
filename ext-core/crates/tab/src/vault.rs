//! What tabwright has typed into secret fields, so that no reply, artifact or log shows it.

use std::cell::RefCell;
use std::rc::Rc;

use chrome::Browser;
use chrome::storage::{Record, Stored};
use policy::secrets::Secrets;
use serde::{Deserialize, Serialize};
use wire::{Result, TabId};

const RECORD: Record = Record::passing("typed", 1);
const MAX_SECRETS: usize = 200;
/// From this length on, other sessions lose sight of it too. By what they lose, they could guess a shorter one.
const UNGUESSABLE_CHARS: usize = 12;

#[derive(Default)]
pub struct Vault {
    entries: RefCell<Vec<Entry>>,
    /// The values that were last asked for, made ready.
    latest: RefCell<Option<(Vec<String>, Rc<Secrets>)>>,
}

#[derive(Clone, PartialEq, Serialize, Deserialize)]
struct Entry {
    value: String,
    session: String,
    tab: Option<TabId>,
    /// It came from the person's store, so it is kept in memory alone.
    #[serde(skip)]
    is_stored: bool,
}

#[derive(Serialize, Deserialize)]
struct Saved {
    entries: Vec<Entry>,
}

impl Vault {
    /// For a session that holds the tabs for which `holds` is true.
    pub fn values(&self, session: &str, holds: impl Fn(TabId) -> bool) -> Vec<String> {
        let applies = |it: &&Entry| {
            it.session == session
                || it.tab.is_some_and(&holds)
                || it.value.chars().count() >= UNGUESSABLE_CHARS
        };
        self.entries.borrow().iter().filter(applies).map(|it| it.value.clone()).collect()
    }

    pub fn ready(&self, values: Vec<String>) -> Rc<Secrets> {
        let mut latest = self.latest.borrow_mut();
        latest.take_if(|(known, _)| *known != values);
        // A page may show one in capitals. A plain word would hide too much that way.
        let is_distinct = |it: &&String| {
            it.len() >= UNGUESSABLE_CHARS || (it.len() > 6 && !it.chars().all(char::is_alphabetic))
        };
        let make = || {
            let recased =
                values.iter().filter(is_distinct).flat_map(|it| [it.to_uppercase(), it.to_lowercase()]);
            let recased = Vec::from_iter(recased.filter(|it| !values.contains(it)));
            Rc::new(Secrets::new(values.iter().chain(&recased).map(String::as_str)))
        };
        let secrets = latest.as_ref().map_or_else(make, |(_, secrets)| secrets.clone());
        *latest = Some((values, secrets.clone()));
        secrets
    }

    /// To be called before the text goes into a secret field.
    pub fn remember(&self, browser: &Browser, text: &str, session: &str, tab: Option<TabId>) {
        if !self.entries.borrow().iter().any(|it| it.is_stored && it.value.contains(text)) {
            self.add(Entry { value: text.to_owned(), session: session.to_owned(), tab, is_stored: false });
            let entries = self.entries.borrow().iter().filter(|it| !it.is_stored).cloned().collect();
            browser.fire(RECORD.overwrite(&Saved { entries }));
        }
    }

    /// As `remember`, for a value that the agent has never seen.
    pub fn remember_stored(&self, value: &str, session: &str, tab: TabId) {
        self.add(Entry {
            value: value.to_owned(),
            session: session.to_owned(),
            tab: Some(tab),
            is_stored: true,
        });
    }

    fn add(&self, entry: Entry) {
        let mut entries = self.entries.borrow_mut();
        entries.retain(|other| *other != entry);
        entries.push(entry);
        // An agent must not push a stored one out by typing others.
        if entries.len() > MAX_SECRETS {
            let oldest = entries.iter().position(|it| !it.is_stored).filter(|at| at + 1 < entries.len());
            entries.remove(oldest.unwrap_or(0));
        }
    }

    pub async fn restore(&self, browser: &Browser) -> Result<()> {
        if let Stored::Read(Saved { entries }) = RECORD.read(browser).await? {
            self.entries.replace(entries);
        }
        Ok(())
    }

    pub fn in_tab(&self, session: &str, tab: TabId) -> Rc<Secrets> {
        self.ready(self.values(session, |other| other == tab))
    }
}
