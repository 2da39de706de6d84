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
    /// What a plain yes means.
    pub yes: Option<String>,
    /// The other answers, each with its id and its label.
    pub choices: Vec<(String, String)>,
    /// Takes a boolean, or a choice's id. It closes when the question is over.
    pub answer: oneshot::Sender<Value>,
}

impl Question {
    /// Leaves it unanswered when there is no terminal.
    pub async fn ask_at_terminal(mut self) {
        let others = self.choices.iter().map(|(id, label)| format!(", {id}: {label}"));
        let prompt = format!(
            "{}\ny: {}{}\nAllow? [y/N] ",
            self.text,
            self.yes.as_deref().unwrap_or("Allow"),
            String::from_iter(others)
        );
        let typed =
            tokio::select! { typed = terminal::ask(&prompt) => typed, () = self.answer.closed() => None };
        let Some(typed) = typed.map(|line| line.trim().to_lowercase().replace(' ', "-")) else { return };
        let is_choice = self.choices.iter().any(|(id, _)| *id == typed);
        let _ = self.answer.send(if is_choice {
            typed.into()
        } else {
            matches!(typed.as_str(), "y" | "yes").into()
        });
    }
}

pub fn text<'a>(arguments: &'a Value, name: &str) -> Option<&'a str> {
    arguments.get(name)?.as_str()
}
