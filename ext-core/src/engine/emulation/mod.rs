//! The environment of a session's tabs. Chromium forgets it on detaching, so each attachment sets it up.

mod headers;
mod settings;

use std::rc::Rc;

use futures::FutureExt;
use futures::future::{join_all, try_join_all};
use policy::Tier;
use policy::risk::Risk;
use serde_json::{Value, json};
use wire::diagnostics::Environment;
use wire::requests::TabId;
use wire::text::quote;
use wire::{Error, Result};

use super::fence::{Addressed, Fence};
use super::tab::Gift;
use super::{Concern, Cx, Engine, Session, Tab};
use crate::browser::Task;

const ADD_SCRIPT: &str = "Page.addScriptToEvaluateOnNewDocument";
const UNDO_MS: f64 = 1000.0;

#[derive(Default)]
struct Emulated {
    environment: Environment,
    /// The CDP session and the identifier of each script that was added.
    scripts: Vec<(Option<String>, Value)>,
}

impl Cx {
    /// Changes the environment of all of the session's tabs, or of none. Returns it as replies show it.
    pub async fn configure(&self, given: &Environment) -> Result<Value> {
        let present = || self.session.state.borrow().environment.clone();
        settings::merged(&present(), given)?;
        if let Some(scripts) = given.init_scripts.as_ref().filter(|scripts| !scripts.is_empty()) {
            self.rules().permit("initScripts", Tier::Script)?;
            let code = scripts.join("\n");
            let reason = format!(
                "initScripts of {} characters would run in every page of this session: {}",
                code.chars().count(),
                quote(&code, 400)
            );
            // A grant for one origin must not cover it.
            self.approve_on("every site".into(), vec![Concern { risk: Risk::Script, reason }]).await?;
        }
        let before = present();
        let after = settings::merged(&before, given)?;
        let (tabs, current) = (self.engine.tabs_of(&self.session), self.session.current());
        for tab in &tabs {
            self.switch_to(tab.id)?;
            let attached = self.tab().await.and_then(|tab| tab.obstruction().map_or(Ok(()), Err));
            current.into_iter().for_each(|id| drop(self.switch_to(id)));
            attached.map_err(|error| error.with("tabId", tab.id))?;
        }
        if after.init_scripts.is_some() {
            try_join_all(tabs.iter().map(|tab| tab.brace_for(Gift::Content))).await?;
        }
        let set = async |environment: &Environment| {
            self.session.state.borrow_mut().environment = environment.clone();
            self.engine.save();
            let tabs = self.engine.tabs_of(&self.session);
            let changes = tabs.iter().flat_map(|tab| tab.change_environment(environment));
            let (changed, addressed) =
                futures::join!(join_all(changes.collect::<Vec<_>>()), self.address_headers());
            changed.into_iter().find_map(Result::err).or(addressed.err())
        };
        match set(&after).await {
            Some(error) => {
                set(&before).await;
                Err(error)
            }
            None => Ok(settings::shown(&after)),
        }
    }

    pub fn shown_environment(&self) -> Option<Value> {
        let environment = &self.session.state.borrow().environment;
        (*environment != Environment::default()).then(|| settings::shown(environment))
    }
}

impl Engine {
    /// Gives a tab that has joined a session that session's environment, from its next attachment on.
    pub(super) fn pass_on_environment(&self, tab: &Tab) {
        if let Some(session) = self.session(&tab.holding.session) {
            let environment = session.state.borrow().environment.clone();
            // A claimed tab may have been left with an earlier session's.
            if environment.headers.is_some() || !tab.holding.created {
                self.fence.headers.set(tab.id, headers::addressed(&session, &environment));
            }
            tab.slots.get::<Emulated>().borrow_mut().environment = environment;
        }
        tab.seal_from_start(tab.holding.opener.and_then(|id| self.tab(id)).as_deref());
    }

    /// Ends what `leave_emulated` began. Detaching does nothing to another debugger's attachment.
    pub(super) async fn end_left_emulation(&self) {
        self.fence.headers.clear_all_but(|id| self.tab(id).is_some()).await.unwrap_or_default();
        let targets = self.browser.api("debugger.getTargets", json!([])).await.unwrap_or_default();
        for target in targets.as_array().into_iter().flatten().filter(|it| it["attached"] == true) {
            if let Some(id) = target["tabId"].as_i64().filter(|id| self.tab(*id).is_none()) {
                self.browser.fire("debugger.detach", json!([{ "tabId": id }]));
            }
        }
    }

    /// For a tab that was let go: an attachment that does nothing but emulate, until the tab is closed or
    /// claimed, or the person stops it.
    pub async fn leave_emulated(
        &self,
        id: TabId,
        session: &Session,
        environment: &Environment,
    ) -> Result<()> {
        self.browser.api("debugger.attach", json!([{ "tabId": id }, "1.3"])).await?;
        self.fence.headers.set(id, headers::addressed(session, environment));
        self.apply_headers().await?;
        let enabling = ["Page.enable", "Network.enable"].map(|method| (method, json!({})));
        let commands = settings::commands(&Environment::default(), environment, true);
        let commands = commands.into_iter().map(|(_, method, parameters)| (method, parameters));
        let scripts = scripts(environment).into_iter().map(|script| (ADD_SCRIPT, script));
        let send =
            |(method, with)| self.browser.api("debugger.sendCommand", json!([{ "tabId": id }, method, with]));
        try_join_all(enabling.into_iter().chain(commands).chain(scripts).map(send)).await.map(drop)
    }
}

impl Tab {
    pub(super) fn is_emulated(&self) -> bool {
        self.slots.get::<Emulated>().borrow().environment != Environment::default()
    }

    /// What a CDP session that has just begun needs.
    pub(super) fn set_up_environment(&self, session: Option<&str>) -> Vec<Task<'static, Result<Value>>> {
        let emulated = self.slots.get::<Emulated>();
        let live = if session.is_some() { self.sessions() } else { Vec::new() };
        emulated.borrow_mut().scripts.retain(|(other, _)| live.contains(other));
        let environment = emulated.borrow().environment.clone();
        let mut tasks = self.emulate(session, &Environment::default(), &environment);
        let fence = session.is_none().then(|| self.fence.clone());
        let address = |fence: Rc<Fence>| async move { fence.headers.apply().await.map(|()| Value::Null) };
        tasks.extend(fence.map(|fence| self.browser.finish(address(fence))));
        tasks
    }

    pub(super) fn has_init_scripts(&self) -> bool {
        self.slots.get::<Emulated>().borrow().environment.init_scripts.is_some()
    }

    pub(super) fn drop_headers(&self) {
        if self.slots.get::<Emulated>().borrow().environment.headers.is_some() {
            let fence = self.fence.clone();
            fence.headers.set(self.id, Addressed::default());
            self.browser.spawn(async move { fence.headers.apply().await.unwrap_or_default() });
        }
    }

    /// A worker has a network of its own, and nothing else to emulate.
    pub(super) fn set_up_worker(&self, session: &str) {
        let environment = self.slots.get::<Emulated>().borrow().environment.clone();
        self.emulate_network(Some(session), &Environment::default(), &environment);
    }

    fn emulate_network(&self, session: Option<&str>, before: &Environment, after: &Environment) {
        for (_, method, parameters) in settings::commands(before, after, false) {
            if method.starts_with("Network.") {
                drop(self.command(session, method, parameters));
            }
        }
    }

    /// Detaching undoes the rest.
    pub(super) async fn end_emulation(&self) {
        if self.is_emulated() {
            self.within(UNDO_MS, join_all(self.change_environment(&Environment::default()))).await;
            self.fence.headers.apply().await.unwrap_or_default();
        }
    }

    /// A frame may go at any moment, so only the top frame's failures count.
    fn change_environment(&self, after: &Environment) -> Vec<Task<'static, Result<Value>>> {
        let before =
            std::mem::replace(&mut self.slots.get::<Emulated>().borrow_mut().environment, after.clone());
        self.workers().iter().for_each(|worker| self.emulate_network(worker.as_deref(), &before, after));
        let in_session = |session: Option<String>| {
            let is_top = session.is_none();
            let judge = move |outcome: Result<Value>| if is_top { outcome } else { Ok(Value::Null) };
            self.emulate(session.as_deref(), &before, after)
                .into_iter()
                .map(move |it| it.map(judge).boxed_local())
        };
        self.sessions().into_iter().flat_map(in_session).collect()
    }

    fn emulate(
        &self,
        session: Option<&str>,
        before: &Environment,
        after: &Environment,
    ) -> Vec<Task<'static, Result<Value>>> {
        let send = |(setting, method, parameters): (&'static str, &str, Value)| {
            let named = move |error: Error| {
                error.code.error(format!("{setting} could not be set: {}", error.message))
            };
            self.command(session, method, parameters).map(move |outcome| outcome.map_err(named)).boxed_local()
        };
        let mut tasks: Vec<_> =
            settings::commands(before, after, session.is_none()).into_iter().map(send).collect();
        if (before.geolocation, &before.init_scripts) == (after.geolocation, &after.init_scripts) {
            return tasks;
        }
        let emulated = self.slots.get::<Emulated>();
        let is_here = |(other, _): &mut (Option<String>, Value)| other.as_deref() == session;
        for (_, identifier) in emulated.borrow_mut().scripts.extract_if(.., is_here) {
            let removal = json!({ "identifier": identifier });
            drop(self.command(session, "Page.removeScriptToEvaluateOnNewDocument", removal));
        }
        let has_lost_position = before.geolocation.is_some() && after.geolocation.is_none();
        let undoing = has_lost_position
            .then(|| json!({"source": settings::position_script(None), "runImmediately": true}));
        for script in undoing.into_iter().chain(scripts(after)) {
            let (emulated, session) = (Rc::clone(&emulated), session.map(str::to_owned));
            let remember = move |added: &Result<Value>| {
                let identifier = added.iter().map(|added| (session.clone(), added["identifier"].clone()));
                emulated.borrow_mut().scripts.extend(identifier);
            };
            tasks.push(send(("initScripts", ADD_SCRIPT, script)).inspect(remember).boxed_local());
        }
        tasks
    }
}

fn scripts(environment: &Environment) -> Vec<Value> {
    let position = environment
        .geolocation
        .map(|place| json!({"source": settings::position_script(Some(place)), "runImmediately": true}));
    let given = environment.init_scripts.iter().flatten().map(|source| json!({ "source": source }));
    position.into_iter().chain(given).collect()
}
