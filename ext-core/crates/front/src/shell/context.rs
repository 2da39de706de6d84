//! One call's shell: its lane, its state, and what it has printed.

use std::collections::{BTreeMap, VecDeque};
use std::rc::Rc;

use engine::{Exchange, PageView, Sequel, Session, Task};
use serde_json::Value;
use wire::{Error, Result, TabId};

use crate::shell::arguments::Arguments;
use crate::shell::declaration::Declaration;
use crate::shell::pager::Block;
use crate::shell::place::{self, PagePath, Place};
use crate::shell::secrecy::SecretFields;
use crate::shell::syntax::Bindings;

pub type Handler = for<'s> fn(&'s mut Shell, Arguments) -> Task<'s, Result<()>>;

pub type Command = Declaration<Handler>;

/// What a lane keeps between calls. Each call works on a copy, so calls side by side do not move each other.
#[derive(Clone)]
pub struct State {
    pub cwd: Place,
    /// The session's current tab when the last call ended. If a tool has changed that, the shell follows.
    pub followed: Option<TabId>,
    pub variables: BTreeMap<String, String>,
    pub history: VecDeque<(usize, String)>,
    pub unread: Rc<Vec<Block>>,
    /// The last call ended astray, which matters to a script that is sent line by line.
    pub is_astray: bool,
    /// The shell has opened a tab here, so `%here%` never again means the person's.
    pub has_opened: bool,
    /// The scripts and bookmarks of a read-only caller, which must not reach the profile's.
    pub unstored: Rc<BTreeMap<String, Value>>,
}

impl Default for State {
    fn default() -> Self {
        let variables = [("SHELL", "tabwright"), ("TERM", "dumb"), ("PS1", "tabwright$ ")];
        let variables =
            variables.into_iter().map(|(name, value)| (name.to_owned(), value.to_owned())).collect();
        let (cwd, followed, history, unread, is_astray, has_opened, unstored) = Default::default();
        Self { cwd, followed, variables, history, unread, is_astray, has_opened, unstored }
    }
}

/// How many calls are working on a copy of the lane's state.
#[derive(Default)]
struct Copies(usize);

/// One call's shell.
pub struct Shell {
    pub commands: &'static [Command],
    /// In the lane that `group` last switched to.
    pub exchange: Rc<Exchange>,
    /// The session of calls that name none. A step of a chain has none, and cannot change its lane.
    pub connection: Option<String>,
    pub has_closed_lane: bool,
    pub state: State,

    pub command: &'static str,
    pub bindings: Bindings,
    pub depth: usize,
    pub deadline: f64,
    pub commands_run: usize,
    /// Nothing follows the running command, so it may take the room for an outline.
    pub ends_call: bool,
    /// What follows the running line.
    pub after_line: Sequel,
    /// What follows the running command.
    pub sequel: Sequel,
    pub fields: SecretFields,
    pub setback: Setback,
    /// A path into a tab of the person's takes it into the lane.
    pub may_claim: bool,
    pub refusal: Option<Error>,

    pub input: Option<Vec<Row>>,
    pub output: Vec<Row>,
    /// They go before the line's output, and into no pipe.
    pub notices: Vec<String>,
    pub is_read_by_command: bool,
    /// The line's `>`, for a command that writes its file by itself.
    pub saving: Option<ops::shown::saving::Saving>,
    pub bytes_printed: usize,
}

#[derive(Clone, Default)]
pub struct Setback {
    pub has_failed: bool,
    /// A move did not happen, so the working directory is not the one that later lines mean.
    pub is_astray: bool,
}

/// One line of output.
#[derive(Clone)]
pub struct Row {
    pub text: String,
    /// The path or the URL that it lists, which a loop takes in place of its text.
    pub item: Option<String>,
}

impl From<String> for Row {
    fn from(text: String) -> Self {
        Self { text, item: None }
    }
}

impl Row {
    pub fn listing(text: String, item: String) -> Self {
        Self { text, item: Some(item) }
    }

    pub fn joined(rows: &[Self]) -> String {
        rows.iter().flat_map(|row| [row.text.as_str(), "\n"]).collect()
    }
}

impl Shell {
    pub fn new(commands: &'static [Command], exchange: &Rc<Exchange>, connection: Option<String>) -> Self {
        let mut shell = Self {
            commands,
            exchange: exchange.clone(),
            sequel: Sequel::Other,
            connection,
            has_closed_lane: false,
            state: State::default(),
            command: "shell",
            bindings: Bindings::default(),
            depth: 0,
            deadline: f64::INFINITY,
            commands_run: 0,
            ends_call: false,
            after_line: Sequel::Other,
            fields: Default::default(),
            setback: Default::default(),
            may_claim: true,
            refusal: None,
            input: None,
            output: Vec::new(),
            notices: Vec::new(),
            is_read_by_command: false,
            saving: None,
            bytes_printed: 0,
        };
        shell.load_state();
        shell
    }

    pub fn is_step(&self) -> bool {
        self.connection.is_none()
    }

    pub fn load_state(&mut self) {
        let (session, bound) = (self.exchange.session.clone(), self.exchange.tab_id());
        self.state = session.slots.get::<State>().borrow().clone();
        let copies = session.slots.get::<Copies>();
        // While another call runs, the current tab is wherever its paths have led.
        let moved =
            session.current().filter(|_| copies.borrow().0 == 0 && session.current() != self.state.followed);
        copies.borrow_mut().0 += 1;
        if let Some(tab) = bound.or(moved).filter(|tab| self.tab().ok() != Some(*tab)) {
            self.state.cwd = Place::Page(PagePath::root(tab));
        }
        self.leave_closed_tab();
    }

    pub fn save_state(&mut self) {
        self.leave_closed_tab();
        if let Ok(tab) = self.tab() {
            // It is the lane's own, as it has not closed.
            let _ = self.exchange.switch_to(tab);
        }
        let session = self.exchange.session.clone();
        (self.state.followed, self.state.is_astray) = (session.current(), self.setback.is_astray);
        session.slots.get::<State>().replace(std::mem::take(&mut self.state));
        session.slots.get::<Copies>().replace_with(|copies| Copies(copies.0.saturating_sub(1)));
    }

    /// Not to another tab: a line that was meant for the closed one must not land there.
    pub fn leave_closed_tab(&mut self) {
        if let Some(tab) = self.tab().ok().filter(|tab| self.view(*tab).is_err()) {
            self.notices.push(format!("(tab {tab} is gone; now in ~)"));
            self.state.cwd = Place::Home;
        }
    }

    /// The tab of the working directory.
    pub fn tab(&self) -> Result<TabId> {
        match &self.state.cwd {
            Place::Page(path) => Ok(path.tab),
            _ => Err(place::not_in_a_tab()),
        }
    }

    pub fn lane(&self) -> Rc<Session> {
        self.exchange.session.clone()
    }

    pub fn print_all(&mut self, lines: impl IntoIterator<Item = impl AsRef<str>>) {
        lines.into_iter().for_each(|line| self.print(line));
    }

    /// For a reader only: a pipe or a loop does not get it.
    pub fn remark(&mut self, text: impl AsRef<str>) {
        if !self.is_read_by_command {
            self.print(text);
        }
    }

    pub fn view(&self, tab: TabId) -> Result<PageView> {
        PageView::of(&self.exchange, tab)
    }

    pub fn print(&mut self, text: impl AsRef<str>) {
        // Before a pipe can cut it.
        let text = self.exchange.hide_secrets(text.as_ref());
        text.split('\n').for_each(|line| self.add_row(line.to_owned().into()));
    }

    pub fn print_rows(&mut self, rows: impl IntoIterator<Item = Row>) {
        for Row { text, item } in rows {
            match item {
                Some(item) => self.add_row(Row::listing(
                    self.exchange.hide_secrets(&text),
                    self.exchange.hide_secrets(&item),
                )),
                None => self.print(text),
            }
        }
    }

    fn add_row(&mut self, row: Row) {
        self.bytes_printed = self.bytes_printed.saturating_add(row.text.len() + size_of::<Row>());
        self.output.push(row);
    }
}

impl Drop for Shell {
    fn drop(&mut self) {
        self.save_state();
    }
}
