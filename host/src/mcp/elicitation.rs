//! Puts the core's questions to the person behind an MCP client.

use std::{
    collections::HashMap,
    sync::{Arc, Mutex},
    time::Duration,
};

use rmcp::{ErrorData, model::*};
use tokio::sync::oneshot;

use super::Context;
use crate::{
    client::{Question, Running},
    util,
};

const FIELD: &str = "approve";
const PATIENCE: Duration = Duration::from_secs(5 * 60);

/// Asks while the call goes on. From protocol 2026-07-28 a server can ask only in a call's result, so
/// then the question comes back.
pub fn ask_beside_call(question: Question, context: &Context) -> Option<Question> {
    let elicitation = context.client_capabilities().and_then(|capabilities| capabilities.elicitation);
    let has_forms = elicitation.is_some_and(|modes| modes.supports_form());
    if has_forms && context.protocol_version().is_some_and(|version| !version.has_initialize()) {
        return Some(question);
    }
    let peer = context.peer.clone();
    tokio::spawn(async move {
        let mut answer = None;
        if has_forms {
            let result = peer.create_elicitation_with_timeout(form(&question.text), Some(PATIENCE)).await;
            answer = result.ok().and_then(verdict);
        }
        match answer {
            Some(answer) => drop(question.answer.send(answer)),
            None => question.ask_at_terminal().await,
        }
    });
    None
}

fn form(question: &str) -> ElicitRequestParams {
    let field = PrimitiveSchemaDefinition::Boolean(BooleanSchema::new().title("Allow this step"));
    let requested_schema =
        ElicitationSchema::new([(FIELD.to_owned(), field)].into()).with_required(vec![FIELD.into()]);
    ElicitRequestParams::FormElicitationParams { meta: None, message: question.to_owned(), requested_schema }
}

/// Some clients decline a form without showing it, so only a filled form is the person's word.
fn verdict(result: ElicitResult) -> Option<bool> {
    result.content.filter(|_| result.action == ElicitationAction::Accept)?.get(FIELD)?.as_bool()
}

/// Calls that wait for the client to repeat its request with an answer. They go on from where they are.
#[derive(Default)]
pub struct Paused(Arc<Mutex<HashMap<String, PausedCall>>>);

struct PausedCall {
    running: Running,
    answer: oneshot::Sender<bool>,
}

impl Paused {
    pub fn hold(&self, running: Running, question: Question) -> InputRequiredResult {
        let handle = util::random_id(24);
        util::lock(&self.0).insert(handle.clone(), PausedCall { running, answer: question.answer });
        let (calls, expiring) = (self.0.clone(), handle.clone());
        tokio::spawn(async move {
            tokio::time::sleep(PATIENCE).await;
            util::lock(&calls).remove(&expiring);
        });
        let request = InputRequest::Elicitation(ElicitRequest::new(form(&question.text)));
        InputRequiredResult::new(Some([(FIELD.to_owned(), request)].into()), Some(handle))
    }

    pub fn resume(&self, handle: &str, responses: Option<InputResponses>) -> Result<Running, ErrorData> {
        let PausedCall { running, answer } = util::lock(&self.0).remove(handle).ok_or_else(|| {
            ErrorData::invalid_params(
                "That requestState is used or has expired. Look at the page, then call again.",
                None,
            )
        })?;
        let result =
            responses.and_then(|mut responses| serde_json::from_value(responses.remove(FIELD)?).ok());
        if let Some(verdict) = result.and_then(verdict) {
            let _ = answer.send(verdict);
        }
        Ok(running)
    }
}
