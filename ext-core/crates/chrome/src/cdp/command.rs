//! A CDP method with its parameters, and the type of its answer.

use serde::de::DeserializeOwned;
use serde_json::{Value, json};
use wire::TabId;

use crate::answer::Answer;
use crate::api::Api;

#[must_use]
pub struct Command<T = ()> {
    pub(crate) method: &'static str,
    /// chrome.debugger drops every null from an object, so a `None` is a parameter left out.
    pub(crate) parameters: Value,
    answer: Answer<T>,
}

pub(crate) fn command(method: &'static str, parameters: Value) -> Command {
    Command { method, parameters, answer: Answer::IGNORED }
}

impl Command {
    /// Its answer is what lies at that JSON pointer of the result.
    pub(crate) fn giving<T: DeserializeOwned>(self, pointer: &'static str) -> Command<T> {
        Command { method: self.method, parameters: self.parameters, answer: Answer::at(pointer) }
    }
}

impl<T> Command<T> {
    /// For a list of commands whose answers do not matter.
    pub fn unanswered(self) -> Command {
        command(self.method, self.parameters)
    }

    /// For a tab's top frame or, with a `session`, for a frame in another process or a worker.
    pub fn to(self, tab: TabId, session: Option<&str>) -> Api<T> {
        let mut target = json!({ "tabId": tab });
        if let Some(session) = session {
            target["sessionId"] = session.into();
        }
        let arguments = Value::Array(vec![target, self.method.into(), self.parameters]);
        Api { method: "debugger.sendCommand", arguments, answer: self.answer }
    }
}
