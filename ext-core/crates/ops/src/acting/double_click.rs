//! doubleClick.

use engine::act::{pending, pointer};
use wire::choices::{Button, Clicking};

use crate::prelude::*;

#[derive(Default, Serialize, Deserialize, JsonSchema)]
pub struct DoubleClick {
    pub target: Locator,
    #[serde(default)]
    pub button: Button,
    /// Keys to hold, such as Shift.
    #[serde(default)]
    pub modifiers: Vec<String>,
}

impl Op for DoubleClick {
    const SPEC: &'static Spec = &Spec::write("doubleClick", Effect::MayNavigate, "Click an element twice.")
        .step("")
        .sends(Sequel::Pointer);
    type Output = ();

    fn check(&self) -> Result<()> {
        pointer::check_modifiers(&self.modifiers)
    }

    async fn run(&self, call: &Call) -> Result<()> {
        let how = Clicking { button: self.button, count: 2, modifiers: self.modifiers.clone() };
        pending::commit_before(call, Some(&self.target)).await?;
        let remark = pointer::click(call, &self.target, &how).await?;
        remark.into_iter().for_each(|remark| call.note(remark));
        Ok(())
    }
}
