//! What the person is asked, and what they can answer.

use std::cell::{Cell, RefCell};
use std::rc::Rc;

use policy::risk::Risk;
use serde::{Deserialize, Serialize};
use ts_rs::TS;
use wire::TabId;
use wire::text::{inert, quote};

use crate::state::client::Responder;

const DETAIL_CHARS: usize = 600;

#[derive(Debug, Clone, Serialize, TS)]
pub struct Concern {
    pub risk: Risk,
    /// Such as `a click on button "Delete" may delete or cancel something`.
    pub reason: String,
}

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, TS)]
#[serde(rename_all = "lowercase")]
pub enum Topic {
    #[default]
    Step,
    Site,
    /// Something for the person to do in the tab.
    Errand,
    /// The use of a stored secret.
    Secret,
    /// A secret, for the person to type into the extension's own field.
    Entry,
    /// The person has paused the session, so there is nothing to show them.
    Pause,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, TS, strum::IntoStaticStr)]
#[serde(rename_all = "kebab-case")]
#[strum(serialize_all = "kebab-case")]
pub enum Answer {
    Once,
    /// This step, and those like it that the call has still to run.
    All,
    Task,
    Always,
    ReadOnly,
    Done,
    No,
    Never,
}

#[derive(Debug, Clone, Serialize, TS)]
pub struct Choice {
    pub answer: Answer,
    pub label: String,
}

impl Answer {
    pub(crate) fn called(self, label: impl Into<String>) -> Choice {
        Choice { answer: self, label: label.into() }
    }
}

/// The label is tabwright's. The text is the page's or the agent's.
#[derive(Debug, Clone, PartialEq, Serialize, TS)]
pub struct Detail {
    pub label: &'static str,
    pub text: String,
}

impl Detail {
    pub fn line(&self) -> String {
        format!("{}: {}", self.label, quote(&inert(&self.text), DETAIL_CHARS))
    }
}

/// The page as it was when the question came.
#[derive(Debug, Clone, Serialize, TS)]
pub struct Glimpse {
    pub jpeg: String,
    /// Where the input goes, as shares of the width and the height.
    pub point: Option<(f64, f64)>,
}

#[derive(Debug, Clone, Default, Serialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct Asking {
    pub topic: Topic,
    /// Of the frame in which it would happen.
    pub origin: String,
    /// What the agent wants, a line for each thing.
    pub reasons: Vec<String>,
    pub risks: Vec<Risk>,
    pub details: Vec<Detail>,
    pub glimpse: Option<Glimpse>,
    /// The first is the narrowest yes that lets the task go on.
    pub choices: Vec<Choice>,
    pub tab_id: Option<TabId>,
    /// What the person typed, for the topic `Entry`.
    #[serde(skip)]
    pub entered: Rc<RefCell<Option<String>>>,
}

pub struct Question {
    pub id: String,
    pub session: String,
    /// The client's name, and the session's if it has one.
    pub client: String,
    pub task: Option<String>,
    pub asking: Asking,
    pub is_for_person: bool,
    pub answer: Cell<Option<Answer>>,

    pub(crate) token: RefCell<Option<String>>,
    pub(crate) resumed_by: RefCell<Option<Rc<Responder>>>,
}

impl Question {
    /// Only the first answer counts, and only one that was offered.
    pub(crate) fn give(&self, answer: Answer) {
        let is_offered = self.is_for_person && self.asking.choices.iter().any(|it| it.answer == answer);
        self.answer.update(|given| given.or(is_offered.then_some(answer)));
    }

    pub(crate) fn enter(&self, value: &str) {
        if self.asking.topic == Topic::Entry && self.answer.get().is_none() && !value.is_empty() {
            self.asking.entered.replace(Some(value.to_owned()));
            self.answer.set(Some(Answer::Done));
        }
    }

    pub(crate) fn who(&self) -> String {
        let name = |text: &str| quote(&inert(text), 60);
        let task = self.task.as_deref().map(|task| format!(", working on {},", name(task)));
        format!("The agent {}{}", name(&self.client), task.unwrap_or_default())
    }

    /// For a client's form or a terminal. All that is not tabwright's own stands in quotes, within a line.
    pub(crate) fn in_words(&self) -> String {
        let Asking { origin, reasons, details, .. } = &self.asking;
        let place = if origin.is_empty() { String::new() } else { format!(" on {origin}") };
        let lines = reasons
            .iter()
            .map(|it| format!("- {it}"))
            .chain(details.iter().map(|it| format!("  {}", it.line())));
        format!("{} asks{place}:\n{}", self.who(), Vec::from_iter(lines).join("\n"))
    }
}
