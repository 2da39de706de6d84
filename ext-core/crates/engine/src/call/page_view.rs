//! A tab's page as it was last captured, for a front end that shows it in a way of its own.

use std::rc::Rc;

use page::files::Files;
use page::view::budget::Line;
use page::{Diff, Ref, Tree};
use tab::Tab;
use tab::read::announcing::{self, Lingering};
use tab::read::gaps;
use wire::{NodeId, Result, TabId};

use crate::call::exchange::Exchange;
use crate::state::engine::Engine;
use crate::state::session::Session;

pub struct PageView(Rc<Tab>);

impl PageView {
    /// Fails for a tab that is not the session's.
    pub fn of(exchange: &Exchange, tab: TabId) -> Result<Self> {
        exchange.own_tab(tab).map(Self)
    }

    pub fn all_of(engine: &Engine, session: &Session) -> Vec<Self> {
        engine.tabs_of(session).into_iter().map(Self).collect()
    }

    pub fn id(&self) -> TabId {
        self.0.id
    }

    /// Opened for the session, and not claimed from the person.
    pub fn is_created(&self) -> bool {
        self.0.holding.created
    }

    pub fn title(&self) -> String {
        self.0.title()
    }

    pub fn knows(&self, given: Ref) -> bool {
        self.0.model().refs.knows(given)
    }

    pub fn read<T>(&self, reading: impl FnOnce(&Tree) -> T) -> T {
        self.0.read(reading)
    }

    pub fn files<T>(&self, reading: impl FnOnce(&mut Files) -> Result<T>) -> Result<T> {
        self.0.files(reading)
    }

    pub fn outline(&self, exchange: &Exchange, scope: NodeId) -> Vec<Line> {
        exchange.outline(&self.0, scope)
    }

    /// With a line for each entry, for a pipe.
    pub fn plain_outline(&self, scope: NodeId) -> Vec<Line> {
        self.0.model_mut().outline(scope, None)
    }

    /// The field that gets the next keys, although it was left.
    pub fn parked_field(&self) -> Option<NodeId> {
        self.0.parked_field.get()
    }

    /// `changes_since_mark` counts from here.
    pub fn mark(&self) {
        let model = &mut *self.0.model_mut();
        model.page.mark();
        model.has_mark = true;
    }

    /// `None` if the document is new since then.
    pub fn changes_since_mark(&self) -> Option<Diff> {
        let model = &mut *self.0.model_mut();
        if model.has_mark { model.page.changes_since_mark() } else { Some(Diff::default()) }
    }

    /// What a read of `scope` leaves out.
    pub fn gaps_in(&self, scope: NodeId) -> Vec<String> {
        gaps::words_for_gaps(&self.0, &gaps::gaps_in(&self.0, &[scope]))
    }

    pub fn is_unfinished(&self) -> bool {
        self.0.is_unfinished()
    }

    /// The alerts and status messages that came and went.
    pub fn take_announcements(&self) -> Vec<String> {
        announcing::take(&self.0, Lingering::Waits)
    }
}
