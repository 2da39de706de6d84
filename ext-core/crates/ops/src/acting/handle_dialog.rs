//! handleDialog.

use engine::act::dialogs;

use crate::prelude::*;

const WORDS: &[Word] =
    &[Word("answer", "value", "accept or dismiss."), Word("text", "promptText", "For a prompt.")];

#[derive(Default, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct HandleDialog {
    pub value: String,
    #[schemars(length(max = 2000))]
    pub prompt_text: Option<String>,
}

impl Op for HandleDialog {
    const SPEC: &'static Spec =
        &Spec::write("handleDialog", Effect::MayNavigate, "Answer an alert, confirm or prompt.")
            .step("value: accept or dismiss")
            .shell(ShellForm::new("Act", "dialog", WORDS, "Answered the dialog"));
    type Output = Answered;

    fn check(&self) -> Result<()> {
        self.accepts().map(drop)
    }

    async fn run(&self, call: &Call) -> Result<Answered> {
        Ok(Answered {
            closed_tab_id: dialogs::answer(call, self.accepts()?, self.prompt_text.as_deref()).await?,
        })
    }
}

impl HandleDialog {
    fn accepts(&self) -> Result<bool> {
        match self.value.trim().to_lowercase().as_str() {
            "accept" => Ok(true),
            "dismiss" => Ok(false),
            _ => Err(Code::InvalidRequest.error("handleDialog takes the value accept or dismiss.")),
        }
    }
}

#[skip_serializing_none]
#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Answered {
    closed_tab_id: Option<TabId>,
}

impl Output for Answered {}
