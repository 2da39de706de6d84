//! What this process answers without the browser.

use front::tools::max_chars;
use serde_json::{Value, json};
use wire::Result;
use wire::frames::{Reply, ToolCall};

use super::Client;
use super::event::text;
use crate::artifacts::{self, Stored};
use crate::{bridge, util};

impl Client {
    pub(super) async fn answer_locally(&self, tool: &str, arguments: &Value) -> Result<Option<Reply>> {
        let argument = |name| text(arguments, name);
        Ok(match (tool, argument("mode")) {
            ("browser_observe", Some("artifact")) => {
                let stored =
                    self.artifact(argument("uri").unwrap_or_default(), argument("sessionId")).await?;
                let inline = argument("delivery") != Some("artifact");
                Some(artifacts::page::render(&stored, argument("cursor"), inline, max_chars(arguments))?)
            }
            ("browser_list_profiles", _) => {
                let profiles = super::listing::connected(&self.settings).await;
                let reply = json!({"ok": true, "status": "completed", "result": {"profiles": profiles}});
                Some(Reply { text: reply.to_string(), ..Reply::default() })
            }
            ("domshell_about", _) => {
                Some(Reply { text: format!("{:#}", self.about().await), ..Reply::default() })
            }
            _ => None,
        })
    }

    /// An artifact of the session `named`, or else of any session that this client has used.
    pub async fn artifact(&self, uri: &str, named: Option<&str>) -> Result<Stored> {
        let (session, id) = artifacts::parse_uri(uri)?;
        if !named.map_or_else(|| self.sessions().iter().any(|used| used == session), |named| named == session)
        {
            return Err(artifacts::not_found());
        }
        self.promises.kept(Some(id)).await;
        self.settings.artifacts.find(session, id)
    }

    /// None, where callers cannot be told apart.
    pub fn artifacts(&self) -> Vec<Stored> {
        let sessions = if self.unnamed == super::Unnamed::Own { self.sessions() } else { Vec::new() };
        sessions.iter().flat_map(|session| self.settings.artifacts.list(session)).collect()
    }

    fn sessions(&self) -> Vec<String> {
        let mut sessions = Vec::from(util::lock(&self.used_sessions).clone());
        let default = self.settings.session.clone().filter(|session| !sessions.contains(session));
        sessions.extend(default);
        sessions
    }

    async fn about(&self) -> Value {
        let connections = bridge::discover(&self.settings.home).await;
        let greeting = connections.iter().map(|it| &it.greeting).min_by_key(|greeting| greeting.managed);
        let bridge = self.settings.ports.bridge.or(greeting.and_then(|greeting| greeting.websocket));
        json!({
            "mcp_server_version": crate::util::VERSION,
            "extension_bridged": greeting.is_some(),
            "extension_version": greeting.map(|greeting| &greeting.profile.extension_version),
            "extension_grouping": greeting.is_some(),
            "extension_connected_at": greeting.map(|greeting| &greeting.connected_at),
            "ws_bridge_port": bridge.map(|address| address.port()),
            "ws_bridge_host": bridge.map(|address| address.ip()),
            "mcp_port": self.settings.ports.mcp.map(|address| address.port()),
        })
    }

    /// Ends the configured session, or else every named one, in each connected profile. Starts no browser.
    /// With `ends_all`, the sessions of running clients end too.
    pub async fn stop_sessions(&self, ends_all: bool) -> Vec<Result<Reply>> {
        let session = &self.settings.session;
        let tool = if ends_all { "stop_all_sessions" } else { "stop_sessions" };
        let (events, _) = tokio::sync::mpsc::unbounded_channel();
        let mut replies = Vec::new();
        for link in self.links.all().await {
            let arguments = session.as_ref().map_or(json!({}), |session| json!({ "sessionId": session }));
            let call = ToolCall {
                secrets: Vec::new(),
                flows: Vec::new(),
                id: 0,
                tool: tool.into(),
                arguments,
                default_session: None,
                notice: None,
                client: None,
            };
            replies.push(async { link?.call(call, &events).await }.await);
        }
        match session {
            Some(session) => self.bindings.release(session),
            None => self.bindings.release_all(),
        }
        replies
    }
}
