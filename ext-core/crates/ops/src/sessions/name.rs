//! Titles the session's tab group, and chooses the window for its new tabs.

use engine::act::sessions;

use crate::prelude::*;

#[derive(Default, Serialize, Deserialize, JsonSchema)]
pub struct Name {
    pub name: String,
    pub window: Option<i64>,
}

impl Op for Name {
    const SPEC: &'static Spec = &Spec::read("name", "Title the session's tab group.");
    type Output = ();

    async fn run(&self, call: &Call) -> Result<()> {
        if let Some(id) = self.window {
            require(
                sessions::choose_window(call, id).await,
                &format!("There is no normal window {id}. Run windows."),
            )?;
        }
        sessions::name(call, &self.name).await;
        Ok(())
    }
}
