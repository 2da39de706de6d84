//! One caller of the tools, whichever front end it came through: an MCP connection or a command.

mod bindings;
mod event;
mod link;
pub mod listing;
mod local;
pub mod obstacles;
mod profiles;
mod promises;
mod settings;

use std::collections::VecDeque;
use std::sync::{Arc, Mutex};

use front::{DEFAULT_MAX_CHARS, tools};
use serde_json::Value;
use tokio::sync::mpsc;
use tokio_util::task::AbortOnDropHandle;
use wire::frames::{Caller, Reply, ToolCall};
use wire::{Code, Error, Result};

use self::bindings::Bindings;
use self::event::text;
use self::profiles::Links;
use self::promises::Promises;
use crate::util;

pub use self::event::{Event, Question};

pub use self::settings::{Ports, Settings, Unnamed};

pub const MAX_REQUEST_BYTES: usize = 4 << 20;
/// How many sessions a client remembers, so as to read their artifacts without naming them.
const REMEMBERED_SESSIONS: usize = 256;

pub struct Client {
    settings: Arc<Settings>,
    own_session: String,
    unnamed: Unnamed,
    promises: Promises,
    links: Arc<Links>,
    bindings: Bindings,
    used_sessions: Mutex<VecDeque<String>>,
}

/// A call under way. Dropping it cancels the call.
pub struct Running {
    tool: String,
    events: mpsc::UnboundedReceiver<Event>,
    _task: AbortOnDropHandle<()>,
}

impl Running {
    pub async fn next(&mut self) -> Event {
        self.events.recv().await.unwrap_or_else(|| {
            let lost =
                Code::BrowserOperationFailed.error("The call ended without a reply. Look at the page.");
            Event::Reply(tools::failure(&self.tool, &lost.uncertain(), DEFAULT_MAX_CHARS))
        })
    }
}

impl Client {
    pub fn new(settings: Arc<Settings>, unnamed: Unnamed) -> Arc<Self> {
        let own_session = util::random_id(12);
        let caller = Caller {
            own_session: own_session.clone(),
            policy: settings.policy.clone(),
            idle: settings.idle,
            is_managed: false,
        };
        let promises = Promises::default();
        Arc::new(Self {
            links: Links::new(settings.clone(), caller, promises.clone()),
            bindings: Bindings::new(&settings, own_session.clone()),
            used_sessions: Mutex::default(),
            settings,
            own_session,
            unnamed,
            promises,
        })
    }

    /// `caller` is what the calling program calls itself.
    pub fn start(self: &Arc<Self>, tool: &str, arguments: Value, caller: Option<String>) -> Running {
        let (sender, events) = mpsc::unbounded_channel();
        let (client, name) = (self.clone(), tool.to_owned());
        let task = tokio::spawn(async move {
            let (session, max_chars) = (client.session_named_in(&arguments), tools::max_chars(&arguments));
            let reply = client.execute(&name, arguments, caller, &sender).await.unwrap_or_else(|error| {
                client.settings.audit.refusal(
                    session.as_ref().unwrap_or(&client.own_session),
                    &name,
                    error.status(),
                );
                tools::failure(&name, &error, max_chars)
            });
            let _ = sender.send(Event::Reply(reply));
        });
        Running { tool: tool.to_owned(), events, _task: AbortOnDropHandle::new(task) }
    }

    /// Waits for the artifacts that replies have promised, so that the process can exit.
    pub async fn finish(&self) {
        self.promises.kept(None).await;
    }

    /// Whether a call has run in the session that ends with this client, and has not ended it.
    pub fn has_own_session(&self) -> bool {
        self.bindings.of(&self.own_session).is_some()
    }

    /// The browser ends the client's own session when the sockets close, and cannot ask for this then.
    pub fn erase_own_artifacts(&self) {
        self.settings.artifacts.erase(&self.own_session);
    }

    async fn execute(
        &self,
        tool: &str,
        arguments: Value,
        client: Option<String>,
        events: &mpsc::UnboundedSender<Event>,
    ) -> Result<Reply> {
        if arguments.to_string().len() > MAX_REQUEST_BYTES {
            return Err(oversized());
        }
        let arguments = tools::check(tool, arguments)?;
        if let Some(reply) = self.answer_locally(tool, &arguments).await? {
            return Ok(reply);
        }
        let default_session = self
            .settings
            .session
            .clone()
            .or_else(|| (self.unnamed == Unnamed::Fresh).then(|| util::random_id(12)));
        let session = self.session_named_in(&arguments).or_else(|| default_session.clone());
        let session = session.unwrap_or_else(|| self.own_session.clone());
        let (link, notice) = self
            .links
            .choose(text(&arguments, "profile").or(text(&arguments, "profileId")), self.bindings.of(&session))
            .await?;

        // A file that cannot be read is named once a secret is asked for.
        let secrets = crate::secrets::list(&self.settings.home).unwrap_or_default();
        let flows = self.settings.flows.library.list();
        let call = ToolCall {
            id: 0,
            tool: tool.to_owned(),
            arguments,
            default_session,
            notice,
            client,
            secrets,
            flows,
        };
        let reply = link.call(call, events).await;
        // Also when no reply came, so that a retry cannot land in another profile.
        let ran_in = reply.as_ref().map_or(Some(&session), |reply| reply.session.as_ref());
        if let Some(session) = ran_in {
            self.remember(session);
            if tool == "browser_finalize" && reply.as_ref().is_ok_and(|reply| !reply.is_error) {
                self.bindings.release(session);
            } else {
                self.bindings.bind(session, &link.greeting);
            }
        }
        reply
    }

    fn session_named_in(&self, arguments: &Value) -> Option<String> {
        let lane = text(arguments, "group_id").filter(|lane| !matches!(*lane, "new" | "shared"));
        text(arguments, "sessionId").or(lane).map(String::from)
    }

    fn remember(&self, session: &str) {
        let mut used = util::lock(&self.used_sessions);
        used.retain(|other| other != session);
        used.push_front(session.to_owned());
        used.truncate(REMEMBERED_SESSIONS);
    }
}

pub fn oversized() -> Error {
    let limit = MAX_REQUEST_BYTES >> 20;
    Code::LimitExceeded.error(format!("A request holds at most {limit} MiB. Send less at a time."))
}
