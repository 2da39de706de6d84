//! Puts the core's questions to the person behind an MCP client.

use std::time::Duration;

use rmcp::RoleServer;
use rmcp::model::*;
use rmcp::service::RequestContext;

use crate::client::Question;

const FIELD: &str = "approve";
pub const PATIENCE: Duration = Duration::from_secs(5 * 60);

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

pub fn request(question: &Question) -> InputRequest {
    InputRequest::Elicitation(ElicitRequest::new(form(&question.text)))
}

pub fn give_response(question: Question, response: Option<serde_json::Value>) {
    if let Some(verdict) = response.and_then(|it| serde_json::from_value(it).ok()).and_then(verdict) {
        let _ = question.answer.send(verdict);
    }
}

pub type Context = RequestContext<RoleServer>;
