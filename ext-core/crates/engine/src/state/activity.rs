//! What the agents have done lately, for the person to look through. It outlives sessions and the worker.

use std::cell::{Cell, RefCell};
use std::collections::VecDeque;
use std::rc::Rc;

use chrome::Browser;
use chrome::storage::Record;
use serde::{Deserialize, Serialize};
use ts_rs::TS;
use wire::Result;
use wire::frames::AuditRecord;
use wire::times::person::ACTIVITY_SAVE_MS;

const RECORD: Record = Record::passing("activity", 1);
const KEPT: usize = 500;

#[derive(Clone, Serialize, Deserialize, TS)]
pub struct Deed {
    /// Milliseconds since the epoch.
    at: f64,
    record: AuditRecord,
}

#[derive(Default, Serialize, Deserialize)]
struct Deeds {
    deeds: VecDeque<Deed>,
}

pub struct Activity {
    browser: Browser,
    kept: RefCell<Deeds>,
    is_unsaved: Cell<bool>,
}

impl Activity {
    pub fn new(browser: Browser) -> Rc<Self> {
        Rc::new(Self { browser, kept: RefCell::default(), is_unsaved: Cell::default() })
    }

    pub async fn restore(&self) -> Result<()> {
        self.kept.replace(RECORD.read(&self.browser).await?.ok().unwrap_or_default());
        Ok(())
    }

    pub fn add(self: &Rc<Self>, record: AuditRecord) {
        let deeds = &mut self.kept.borrow_mut().deeds;
        deeds.push_back(Deed { at: self.browser.now(), record });
        deeds.drain(..deeds.len().saturating_sub(KEPT));
        if !self.is_unsaved.replace(true) {
            let own = self.clone();
            self.browser.spawn(async move {
                own.browser.sleep(ACTIVITY_SAVE_MS).await;
                own.is_unsaved.set(false);
                own.browser.fire(RECORD.overwrite(&*own.kept.borrow()));
            });
        }
    }

    /// The oldest first.
    pub fn deeds(&self) -> Vec<Deed> {
        self.kept.borrow().deeds.iter().cloned().collect()
    }
}
