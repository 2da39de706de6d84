//! click.

use engine::act::{pending, pointer, routed};
use wire::choices::Button;

use crate::prelude::*;

#[derive(Default, Serialize, Deserialize, JsonSchema)]
pub struct Click {
    pub target: Locator,
    #[serde(default)]
    pub button: Button,
}

impl Op for Click {
    const SPEC: &'static Spec =
        &Spec::write("click", Effect::MayNavigate, "Click an element.").step("").sends(Sequel::Pointer);
    type Output = ();

    async fn run(&self, call: &Call) -> Result<()> {
        pending::commit_before(call, Some(&self.target)).await?;
        routed::make_way(call, &self.target, self.button).await?;
        let remark = pointer::click(call, &self.target, self.button, 1).await?;
        remark.into_iter().for_each(|remark| call.note(remark));
        Ok(())
    }
}
