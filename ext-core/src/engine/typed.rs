//! What tabwright has typed into secret fields, so that no reply, artifact or log shows it.

use std::cell::RefCell;
use std::rc::Rc;

use policy::secrets::{Secrets, Source};
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};
use wire::Result;
use wire::frames::Content;
use wire::requests::TabId;

use super::{Cx, Engine};

const KEY: &str = "typed";
const VERSION: u32 = 1;
const MAX_SECRETS: usize = 200;
/// From this length on, other sessions lose sight of it too. By what they lose, they could guess a shorter one.
const UNGUESSABLE_CHARS: usize = 12;

#[derive(Default)]
pub(super) struct Typed {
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
    version: u32,
    entries: Vec<Entry>,
}

impl Typed {
    /// For a session that holds the tabs for which `holds` is true.
    fn values(&self, session: &str, holds: impl Fn(TabId) -> bool) -> Vec<String> {
        let applies = |it: &&Entry| {
            it.session == session
                || it.tab.is_some_and(&holds)
                || it.value.chars().count() >= UNGUESSABLE_CHARS
        };
        self.entries.borrow().iter().filter(applies).map(|it| it.value.clone()).collect()
    }

    fn ready(&self, values: Vec<String>) -> Rc<Secrets> {
        let mut latest = self.latest.borrow_mut();
        latest.take_if(|(known, _)| *known != values);
        let make = || Rc::new(Secrets::new(values.iter().map(String::as_str)));
        let secrets = latest.as_ref().map_or_else(make, |(_, secrets)| secrets.clone());
        *latest = Some((values, secrets.clone()));
        secrets
    }

    pub(super) fn in_tab(&self, session: &str, tab: TabId) -> Rc<Secrets> {
        self.ready(self.values(session, |other| other == tab))
    }
}

impl Cx {
    /// To be called before the text goes into a secret field.
    pub fn remember_secret(&self, text: &str) {
        let (value, session) = (text.to_owned(), self.session.id.clone());
        let entry = Entry { value, session, tab: self.bound_tab().map(|tab| tab.id) };
        let mut entries = self.engine.typed.entries.borrow_mut();
        entries.retain(|other| *other != entry);
        entries.push(entry);
        let excess = entries.len().saturating_sub(MAX_SECRETS);
        entries.drain(..excess);
        // This storage is in memory, and Chromium empties it when the browser or the extension restarts.
        let saved = Saved { version: VERSION, entries: entries.clone() };
        self.engine.browser.fire("storage.session.set", json!([{ KEY: saved }]));
    }

    pub fn secrets(&self) -> Rc<Secrets> {
        self.engine.typed.ready(self.secret_values())
    }

    /// For text in tabwright's own words, which may quote a page's.
    pub fn hide_secrets(&self, text: &str) -> String {
        self.secrets().hide(text, Source::Reply).into_owned()
    }

    pub(super) fn secret_values(&self) -> Vec<String> {
        let holds = |id| self.engine.tab(id).is_some_and(|tab| tab.holding.session == self.session.id);
        self.engine.typed.values(&self.session.id, holds)
    }

    /// For an artifact. JSON stays JSON.
    pub(super) fn without_secrets(&self, content: Content) -> Content {
        let secrets = self.secrets();
        let Content::Text(mut text) = content else { return content };
        if !secrets.is_empty() {
            match serde_json::from_str::<Value>(&text) {
                Ok(mut json) => {
                    if secrets.hide_in_json(&mut json, Source::Reply) {
                        text = json.to_string();
                    }
                }
                Err(_) => drop(secrets.hide_in(&mut text, Source::Page)),
            }
        }
        Content::Text(text)
    }
}

impl Engine {
    pub(super) async fn restore_typed(&self) -> Result<()> {
        let stored = self.browser.api("storage.session.get", json!([KEY])).await?;
        if let Ok(Saved { version: VERSION, entries }) = Saved::deserialize(&stored[KEY]) {
            self.typed.entries.replace(entries);
        }
        Ok(())
    }
}
