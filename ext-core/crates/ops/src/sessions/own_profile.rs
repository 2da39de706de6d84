//! The session's profile. The host has chosen it by `profileId`, if it could.

use engine::act::sessions;
use wire::frames::Profile;

use crate::prelude::*;

#[derive(Default, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct OwnProfile {
    pub profile_id: Option<String>,
}

impl Op for OwnProfile {
    const SPEC: &'static Spec = &Spec::read("profile", "Show the session's profile.");
    type Output = Profile;

    async fn run(&self, call: &Call) -> Result<Profile> {
        sessions::own_profile(call, self.profile_id.as_deref())
    }
}
