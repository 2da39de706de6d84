//! An editor's whole, exact text. There is none for any other element.

use engine::read::editors;

use crate::prelude::*;

#[derive(Default, Serialize, Deserialize, JsonSchema)]
pub struct EditorText {
    pub node: NodeId,
}

impl Op for EditorText {
    const SPEC: &'static Spec = &Spec::read("editor-text", "Read an editor's text.");
    type Output = Exact;

    async fn run(&self, call: &Call) -> Result<Exact> {
        Ok(Exact { text: editors::text_of(&*call.page(Depth::AfterAction).await?, self.node).await? })
    }
}

#[skip_serializing_none]
#[derive(Serialize)]
pub struct Exact {
    pub text: Option<String>,
}

impl Output for Exact {}
