//! What is asked before a consequential step, and what an answer grants.

use std::cell::{Cell, RefCell};
use std::rc::Rc;

use policy::risk::Risk;
use serde::{Deserialize, Serialize};
use ts_rs::TS;

use crate::state::client::Responder;

#[derive(Debug, Clone, Serialize, TS)]
pub struct Concern {
    pub risk: Risk,
    /// Such as `click on button "Delete" may be hard to take back`.
    pub reason: String,
}

pub struct Question {
    pub id: String,
    pub session: String,
    pub origin: String,
    pub concerns: Vec<Concern>,
    pub is_for_person: bool,
    /// `Some(None)` is a refusal.
    pub answer: Cell<Option<Option<GrantSpan>>>,
    pub(crate) token: RefCell<Option<String>>,
    pub(crate) resumed_by: RefCell<Option<Rc<Responder>>>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Deserialize, TS)]
#[serde(rename_all = "lowercase")]
pub enum GrantSpan {
    Once,
    Session,
    Always,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, TS)]
pub struct Grant {
    pub origin: String,
    pub risk: Risk,
}
