//! Keeps a secret in its field. The probe knows which documents hold one, so this outlasts a restart of the worker.

use chrome::input::Input;
use chrome::probe;
use futures::future::join_all;
use tab::Tab;
use wire::{Code, NodeId, Result};

use crate::call::gate::Call;

/// Before a script of the agent's, or a raw command. Afterwards the page gets no secret until it is loaded again.
pub async fn admit_script(tab: &Tab, may_stay: bool) -> Result<()> {
    refuse_if_held(tab, may_stay, "scripts and raw CDP are").await
}

pub async fn admit_selector(tab: &Tab, selector: &str) -> Result<()> {
    let tests_value = selector.split('[').skip(1).any(|test| {
        test.split(']')
            .next()
            .and_then(|it| it.split_once('='))
            .is_some_and(|(name, _)| name.to_lowercase().contains("value") || name.contains('\\'))
    });
    if tests_value { refuse_if_held(tab, false, "selectors that test a value are").await } else { Ok(()) }
}

async fn refuse_if_held(tab: &Tab, will_script: bool, what: &str) -> Result<()> {
    let readable = {
        let model = tab.model();
        let is_awake = |it: &u32| model.documents.get(it).is_some_and(|it| !it.is_stuck);
        Vec::from_iter(model.documents.keys().copied().filter(is_awake))
    };
    let states =
        join_all(readable.into_iter().map(|document| tab.peek(probe::secret_state(document, will_script))))
            .await;
    match states.into_iter().flatten().any(|it| it.holds_one) {
        true => Err(Code::PermissionDenied.error(format!("This page was given a secret, so {what} refused until another loads. After signing in, reload it."))),
        false => Ok(()),
    }
}

pub async fn refuse_if_scripted(call: &Call, tab: &Tab, document: u32) -> Result<()> {
    let has_init_scripts =
        call.session.state.borrow().environment.init_scripts.as_ref().is_some_and(|it| !it.is_empty());
    let way = match tab.peek(probe::secret_state(document, false)).await?.is_scripted {
        _ if has_init_scripts => "Reset the session's initScripts, and reload",
        true => "Reload the page",
        false => return Ok(()),
    };
    Err(Code::SecretRefused.error(format!(
        "A script of yours has run in this page and could be listening, so it gets no secret. {way}."
    )))
}

/// Only keys that leave the field or send its form may go to one that holds a secret.
pub async fn admit_keys(tab: &Tab, field: NodeId, events: &[Input]) -> Result<()> {
    let only_leave = events.iter().all(|it| matches!(it.key(), Some("Enter" | "Tab" | "Escape" | "Shift")));
    match (events.is_empty() || !only_leave) && tab.peek(probe::is_secrets_field(field)).await? {
        true => Err(Code::PermissionDenied.error(
            "This field holds a secret, so it takes only Enter, Tab and Escape. fill replaces its value.",
        )),
        false => Ok(()),
    }
}
