//! A dialog is state: it is reported, and waits for a step to answer it.

use chrome::cdp::page::DialogOpening;
use wire::choices::{Clicking, WaitUntil};
use wire::text::{clip, quote};
use wire::{Code, Error, Locator};

const MESSAGE_CHARS: usize = 500;

#[derive(Debug, Clone)]
pub struct Dialog {
    pub kind: String,
    pub message: String,
    pub default_text: String,
    /// Of the frame that opened it.
    pub url: String,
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
    Step(Box<Departure>),
}

/// A step that leaves a page, or a view of it.
#[derive(Debug, Clone)]
pub enum Departure {
    Navigation(Destination, WaitUntil),
    Close,
    Click(Locator, Clicking),
    Key(String, Option<Locator>),
}

#[derive(Debug, Clone)]
pub enum Destination {
    Url(String),
    Reload { bypasses_cache: bool },
    Back,
    Forward,
}

impl Dialog {
    pub fn opened(session: Option<&str>, event: &DialogOpening) -> Self {
        let [kind, message, default_text] = [&event.r#type, &event.message, &event.default_prompt]
            .map(|it| clip(it, MESSAGE_CHARS).into_owned());
        Self {
            kind,
            message,
            default_text,
            url: event.url.clone(),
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
            url: String::new(),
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

    pub fn obstruction(&self) -> Error {
        Code::DialogOpen.error(format!(
            "A dialog is open ({} {}). Answer it with handleDialog: accept or dismiss.",
            self.kind,
            quote(&self.message, 120)
        ))
    }
}
