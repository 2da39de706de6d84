//! press: one key or chord, for a target or for what has the focus.

use engine::act::{keyboard, pending, routed};

use crate::prelude::*;

#[derive(Default, Serialize, Deserialize, JsonSchema)]
pub struct Press {
    pub target: Option<Locator>,
    /// Such as Enter, Tab or Mod+A.
    pub key: String,
}

impl Op for Press {
    const SPEC: &'static Spec = &Spec::write("press", Effect::MayNavigate, "Press a key at the focus.")
        .step("key")
        .sends(Sequel::Keys);
    type Output = ();

    fn check(&self) -> Result<()> {
        keyboard::concern_of(&self.key).map(drop)
    }

    fn concern(&self) -> Option<Concern> {
        keyboard::concern_of(&self.key).ok()?
    }

    async fn run(&self, call: &Call) -> Result<()> {
        let target = self.target.as_ref();
        pending::commit_before(call, target).await?;
        routed::make_way_for_key(call, &self.key, target).await?;
        Ok(keyboard::press_key(call, &self.key, target).await?)
    }
}
