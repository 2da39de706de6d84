//! One call, as any command makes it.

use std::sync::Arc;

use serde_json::Value;
use wire::Content;
use wire::frames::Reply;

use super::output::{AWAITS_APPROVAL, FAILED};
use crate::client::{Client, Event, Settings, Unnamed};
use crate::util;

pub fn status_of(reply: &Reply) -> u8 {
    let envelope: Value = serde_json::from_str(&reply.text).unwrap_or_default();
    match reply.is_error {
        true => FAILED,
        false if envelope["status"] == "approval_required" => AWAITS_APPROVAL,
        false => 0,
    }
}

/// A client whose person is at the terminal.
#[derive(Clone)]
pub struct Caller {
    pub client: Arc<Client>,
    pub settings: Arc<Settings>,
    name: &'static str,
}

impl Caller {
    pub fn new(settings: Settings, name: &'static str) -> Self {
        let settings = Arc::new(settings);
        Self { client: Client::new(settings.clone(), Unnamed::Own), settings, name }
    }

    /// `None` when Ctrl+C cancelled it.
    pub async fn call(&self, tool: &str, arguments: Value) -> Option<Reply> {
        self.call_telling(tool, arguments, |_, _| {}).await
    }

    /// `progress` gets how much is done, and of how much.
    pub async fn call_telling(
        &self,
        tool: &str,
        arguments: Value,
        progress: impl Fn(u32, u32),
    ) -> Option<Reply> {
        let mut running = self.client.start(tool, arguments, Some(self.name.to_owned()));
        let reply = async move {
            loop {
                match running.next().await {
                    Event::Reply(reply) => return reply,
                    Event::Question(question) => drop(tokio::spawn(question.ask_at_terminal())),
                    Event::Progress { done, total, .. } => progress(done, total),
                    Event::Roots(_) => {}
                }
            }
        };
        tokio::select! {
            reply = reply => Some(reply),
            Ok(()) = tokio::signal::ctrl_c() => None,
        }
    }

    /// A terminal cannot show them. They are kept apart from the session, which may end with this command.
    pub fn save_pictures(&self, reply: Reply) {
        for image in reply.images {
            let content = Content::Base64(image.base64);
            match self.settings.artifacts.store("", &util::random_id(16), &image.mime_type, content) {
                Ok(stored) => util::warn(format_args!("The picture is in {}", stored.path.display())),
                Err(error) => util::warn(error),
            }
        }
    }
}
