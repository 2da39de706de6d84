//! The browser as a filesystem. Each command reads the engine's page model, or becomes one of its steps.

mod arguments;
mod calls;
mod commands;
mod complete;
mod declaration;
mod driver;
mod interpreter;
mod lanes;
pub mod manual;
mod output;
mod pager;
mod places;
mod scripting;
mod secrecy;
mod setback;
mod stored;
mod syntax;
mod unread;

use std::collections::{BTreeMap, VecDeque};
use std::rc::Rc;

use wire::Error;
use wire::requests::TabId;

use self::pager::Block;
use self::places::{PagePath, Place};
use self::syntax::Bindings;
use crate::engine::Cx;
use crate::engine::widgets::focus::Sequel;

pub use calls::{STEP, Start, complete, execute, resolve_path, run_command, with_own_time};
pub use commands::all as commands;
pub use declaration::{Command, Kind, ToolForm};
pub use lanes::LaneChoice;
pub use output::happening_lines;
pub use syntax::lines;

/// What a lane keeps between calls. Each call works on a copy, so calls side by side do not move each other.
#[derive(Clone)]
struct State {
    cwd: Place,
    /// The session's current tab when the last call ended. If a tool has changed that, the shell follows.
    followed: Option<TabId>,
    variables: BTreeMap<String, String>,
    history: VecDeque<(usize, String)>,
    unread: Rc<Vec<Block>>,
    /// The last call ended astray, which matters to a script that is sent line by line.
    is_astray: bool,
    /// The shell has opened a tab here, so `%here%` never again means the person's.
    has_opened: bool,
    /// The scripts and bookmarks of a read-only caller, which must not reach the profile's.
    unstored: Rc<BTreeMap<String, serde_json::Value>>,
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
pub struct Shell<'c> {
    first_lane: &'c Cx,
    /// The lane that `group` switched to.
    later_lane: Option<Cx>,
    /// The session of calls that name none. A step of a chain has none, and cannot change its lane.
    connection: Option<String>,
    has_closed_lane: bool,
    state: State,

    command: &'static str,
    bindings: Bindings,
    depth: usize,
    deadline: f64,
    commands_run: usize,
    /// Nothing follows the running command, so it may take the room for an outline.
    ends_call: bool,
    /// What follows the running line.
    after_line: Sequel,
    fields: secrecy::Fields,
    setback: setback::Setback,
    /// A path into a tab of the person's takes it into the lane.
    may_claim: bool,
    refusal: Option<Error>,

    input: Option<String>,
    output: String,
    /// They go before the line's output, and into no pipe.
    notices: Vec<String>,
    is_read_by_command: bool,
    bytes_printed: usize,
}

impl<'c> Shell<'c> {
    fn new(cx: &'c Cx, connection: Option<String>) -> Self {
        let mut shell = Self {
            first_lane: cx,
            later_lane: None,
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
            output: String::new(),
            notices: Vec::new(),
            is_read_by_command: false,
            bytes_printed: 0,
        };
        shell.load_state();
        shell
    }

    fn cx(&self) -> &Cx {
        self.later_lane.as_ref().unwrap_or(self.first_lane)
    }

    fn is_step(&self) -> bool {
        self.connection.is_none()
    }

    fn load_state(&mut self) {
        let (session, bound) = (self.cx().session.clone(), self.cx().bound_tab().map(|tab| tab.id));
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

    fn save_state(&mut self) {
        self.leave_closed_tab();
        if let Ok(tab) = self.tab() {
            // It is the lane's own, as it has not closed.
            let _ = self.cx().switch_to(tab);
        }
        let session = self.cx().session.clone();
        (self.state.followed, self.state.is_astray) = (session.current(), self.setback.is_astray);
        session.slots.get::<State>().replace(std::mem::take(&mut self.state));
        session.slots.get::<Copies>().replace_with(|copies| Copies(copies.0.saturating_sub(1)));
    }

    /// Not to another tab: a line that was meant for the closed one must not land there.
    fn leave_closed_tab(&mut self) {
        if let Some(tab) = self.tab().ok().filter(|tab| self.cx().own_tab(*tab).is_err()) {
            self.notices.push(format!("(tab {tab} is gone; now in ~)"));
            self.state.cwd = Place::Home;
        }
    }
}

impl Drop for Shell<'_> {
    fn drop(&mut self) {
        self.save_state();
    }
}
