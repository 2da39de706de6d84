//! doubleClick.

use engine::act::{pending, pointer};
use wire::choices::Button;

use crate::prelude::*;

#[derive(Default, Serialize, Deserialize, JsonSchema)]
pub struct DoubleClick {
    pub target: Locator,
    #[serde(default)]
    pub button: Button,
}

impl Op for DoubleClick {
    const SPEC: &'static Spec = &Spec::write("doubleClick", Effect::MayNavigate, "Click an element twice.")
        .step("")
        .sends(Sequel::Pointer);
    type Output = ();

    async fn run(&self, call: &Call) -> Result<()> {
        pending::commit_before(call, Some(&self.target)).await?;
        let remark = pointer::click(call, &self.target, self.button, 2).await?;
        remark.into_iter().for_each(|remark| call.note(remark));
        Ok(())
    }
}
