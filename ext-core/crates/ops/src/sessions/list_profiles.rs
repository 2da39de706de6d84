//! Lists the connected browser profiles.

use engine::call::host;

use crate::prelude::*;

#[derive(Default, Serialize, Deserialize, JsonSchema)]
pub struct ListProfiles {}

impl Op for ListProfiles {
    const SPEC: &'static Spec = &Spec::read("list-profiles", "List the connected profiles.");
    type Output = Profiles;

    async fn run(&self, call: &Call) -> Result<Profiles> {
        Ok(Profiles { profiles: host::profiles(call).await? })
    }
}

#[derive(Serialize)]
pub struct Profiles {
    profiles: FreeForm,
}

impl Output for Profiles {}
