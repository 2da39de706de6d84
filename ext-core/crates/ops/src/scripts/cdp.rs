//! Raw CDP, for a fixed list of methods and parameters.

use engine::act::raw_cdp::{self, RawCommand};
use wire::FreeFields;

use crate::prelude::*;

#[derive(Default, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Cdp {
    pub method: String,
    pub params: Option<FreeFields>,
    pub params_json: Option<String>,
}

impl Op for Cdp {
    const SPEC: &'static Spec =
        &Spec::new("cdp", Tier::Script, Effect::MayNavigate, "Send one CDP command from a fixed list.");
    type Output = Answer;

    fn check(&self) -> Result<()> {
        self.command().map(drop)
    }

    fn concern(&self) -> Option<Concern> {
        Some(Concern { risk: Risk::Script, reason: self.command().ok()?.in_words() })
    }

    async fn run(&self, call: &Call) -> Result<Answer> {
        let answer = raw_cdp::send(call, self.command()?).await?;
        let json = answer.to_string();
        Ok(if json.len() <= call.max_chars / 2 { Answer::Whole(answer) } else { Answer::Long { json } })
    }
}

impl Cdp {
    fn command(&self) -> Result<RawCommand> {
        let parameters = match (&self.params, &self.params_json) {
            (Some(_), Some(_)) => {
                return Err(Code::InvalidRequest.error("Give params or paramsJson, not both."));
            }
            (_, Some(text)) => text.parse().map_err(|cause| {
                Code::InvalidRequest.error(format!("paramsJson is not a JSON object: {cause}."))
            })?,
            (params, None) => params.clone().unwrap_or_default(),
        };
        RawCommand::new(&self.method, parameters)
    }
}

#[derive(Serialize)]
#[serde(untagged)]
pub enum Answer {
    Whole(FreeForm),
    Long { json: String },
}

impl Output for Answer {
    const PAGED: &'static [&'static str] = &["json"];
}
