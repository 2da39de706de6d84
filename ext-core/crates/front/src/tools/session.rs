//! browser_session and browser_finalize.

use std::rc::Rc;

use engine::act::environment;
use engine::call::report;
use engine::{AnyOp, Exchange, Manner, Request};
use futures::future::join_all;
use ops::sessions::configure::Configure;
use ops::sessions::finalize::Finalize;
use ops::sessions::name::Name;
use ops::sessions::request_sites::RequestSites;
use ops::tabs::claim_tab::ClaimTab;
use ops::tabs::list_tabs::ListTabs;
use ops::tabs::new_tab::NewTab;
use ops::tabs::release_tab::ReleaseTab;
use page::view::data::Data;
use schemars::JsonSchema;
use serde::Deserialize;
use serde_json::{Map, Value, json};
use wire::choices::KeepStatus;
use wire::diagnostics::{ENVIRONMENT_HELP, Environment};
use wire::frames::{HostRequest, Reply};
use wire::text::counted;
use wire::{Code, Result, TabId};

use crate::conforming;
use crate::reply::draft::Draft;
use crate::reply::sending;
use crate::schema::{self, Schema};
use crate::tools::saving;
use crate::tools::tool::Addressed;

#[derive(Clone, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct ManageSession {
    pub action: SessionAction,
    pub tab_id: Option<TabId>,
    /// The title of the session's tab group, or a flow's name.
    #[schemars(length(max = 120))]
    pub name: Option<String>,
    /// user lists every tab of the browser.
    pub scope: Option<Scope>,
    #[schemars(description = ENVIRONMENT_HELP)]
    pub environment: Option<Environment>,
    pub sites: Option<Vec<String>>,
    #[schemars(length(max = 300))]
    pub purpose: Option<String>,
    /// save-flow: the values that become parameters, by their names.
    pub inputs: Option<Map<String, Value>>,
}

#[derive(Clone, Copy, PartialEq, Eq, Deserialize, JsonSchema, strum::IntoStaticStr)]
#[serde(rename_all = "kebab-case")]
#[strum(serialize_all = "kebab-case")]
pub enum SessionAction {
    Open,
    NewTab,
    ClaimTab,
    ReleaseTab,
    Name,
    Configure,
    Request,
    SaveFlow,
}

#[derive(Clone, Copy, PartialEq, Eq, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum Scope {
    Session,
    User,
}

pub fn finalize_schema() -> Schema {
    schema::of::<Addressed<Finalize>>()
}

pub async fn manage(request: Request, arguments: Value) -> Result<()> {
    let Addressed::<ManageSession> { request: asked, session_id, .. } = conforming::parse(arguments)?;
    let exchange = sending::open(request, session_id.as_deref(), None)?;
    let output = match act(&exchange, &asked).await {
        Ok(output) => output,
        Err(error) => {
            sending::send(&exchange, Draft::failed(&exchange, &error), true);
            return Ok(());
        }
    };
    let mut draft = Draft::new(&exchange, true, "ready");
    if asked.action == SessionAction::Open {
        let profile = exchange.engine.profile();
        draft.set("plugin", "tabwright");
        draft.set("pluginVersion", profile.extension_version);
        ["protocolVersion", "schemaVersion", "capabilityVersion"]
            .into_iter()
            .for_each(|key| draft.set(key, "1"));
        draft.set("profileId", profile.profile_id);
    }
    if let Some(id) = exchange.session.current() {
        draft.set("activeTabId", id);
    }
    if let Some(shown) = environment::shown(&exchange.session) {
        draft.set("environment", shown);
    }
    if !output.is_empty() {
        draft.add("result", output);
    }
    exchange.leave_tab();
    draft.add_report(report::report(&exchange));
    sending::send(&exchange, draft, false);
    Ok(())
}

async fn act(exchange: &Rc<Exchange>, asked: &ManageSession) -> Result<Data> {
    let lacks =
        |field: &str| Code::InvalidRequest.error(format!("{} needs {field}.", <&str>::from(asked.action)));
    let own: Option<Box<dyn AnyOp>> = match asked.action {
        SessionAction::Open => Some(Box::new(ListTabs { of_person: asked.scope == Some(Scope::User) })),
        SessionAction::NewTab => Some(Box::new(NewTab::default())),
        SessionAction::ClaimTab => {
            Some(Box::new(ClaimTab { tab_id: asked.tab_id.ok_or_else(|| lacks("tabId"))?, records: true }))
        }
        SessionAction::ReleaseTab => Some(Box::new(ReleaseTab {
            tab_id: asked.tab_id.or(exchange.session.current()).ok_or_else(|| lacks("tabId"))?,
        })),
        SessionAction::Request => Some(Box::new(RequestSites {
            sites: asked.sites.clone().ok_or_else(|| lacks("sites"))?,
            purpose: asked.purpose.clone(),
        })),
        SessionAction::SaveFlow => {
            let (name, inputs) =
                (asked.name.as_ref().ok_or_else(|| lacks("name"))?, asked.inputs.clone().unwrap_or_default());
            let kept =
                saving::keep_session(exchange, name, &inputs, asked.purpose.as_deref().unwrap_or_default())
                    .await?;
            return Ok(Data::of(&kept, &[]));
        }
        SessionAction::Name => asked.name.as_ref().map(|_| None).ok_or_else(|| lacks("name"))?,
        SessionAction::Configure => {
            asked.environment.as_ref().map(|_| None).ok_or_else(|| lacks("environment"))?
        }
    };
    let name = asked.name.clone().map(|name| Box::new(Name { name, window: None }) as Box<dyn AnyOp>);
    let environment =
        asked.environment.clone().map(|environment| Box::new(Configure { environment }) as Box<dyn AnyOp>);
    let (ops, action) = (Vec::from_iter([name, environment, own].into_iter().flatten()), asked.action.into());
    for op in &ops {
        engine::admit(exchange, action, op.needs().tier).await?;
    }
    let mut output = Data::default();
    for op in ops {
        output = engine::perform_any(exchange, &*op, &Manner { called: Some(action), ..Manner::default() })
            .await?
            .data();
    }
    Ok(if matches!(asked.action, SessionAction::Open | SessionAction::Request) {
        output
    } else {
        Data::default()
    })
}

pub async fn finalize(request: Request, arguments: Value) -> Result<()> {
    let Addressed::<Finalize> { request: asked, session_id, .. } = conforming::parse(arguments)?;
    let exchange = sending::open(request, session_id.as_deref(), None)?;
    let ending = engine::perform(&exchange, &asked, &Manner::default()).await?;
    let (mut output, fates) = (Data::of(&ending, &[]), ending.fates.await);
    let is_kept = |id| asked.keep.iter().any(|kept| kept.tab_id == id);
    let mut list = |key: &str, item: Value| {
        if let Value::Array(items) = output.fields.entry(key).or_insert(json!([])) {
            items.push(item);
        }
    };
    for (id, fate) in &fates {
        match (fate, is_kept(*id)) {
            (Err(error), _) => list("failed", json!({"tabId": id, "message": error.message})),
            (Ok(None), _) => list("closed", json!(id)),
            (Ok(Some(_)), false) => list("released", json!(id)),
            (Ok(Some(status)), true) => list("kept", json!({"tabId": id, "status": status})),
        }
    }
    let is_ok = fates.iter().all(|(_, fate)| fate.is_ok());
    let mut draft = Draft::new(&exchange, is_ok, if is_ok { "finalized" } else { "partial" });
    if !output.is_empty() {
        draft.add("result", output);
    }
    draft.add_report(report::report(&exchange));
    sending::send(&exchange, draft, !is_ok);
    Ok(())
}

/// For a command whose own session ends with it, and which will have no next reply.
pub async fn await_saves(request: Request, _: Value) -> Result<()> {
    let own = request.responder.client.caller.own_session.clone();
    let exchange = sending::open(request, Some(&own), None)?;
    engine::await_saves(&exchange).await;
    let mut draft = Draft::default();
    draft.add_report(report::report(&exchange));
    sending::send(&exchange, draft, false);
    Ok(())
}

/// For `tabwright doctor`.
pub async fn settings(request: Request, _: Value) -> Result<()> {
    let sites = request.engine.granted_sites().await?;
    request.responder.reply(Reply {
        text: json!({"ok": true, "settings": request.engine.settings(), "grantedSites": sites}).to_string(),
        ..Reply::default()
    });
    Ok(())
}

/// For `tabwright stop` and `uninstall`: ends one session, or every named one, or with `ends_all` every one.
pub async fn stop(request: Request, arguments: Value, ends_all: bool) -> Result<()> {
    let Addressed::<Finalize> { session_id, .. } = conforming::parse(arguments)?;
    let mut sessions = request.engine.sessions();
    sessions.retain(|session| {
        session_id.as_ref().map_or(ends_all || !session.state.borrow().is_own, |id| *id == session.id)
    });
    let fates = join_all(
        sessions.iter().map(|session| engine::end_session(&request.engine, session, |_| None::<KeepStatus>)),
    )
    .await;
    for session in &sessions {
        drop(request.responder.ask(HostRequest::EraseArtifacts { session: session.id.clone() }));
    }
    let mut text = format!("Ended {}.", counted(sessions.len(), "session"));
    let left = fates.iter().flatten().filter(|(_, fate)| matches!(fate, Ok(Some(_)))).count();
    if left > 0 {
        text += &format!(" Left {} to the person.", counted(left, "tab"));
    }
    request.responder.reply(Reply { text, ..Reply::default() });
    Ok(())
}
