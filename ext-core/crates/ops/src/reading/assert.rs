//! assert: fails, saying what is so instead, unless a condition comes to hold.

use engine::call::attempt;
use engine::read::conditions;
use wire::choices::Condition;

use crate::prelude::*;

#[derive(Default, Serialize, Deserialize, JsonSchema)]
pub struct Assert {
    pub target: Option<Locator>,
    pub condition: Option<Condition>,
    pub value: Option<String>,
}

impl Op for Assert {
    const SPEC: &'static Spec =
        &Spec::read("assert", "Check an element, or the page's text.").step("target, condition, value");
    type Output = ();

    fn check(&self) -> Result<()> {
        match self.condition {
            Some(Condition::Contains | Condition::Equals) => {
                require(self.value.is_some(), "assert needs value.")?
            }
            Some(_) => require(
                self.value.as_deref().is_none_or(str::is_empty),
                "This condition does not use value. Use contains or equals.",
            )?,
            None => {}
        }
        let is_of_page = self.value.is_some() && matches!(self.condition, None | Some(Condition::Contains));
        require(is_of_page || self.target.is_some(), "assert needs target.")
    }

    async fn run(&self, call: &Call) -> Result<()> {
        let usual = if self.value.is_some() { Condition::Contains } else { Condition::Exists };
        let holds = async || {
            conditions::check(
                call,
                self.target.as_ref(),
                self.condition.unwrap_or(usual),
                self.value.as_deref(),
            )
            .await
        };
        Ok(attempt::retry(call, holds).await?)
    }
}
