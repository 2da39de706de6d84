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
        let make = || Rc::new(Secrets::new(values.iter().map(String::as_str)));
        let secrets = latest.as_ref().map_or_else(make, |(_, secrets)| secrets.clone());
        *latest = Some((values, secrets.clone()));
        secrets
    }

    /// To be called before the text goes into a secret field.
    pub fn remember(&self, browser: &Browser, text: &str, session: &str, tab: Option<TabId>) {
        let entry = Entry { value: text.to_owned(), session: session.to_owned(), tab };
        let mut entries = self.entries.borrow_mut();
        entries.retain(|other| *other != entry);
        entries.push(entry);
        let excess = entries.len().saturating_sub(MAX_SECRETS);
        entries.drain(..excess);
        browser.fire(RECORD.overwrite(&Saved { entries: entries.clone() }));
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
