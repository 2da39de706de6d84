//! A dialog is state: it is reported, and waits for a step to answer it.

use serde_json::{Value, json};
use wire::text::{clip, quote};
use wire::{Code, Error};

use super::Tab;

const MESSAGE_CHARS: usize = 500;

#[derive(Debug, Clone)]
pub struct Dialog {
    pub kind: String,
    pub message: String,
    pub default_text: String,
    /// The CDP session that reported it.
    pub session: Option<String>,
    /// Set where tabwright holds the page's objection to leaving, in place of Chromium's dialog.
    pub leaving: Option<Leaving>,
    /// What accepting would discard.
    pub unsaved: Option<Unsaved>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Unsaved {
    Agents,
    Persons,
}

/// What accepting goes on with.
#[derive(Debug, Clone)]
pub enum Leaving {
    /// The navigation that the hooks of this frame held back.
    Frame(String),
    Step(Box<wire::step::Step>),
}

impl Dialog {
    pub(super) fn opened(session: Option<&str>, event: &Value) -> Self {
        let text = |key: &str| clip(event[key].as_str().unwrap_or_default(), MESSAGE_CHARS).into_owned();
        let (kind, message, default_text) = (text("type"), text("message"), text("defaultPrompt"));
        Self {
            kind,
            message,
            default_text,
            session: session.map(str::to_owned),
            leaving: None,
            unsaved: None,
        }
    }

    pub fn before_leaving(leaving: Leaving, unsaved: Unsaved) -> Self {
        let mut dialog = Self {
            kind: "beforeunload".into(),
            message: "Leave this page? Changes may not be saved.".into(),
            default_text: String::new(),
            session: None,
            leaving: Some(leaving),
            unsaved: Some(Unsaved::Agents),
        };
        if unsaved == Unsaved::Persons {
            dialog.make_persons();
        }
        dialog
    }

    pub fn make_persons(&mut self) {
        self.unsaved = Some(Unsaved::Persons);
        self.message =
            "This page holds the person's unsaved work. Dismiss and use a new tab; accepting asks them."
                .into();
    }

    pub fn to_json(&self) -> Value {
        let mut dialog = json!({"type": self.kind, "message": self.message});
        if !self.default_text.is_empty() {
            dialog["defaultPrompt"] = self.default_text.as_str().into();
        }
        dialog["next"] = "handleDialog".into();
        dialog
    }

    pub(super) fn obstruction(&self) -> Error {
        Code::DialogOpen.error(format!(
            "A dialog is open ({} {}). Answer it with handleDialog: accept or dismiss.",
            self.kind,
            quote(&self.message, 120)
        ))
    }
}

impl Tab {
    pub fn dialog(&self) -> Option<Dialog> {
        self.state.borrow().dialog.clone()
    }

    pub(in crate::engine) fn hold_dialog(&self, dialog: Dialog) {
        self.update(|state| {
            state.frames.cancel_navigations();
            state.dialog.get_or_insert(dialog);
        });
    }
}
