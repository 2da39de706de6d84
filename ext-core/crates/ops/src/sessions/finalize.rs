//! Ends a session. Closes the tabs that it opened and does not keep, and releases the rest.

use engine::Task;
use engine::act::sessions::{self, Fates};
use wire::choices::KeepStatus;
use wire::diagnostics::Environment;

use crate::prelude::*;

#[derive(Default, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Finalize {
    /// Tabs to leave open for the person.
    #[serde(default)]
    #[schemars(length(max = 50))]
    pub keep: Vec<Keep>,
    #[serde(default)]
    pub keep_environment: bool,
    /// In place of the call's own.
    #[schemars(skip)]
    pub other_session: Option<String>,
}

impl Op for Finalize {
    const SPEC: &'static Spec = &Spec::read("finalize", "End the session.");
    type Output = Ending;

    async fn run(&self, call: &Call) -> Result<Ending> {
        let named = self
            .other_session
            .as_deref()
            .map(|id| call.engine.session(id).ok_or_else(|| Code::Cancelled.error("The session has ended.")));
        let session = named.transpose()?.unwrap_or_else(|| call.session.clone());
        let mut environment = Some(session.state.borrow().environment.clone())
            .filter(|it| self.keep_environment && *it != Environment::default());
        let drops_scripts = call.rules().origins.restricts()
            && environment.as_mut().is_some_and(|it| it.init_scripts.take().is_some());
        let keep = self.keep.iter().map(|kept| (kept.tab_id, kept.status)).collect();
        let note = drops_scripts.then_some("initScripts were not kept: origin rules end with the session.");
        Ok(Ending { fates: sessions::end(call, session, keep, environment)?, note })
    }
}

#[derive(Clone, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Keep {
    pub tab_id: TabId,
    #[serde(default)]
    pub status: KeepStatus,
}

#[skip_serializing_none]
#[derive(Serialize)]
pub struct Ending {
    /// The session ends as this is awaited.
    #[serde(skip)]
    pub fates: Task<'static, Fates>,
    pub note: Option<&'static str>,
}

impl Output for Ending {}
