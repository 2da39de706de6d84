//! One call, as any command makes it.

use std::sync::Arc;

use serde_json::Value;
use wire::Content;
use wire::frames::Reply;

use super::output::FAILED;
use crate::client::{Client, Event, Settings, Unnamed};
use crate::util;

pub fn status_of(reply: &Reply) -> u8 {
    if reply.is_error { FAILED } else { 0 }
}

/// A client whose person is at the terminal.
#[derive(Clone)]
pub struct Caller {
    pub client: Arc<Client>,
    pub settings: Arc<Settings>,
}

impl Caller {
    pub fn new(settings: Settings) -> Self {
        let settings = Arc::new(settings);
        Self { client: Client::new(settings.clone(), Unnamed::Own), settings }
    }

    /// `None` when Ctrl+C cancelled it.
    pub async fn call(&self, tool: &str, arguments: Value) -> Option<Reply> {
        let mut running = self.client.start(tool, arguments);
        let reply = async move {
            loop {
                match running.next().await {
                    Event::Reply(reply) => return reply,
                    Event::Question(question) => drop(tokio::spawn(question.ask_at_terminal())),
                    Event::Progress { .. } | Event::Roots(_) => {}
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
