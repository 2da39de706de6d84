//! Labels the session's profile.

use engine::act::sessions;
use wire::frames::Profile;

use crate::prelude::*;

#[derive(Default, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct NameProfile {
    pub label: String,
    pub profile_id: Option<String>,
}

impl Op for NameProfile {
    const SPEC: &'static Spec = &Spec::write("name-profile", Effect::None, "Label the session's profile.");
    type Output = Profile;

    async fn run(&self, call: &Call) -> Result<Profile> {
        sessions::own_profile(call, self.profile_id.as_deref())?;
        sessions::label_profile(call, &self.label).await.map(|()| call.engine.profile())
    }
}
