//! The profile, and the session's tabs and environment.

use engine::ListedTab;
use engine::act::{environment, tabs};
use wire::frames::Profile;

use crate::prelude::*;

#[derive(Default, Serialize, Deserialize, JsonSchema)]
pub struct Status {}

impl Op for Status {
    const SPEC: &'static Spec = &Spec::read("status", "Show the profile and the session.");
    type Output = Standing;

    async fn run(&self, call: &Call) -> Result<Standing> {
        let (profile, environment) = (call.engine.profile(), environment::shown(&call.session));
        Ok(Standing { profile, connected: true, environment, tabs: tabs::list(call, false).await? })
    }
}

#[skip_serializing_none]
#[derive(Serialize)]
pub struct Standing {
    #[serde(flatten)]
    profile: Profile,
    connected: bool,
    environment: Option<FreeForm>,
    tabs: Vec<ListedTab>,
}

impl Output for Standing {
    const PAGED: &'static [&'static str] = &["tabs"];
}
