//! Lanes are sessions. A connection knows those that it made or joined, and may be attached to one.

use std::rc::Rc;

use engine::call::report;
use engine::{Engine, PageView, Request, Session};
use ops::sessions::finalize::Finalize;
use ops::sessions::name::Name;
use schemars::JsonSchema;
use serde::Deserialize;
use wire::{Code, Result, TabId};

use crate::reply::lines::happening_lines;
use crate::reply::sending::{self, Pausing};
use crate::shell::context::Shell;
use crate::shell::place::{PagePath, Place};
use crate::shell::{driver, reporting};

pub const SHARED: &str = "shared";
const ID_CHARS: usize = 12;
const CONNECTIONS_KEPT: usize = 64;

#[derive(Debug, Clone, Default, Deserialize, JsonSchema)]
pub struct LaneChoice {
    /// Omit for this connection's own lane. "new" makes a lane that outlives it; pass back the id from the reply's last line. "shared" starts in the person's active tab.
    #[schemars(length(max = 160))]
    pub group_id: Option<String>,
    /// With "new": the first page.
    pub initial_url: Option<String>,
    /// With "new": the tab group's title.
    #[schemars(length(max = 100))]
    pub group_name: Option<String>,
    /// With "new": the window for its tabs.
    pub window_id: Option<i64>,
}

/// The connections that know a lane, by their default sessions, each with whether it is attached.
#[derive(Default)]
struct Users(Vec<(String, bool)>);

fn standing(lane: &Session, connection: &str) -> Option<bool> {
    lane.slots
        .get::<Users>()
        .borrow()
        .0
        .iter()
        .find(|(user, _)| user == connection)
        .map(|(_, attached)| *attached)
}

fn note_user(lane: &Session, connection: &str, attached: bool) {
    let users = lane.slots.get::<Users>();
    let users = &mut users.borrow_mut().0;
    users.retain(|(user, _)| user != connection);
    users.insert(0, (connection.to_owned(), attached));
    users.truncate(CONNECTIONS_KEPT);
}

fn attached_lane(engine: &Engine, connection: &str) -> Option<Rc<Session>> {
    engine.sessions().into_iter().find(|lane| standing(lane, connection) == Some(true))
}

pub fn unknown_lane(id: &str) -> wire::Error {
    Code::InvalidRequest
        .error(format!("There is no lane {id:.40}: it was closed, or was idle too long. Start a new one."))
}

impl LaneChoice {
    fn id(&self) -> Option<&str> {
        self.group_id.as_deref().map(str::trim).filter(|id| !id.is_empty())
    }

    pub fn is_new(&self) -> bool {
        self.id() == Some("new")
    }

    /// The session in which the call starts.
    pub fn session(&self, request: &Request) -> Result<String> {
        let (engine, connection) = (&request.engine, request.default_session());
        if !self.is_new() && self.initial_url.as_deref().is_some_and(|url| !url.is_empty()) {
            return Err(
                Code::InvalidRequest.error("initial_url goes with group_id \"new\". Or use open URL.")
            );
        }
        match self.id() {
            None => {
                Ok(attached_lane(engine, connection).map_or(connection.to_owned(), |lane| lane.id.clone()))
            }
            Some("new") => Ok(engine.random_id(ID_CHARS)),
            Some(id) if id == SHARED || id == connection || engine.session(id).is_some() => Ok(id.to_owned()),
            Some(id) => Err(unknown_lane(id)),
        }
    }
}

pub fn is_in_shared_lane(shell: &Shell) -> bool {
    shell.lane().id == SHARED
}

/// One that `new` made, or that is another connection's.
pub fn is_in_made_lane(shell: &Shell) -> bool {
    let lane = shell.lane();
    !is_in_shared_lane(shell) && shell.connection.as_ref().is_some_and(|own| *own != lane.id)
}

/// What `%here%` stands for. It is the person's active tab only in a lane that works in their tabs.
pub async fn tab_here(shell: &Shell) -> Result<TabId> {
    let tabs = PageView::all_of(&shell.exchange.engine, &shell.lane());
    let current = shell.lane().current().and_then(|id| shell.view(id).ok());
    let is_confined = match is_in_shared_lane(shell) {
        true => current.as_ref().is_some_and(|tab| tab.is_created()),
        false => is_in_made_lane(shell) || shell.state.has_opened || tabs.iter().any(|tab| tab.is_created()),
    };
    if !is_confined {
        return driver::active_tab(shell).await;
    }
    let none =
        || Code::NoTab.error("This lane has no current tab. Use open URL, or tabs and then cd ~/tabs/ID.");
    current.map(|tab| tab.id()).ok_or_else(none)
}

pub fn connection(shell: &Shell) -> Result<String> {
    let in_chain =
        || Code::InvalidRequest.error("A step stays in its session. Use sessionId and browser_finalize.");
    shell.connection.clone().ok_or_else(in_chain)
}

/// Another connection's lanes are not listed: a lane's id is the key to it.
pub fn known_lanes(shell: &Shell) -> Vec<Rc<Session>> {
    let connection = shell.connection.as_deref().unwrap_or_default();
    let mut lanes = shell.exchange.engine.sessions();
    lanes.retain(|lane| {
        lane.id == connection || lane.id == shell.lane().id || standing(lane, connection).is_some()
    });
    lanes
}

/// Begins a call in its lane.
pub async fn arrive(shell: &mut Shell, choice: &LaneChoice) -> Result<()> {
    let (lane, connection) = (shell.lane(), connection(shell)?);
    note_user(&lane, &connection, standing(&lane, &connection).unwrap_or(false));
    if choice.is_new() {
        furnish_lane(shell, choice).await?;
    }
    start_where_the_person_is(shell).await;
    reporting::take_lane_notices(shell);
    Ok(())
}

async fn start_where_the_person_is(shell: &mut Shell) {
    if is_in_shared_lane(shell) && shell.lane().current().is_none() {
        let entering = async {
            let tab = driver::active_tab(shell).await?;
            driver::adopt(shell, tab).await?;
            driver::move_to(shell, Place::Page(PagePath::root(tab)))
        };
        if let Err(error) = entering.await {
            shell.notices.push(format!("(the person's active tab was not entered: {error})"));
        }
    }
}

/// Names a new lane and opens its first page. If that fails, the lane is closed again.
pub async fn furnish_lane(shell: &mut Shell, choice: &LaneChoice) -> Result<()> {
    let furnishing = async {
        let name = choice.group_name.as_deref().map(str::trim).filter(|name| !name.is_empty());
        driver::run(
            shell,
            &Name { name: format!("🐚 {:.100}", name.unwrap_or("agent")), window: choice.window_id },
        )
        .await?;
        if let Some(url) = choice.initial_url.clone().filter(|url| !url.is_empty()) {
            driver::open_tab(shell, url).await?;
            report::report_without_outline(&shell.exchange);
        }
        Ok(())
    };
    let furnished = furnishing.await;
    if furnished.is_err() {
        close_lane(shell, &shell.lane()).await?;
    }
    furnished
}

/// Goes on in another lane, which is started if there is none of that id.
pub fn switch_lane(shell: &mut Shell, id: &str) -> Result<()> {
    let (engine, responder) = (shell.exchange.engine.clone(), shell.exchange.responder());
    let next = sending::open(
        Request {
            flows: shell.exchange.stored_flows.clone(),
            secrets: shell.exchange.stored_secrets.clone(),
            engine,
            responder,
            tool: String::new(),
            default_session: None,
            notice: None,
        },
        Some(id),
        None,
    )?;
    shell.save_state();
    shell.exchange.leave_tab();
    next.images.swap(&shell.exchange.images);
    next.slots.get::<Pausing>().swap(&shell.exchange.slots.get());
    (shell.exchange, shell.has_closed_lane) = (next, false);
    shell.load_state();
    Ok(())
}

pub fn new_lane_id(shell: &Shell) -> String {
    shell.exchange.engine.random_id(ID_CHARS)
}

/// Makes this lane the one for the connection's calls that name none.
pub async fn attach(shell: &mut Shell) -> Result<()> {
    let connection = connection(shell)?;
    attached_lane(&shell.exchange.engine, &connection)
        .inspect(|former| note_user(former, &connection, false));
    note_user(&shell.lane(), &connection, true);
    start_where_the_person_is(shell).await;
    Ok(())
}

/// Returns how many tabs were closed, and how many went back to the person.
pub async fn close_lane(shell: &mut Shell, lane: &Session) -> Result<(usize, usize)> {
    let ending =
        driver::run(shell, &Finalize { other_session: Some(lane.id.clone()), ..Finalize::default() }).await?;
    shell.exchange.leave_tab();
    let fates = ending.fates.await;
    let (is_own, last_words) =
        (lane.id == shell.lane().id, happening_lines(report::happenings_of(&shell.exchange, lane)));
    shell.notices.extend(last_words);
    if is_own {
        (shell.has_closed_lane, shell.state.cwd) = (true, Place::Home);
    }
    let fates = fates.into_iter().map(|(_, fate)| fate).collect::<Result<Vec<_>>>()?;
    let released = fates.iter().flatten().count();
    Ok((fates.len() - released, released))
}

/// Only when another command follows, so that closing the last lane leaves none behind.
pub fn reopen_if_closed(shell: &mut Shell) -> Result<()> {
    if shell.has_closed_lane { switch_lane(shell, &connection(shell)?) } else { Ok(()) }
}
