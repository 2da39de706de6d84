//! Lanes are sessions. A connection knows those that it made or joined, and may be attached to one.

use std::rc::Rc;

use policy::Tier;
use schemars::JsonSchema;
use serde::Deserialize;
use serde_json::json;
use wire::frames::HostRequest;
use wire::requests::TabId;
use wire::step::Step;
use wire::{Code, Result};

use super::Shell;
use super::driver::step;
use super::places::{PagePath, Place};
use crate::engine::{DEFAULT_TIMEOUT_MS, Engine, Request, Session};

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

    pub(super) fn is_new(&self) -> bool {
        self.id() == Some("new")
    }

    /// The session in which the call starts.
    pub(super) fn session(&self, request: &Request) -> Result<String> {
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
            Some("new") => Ok(engine.browser.random_id(ID_CHARS)),
            Some(id) if id == SHARED || id == connection || engine.session(id).is_some() => Ok(id.to_owned()),
            Some(id) => Err(unknown_lane(id)),
        }
    }
}

impl Shell<'_> {
    pub(super) fn lane(&self) -> Rc<Session> {
        self.cx().session.clone()
    }

    pub(super) fn is_in_shared_lane(&self) -> bool {
        self.lane().id == SHARED
    }

    /// One that `new` made, or that is another connection's.
    pub(super) fn is_in_made_lane(&self) -> bool {
        let lane = self.lane();
        !self.is_in_shared_lane() && self.connection.as_ref().is_some_and(|own| *own != lane.id)
    }

    /// What `%here%` stands for. It is the person's active tab only in a lane that works in their tabs.
    pub(super) async fn tab_here(&self) -> Result<TabId> {
        let tabs = self.cx().engine.tabs_of(&self.lane());
        let current = self.lane().current().and_then(|id| self.cx().own_tab(id).ok());
        let is_confined = match self.is_in_shared_lane() {
            true => current.as_ref().is_some_and(|tab| tab.holding.created),
            false => {
                self.is_in_made_lane() || self.state.has_opened || tabs.iter().any(|tab| tab.holding.created)
            }
        };
        if !is_confined {
            return self.active_tab().await;
        }
        let none = || {
            Code::NoTab.error("This lane has no current tab. Use open URL, or tabs and then cd ~/tabs/ID.")
        };
        current.map(|tab| tab.id).ok_or_else(none)
    }

    pub(super) fn connection(&self) -> Result<String> {
        let in_chain =
            || Code::InvalidRequest.error("A step stays in its session. Use sessionId and browser_finalize.");
        self.connection.clone().ok_or_else(in_chain)
    }

    /// Another connection's lanes are not listed: a lane's id is the key to it.
    pub(super) fn known_lanes(&self) -> Vec<Rc<Session>> {
        let connection = self.connection.as_deref().unwrap_or_default();
        let mut lanes = self.cx().engine.sessions();
        lanes.retain(|lane| {
            lane.id == connection || lane.id == self.lane().id || standing(lane, connection).is_some()
        });
        lanes
    }

    /// Begins a call in its lane.
    pub(super) async fn arrive(&mut self, choice: &LaneChoice) -> Result<()> {
        let (lane, connection) = (self.lane(), self.connection()?);
        note_user(&lane, &connection, standing(&lane, &connection).unwrap_or(false));
        if choice.is_new() {
            self.furnish_lane(choice).await?;
        }
        self.start_where_the_person_is().await;
        self.take_lane_notices();
        Ok(())
    }

    async fn start_where_the_person_is(&mut self) {
        if self.is_in_shared_lane() && self.lane().current().is_none() {
            let entering = async {
                let tab = self.active_tab().await?;
                self.adopt(tab).await?;
                self.move_to(Place::Page(PagePath::root(tab)))
            };
            if let Err(error) = entering.await {
                self.notices.push(format!("(the person's active tab was not entered: {error})"));
            }
        }
    }

    /// Names a new lane and opens its first page. If that fails, the lane is closed again.
    pub(super) async fn furnish_lane(&mut self, choice: &LaneChoice) -> Result<()> {
        let furnishing = async {
            if let Some(id) = choice.window_id {
                let window = self.chrome("windows.get", json!([id])).await.unwrap_or_default();
                if window["type"] != "normal" {
                    return Err(
                        Code::InvalidRequest.error(format!("There is no normal window {id}. Run windows."))
                    );
                }
                self.lane().state.borrow_mut().window = Some(id);
            }
            let name = choice.group_name.as_deref().map(str::trim).filter(|name| !name.is_empty());
            self.cx().name_session(&format!("🐚 {:.100}", name.unwrap_or("agent"))).await;
            if let Some(url) = choice.initial_url.clone().filter(|url| !url.is_empty()) {
                self.open_tab(Step { url: Some(url), ..step("navigate") }).await?;
                self.cx().report_without_outline();
            }
            Ok(())
        };
        let furnished = furnishing.await;
        if furnished.is_err() {
            self.close_lane(&self.lane()).await?;
        }
        furnished
    }

    /// Goes on in another lane, which is started if there is none of that id.
    pub(super) fn switch_lane(&mut self, id: &str) -> Result<()> {
        let (engine, responder) = (self.cx().engine.clone(), self.cx().responder());
        let next = Request { engine, responder, tool: String::new(), default_session: None, notice: None }
            .open(Some(id))?;
        self.save_state();
        self.cx().leave_tab();
        next.images.swap(&self.cx().images);
        next.so_far.swap(&self.cx().so_far);
        next.resumption.set(self.cx().resumption.get());
        (self.later_lane, self.has_closed_lane) = (Some(next), false);
        self.load_state();
        Ok(())
    }

    pub(super) fn new_lane_id(&self) -> String {
        self.cx().engine.browser.random_id(ID_CHARS)
    }

    /// Makes this lane the one for the connection's calls that name none.
    pub(super) async fn attach(&mut self) -> Result<()> {
        let connection = self.connection()?;
        attached_lane(&self.cx().engine, &connection).inspect(|former| note_user(former, &connection, false));
        note_user(&self.lane(), &connection, true);
        self.start_where_the_person_is().await;
        Ok(())
    }

    /// Returns how many tabs were closed, and how many went back to the person.
    pub(super) async fn close_lane(&mut self, lane: &Session) -> Result<(usize, usize)> {
        let cx = self.cx();
        let closes_tabs = cx.engine.tabs_of(lane).iter().any(|tab| tab.holding.created);
        let tier = if closes_tabs { Tier::Write } else { Tier::Read };
        cx.permit_ending(lane).await?;
        cx.guarded("finalize", tier, DEFAULT_TIMEOUT_MS, async { Ok(()) }).await?;
        cx.leave_tab();
        let fates = cx.engine.end_session(lane, |_| None).await;
        drop(cx.ask_host(HostRequest::EraseArtifacts { session: lane.id.clone() }));
        let (is_own, last_words) = (lane.id == cx.session.id, super::happening_lines(cx.happenings_of(lane)));
        self.notices.extend(last_words);
        if is_own {
            (self.has_closed_lane, self.state.cwd) = (true, Place::Home);
        }
        let fates = fates.into_iter().map(|(_, fate)| fate).collect::<Result<Vec<_>>>()?;
        let released = fates.iter().flatten().count();
        Ok((fates.len() - released, released))
    }

    /// Only when another command follows, so that closing the last lane leaves none behind.
    pub(super) fn reopen_if_closed(&mut self) -> Result<()> {
        if self.has_closed_lane { self.switch_lane(&self.connection()?) } else { Ok(()) }
    }
}
