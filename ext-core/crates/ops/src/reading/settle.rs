//! settle: what any step can wait for after it has run.

use engine::call::attempt;
use engine::read::conditions;
use page::Tree;
use wire::choices::Condition;
use wire::times::steps::{DOM_QUIET_MS, SETTLE_MS};

use crate::prelude::*;

#[derive(Default, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Settle {
    pub condition: SettleCondition,
    /// As a step's target.
    pub target: Option<Locator>,
    pub value: Option<String>,
    #[schemars(range(min = 100, max = 15000))]
    pub timeout_ms: Option<u32>,
}

impl Op for Settle {
    const SPEC: &'static Spec = &Spec::read("settle", "Wait for a condition.");
    type Output = Settled;

    fn check(&self) -> Result<()> {
        let problem = match (self.condition, &self.target, self.value.as_deref()) {
            (SettleCondition::DomQuiet, Some(_), _) => "does not use target. Use exists",
            (SettleCondition::Contains, _, None) => "needs value",
            (SettleCondition::Contains, ..) => return Ok(()),
            (_, _, Some(value)) if !value.is_empty() => "does not use value. Use contains",
            (SettleCondition::Exists | SettleCondition::NotExists, None, _) => "needs target",
            _ => return Ok(()),
        };
        Err(Code::InvalidRequest.error(format!("This settle condition {problem}.")))
    }

    fn timeout_ms(&self) -> f64 {
        self.timeout_ms.map_or(SETTLE_MS, f64::from)
    }

    fn explain(&self, error: Error) -> Error {
        if !matches!(error.code, Code::AssertionFailed | Code::Timeout) {
            return error;
        }
        let (ms, cause) = (self.timeout_ms(), error.message);
        Code::SettleTimeout
            .error(format!("The step ran, but its settle condition did not hold within {ms} ms. {cause}"))
            .uncertain()
    }

    async fn run(&self, call: &Call) -> Result<Settled> {
        call.allow_navigation();
        let settled = |settled, timed_out| Ok(Settled { condition: self.condition, settled, timed_out });
        let condition = match self.condition {
            SettleCondition::Exists => Condition::Exists,
            SettleCondition::NotExists => Condition::NotExists,
            SettleCondition::Contains => Condition::Contains,
            // Only this one may run out of time without failing.
            SettleCondition::DomQuiet => {
                return match wait_for_quiet(call).await {
                    Err(error) if error.code == Code::DialogOpen => settled(false, None),
                    outcome => outcome.and_then(|is_quiet| settled(is_quiet, (!is_quiet).then_some(true))),
                };
            }
        };
        let holds =
            async || conditions::check(call, self.target.as_ref(), condition, self.value.as_deref()).await;
        attempt::retry_for(call, Some(f64::INFINITY), holds).await?;
        settled(true, None)
    }
}

#[derive(Clone, Copy, Default, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
pub enum SettleCondition {
    #[default]
    DomQuiet,
    Exists,
    NotExists,
    Contains,
}

#[skip_serializing_none]
#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Settled {
    condition: SettleCondition,
    settled: bool,
    timed_out: Option<bool>,
}

impl Output for Settled {}

async fn wait_for_quiet(call: &Call) -> Result<bool> {
    let (mut version, mut since) = (None, 0.0);
    let look = async || {
        let now = Some(call.page(Depth::Quick).await?.read(Tree::version));
        if std::mem::replace(&mut version, now) != now {
            since = call.clock();
        }
        Ok((call.clock() - since >= DOM_QUIET_MS).then_some(()))
    };
    Ok(attempt::until(call, Some(f64::INFINITY), look).await?.is_some())
}
