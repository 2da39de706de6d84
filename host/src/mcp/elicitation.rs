//! Puts the core's questions to the person behind an MCP client.

use std::time::Duration;

use rmcp::RoleServer;
use rmcp::model::*;
use rmcp::service::{Peer, PeerRequestOptions, RequestContext};
use serde_json::{Value, json};

use crate::client::Question;

const FIELD: &str = "approve";
const CHOICE: &str = "instead";
pub const PATIENCE: Duration = Duration::from_secs(5 * 60);

/// Asks while the call goes on. From protocol 2026-07-28 a server can ask only in a call's result, so
/// then the question comes back.
pub fn ask_beside_call(mut question: Question, context: &Context) -> Option<Question> {
    let elicitation = context.client_capabilities().and_then(|capabilities| capabilities.elicitation);
    let has_forms = elicitation.is_some_and(|modes| modes.supports_form());
    if has_forms && context.protocol_version().is_some_and(|version| !version.has_initialize()) {
        return Some(question);
    }
    let peer = context.peer.clone();
    tokio::spawn(async move {
        let answer = if has_forms { show_form(&peer, &mut question).await } else { None };
        match answer {
            Some(answer) => drop(question.answer.send(answer)),
            None => question.ask_at_terminal().await,
        }
    });
    None
}

/// The form is taken down once the question is answered elsewhere.
async fn show_form(peer: &Peer<RoleServer>, question: &mut Question) -> Option<Value> {
    let request = ServerRequest::ElicitRequest(ElicitRequest::new(form(question)));
    let mut shown = peer.send_cancellable_request(request, PeerRequestOptions::no_options()).await.ok()?;
    tokio::select! {
    result = &mut shown.rx => match result.ok()?.ok()? { ClientResult::ElicitResult(result) => verdict(result, question), _ => None },
    () = question.answer.closed() => shown.cancel(None).await.ok().and(None),
    }
}

fn form(question: &Question) -> ElicitRequestParams {
    let mut fields = json!({FIELD: {"type": "boolean", "title": "Allow", "description": question.yes.as_deref().unwrap_or("Allow once")}});
    if !question.choices.is_empty() {
        let labels = Vec::from_iter(question.choices.iter().map(|(_, label)| label));
        fields[CHOICE] = json!({"type": "string", "title": "Or instead", "enum": labels});
    }
    let requested_schema = ElicitationSchema::new(serde_json::from_value(fields).unwrap_or_default())
        .with_required(vec![FIELD.into()]);
    ElicitRequestParams::FormElicitationParams {
        meta: None,
        message: question.text.clone(),
        requested_schema,
    }
}

/// Some clients decline a form without showing it, so only a filled form is the person's word.
/// A choice that allows anything counts only beside a yes, as a client may fill in a list by itself.
fn verdict(result: ElicitResult, question: &Question) -> Option<Value> {
    let content = result.content.filter(|_| result.action == ElicitationAction::Accept)?;
    let is_yes = content.get(FIELD)?.as_bool()?;
    let chosen =
        question.choices.iter().find(|(id, label)| content[CHOICE] == **label && (is_yes || id == "never"));
    Some(chosen.map_or(is_yes.into(), |(id, _)| id.as_str().into()))
}

pub fn request(question: &Question) -> InputRequest {
    InputRequest::Elicitation(ElicitRequest::new(form(question)))
}

pub fn give_response(question: Question, response: Option<Value>) {
    if let Some(verdict) =
        response.and_then(|it| serde_json::from_value(it).ok()).and_then(|it| verdict(it, &question))
    {
        let _ = question.answer.send(verdict);
    }
}

pub type Context = RequestContext<RoleServer>;
