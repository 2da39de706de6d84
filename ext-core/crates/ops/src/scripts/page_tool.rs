//! pageTool: a tool that the page offers by WebMCP.

use engine::act::page_tools;
use wire::FreeFields;

use crate::prelude::*;

#[derive(Default, Serialize, Deserialize, JsonSchema)]
pub struct UsePageTool {
    pub value: String,
    #[serde(default)]
    pub input: FreeFields,
}

impl Op for UsePageTool {
    const SPEC: &'static Spec =
        &Spec::write("pageTool", Effect::MayNavigate, "Call a tool that the page offers.")
            .step("value: a name from the outline; input");
    type Output = Answered;

    async fn run(&self, call: &Call) -> Result<Answered> {
        Ok(Answered { answer: page_tools::run(call, &self.value, &self.input).await? })
    }
}

#[derive(Serialize)]
pub struct Answered {
    answer: String,
}

impl Output for Answered {
    const PAGED: &'static [&'static str] = &["answer"];
}
