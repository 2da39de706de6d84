//! What a running call tells its caller.

use serde_json::Value;
use tokio::sync::oneshot;
use wire::frames::Reply;

use crate::terminal;

pub enum Event {
    Progress {
        done: u32,
        total: u32,
        message: String,
    },
    Question(Question),
    /// Asks in which folders the client works. Dropping it says that it names none.
    Roots(oneshot::Sender<Vec<std::path::PathBuf>>),
    /// The last event.
    Reply(Reply),
}

/// Dropping it says that nobody could be asked.
pub struct Question {
    pub text: String,
    pub answer: oneshot::Sender<bool>,
}

impl Question {
    /// Leaves it unanswered when there is no terminal.
    pub async fn ask_at_terminal(self) {
        if let Some(answer) = terminal::confirm(&self.text).await {
            let _ = self.answer.send(answer);
        }
    }
}

pub fn text<'a>(arguments: &'a Value, name: &str) -> Option<&'a str> {
    arguments.get(name)?.as_str()
}
