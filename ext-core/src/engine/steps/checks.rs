//! assert, and the conditions that any step can settle on.

use serde_json::{Value, json};

use super::{Effect, Operation, required, target};
use crate::engine::reply::Output;
use crate::engine::tab::Look;
use crate::engine::target::Want;
use crate::engine::{Cx, Tab};
use crate::page::{NodeId, States};
use crate::policy::Tier;
use crate::protocol::step::{Arg, Condition, Settle, SettleCondition, Step, Target};
use crate::protocol::{Code, Result};
use crate::view::text::{one_line, quote};

const SETTLE_MS: u32 = 2500;
const QUIET_MS: f64 = 120.0;

pub const ASSERT: Operation = Operation {
    name: "assert",
    takes: &[Arg::Target, Arg::Condition, Arg::Value],
    help: "target, condition, value",
    tier: Tier::Read,
    effect: Effect::None,
    prepare: |step| {
        if matches!(step.condition, Some(Condition::Contains | Condition::Equals)) {
            required(step, &step.value, "value")?;
        }
        target(step).map(|_| None)
    },
    run: |cx, step| {
        let usual = if step.value.is_some() { Condition::Contains } else { Condition::Exists };
        let holds = async move || {
            check(cx, step.target.as_ref(), step.condition.unwrap_or(usual), step.value.as_deref()).await
        };
        Box::pin(async move { cx.patiently(step, holds).await.map(|()| Output::default()) })
    },
};

/// Fails with `AssertionFailed`, saying what is so instead. With no target, it is about the whole page.
pub async fn check(
    cx: &Cx,
    target: Option<&Target>,
    condition: Condition,
    value: Option<&str>,
) -> Result<()> {
    use Code::*;
    let tab = cx.page(Look::Quick).await?;
    let found = match target {
        Some(target) => cx.locate(target, Want::READ).await.map(|located| located.node),
        None => tab
            .read(|tree, _| tree.root().map(|root| root.id))
            .ok_or_else(|| TargetNotFound.error("The tab is blank.")),
    };
    let node = match (found, condition) {
        (Err(error), _)
            if !matches!(
                error.code,
                TargetNotFound | TargetHidden | TargetCovered | StaleTarget | AmbiguousTarget
            ) =>
        {
            return Err(error);
        }
        (Err(error), Condition::Exists) if error.code == AmbiguousTarget => return Ok(()),
        (Err(error), Condition::NotExists) if !matches!(error.code, AmbiguousTarget | TargetCovered) => {
            return Ok(());
        }
        (Err(error), _) => return Err(crate::protocol::Error { code: AssertionFailed, ..error }),
        (Ok(node), _) => node,
    };
    let wanted = one_line(value.unwrap_or_default());
    let texts = || texts_of(&tab, node);
    let problem = match condition {
        Condition::Exists => return Ok(()),
        Condition::NotExists => "is there".to_owned(),
        // An answer for each guess would give a secret away.
        _ if tab.has_state(node, States::SECRET) => {
            return Err(
                PermissionDenied.error("The value of a secret field cannot be checked. fill reads it back.")
            );
        }
        Condition::Contains if texts().iter().any(|text| text.contains(&wanted)) => return Ok(()),
        Condition::Equals if texts().contains(&wanted) => return Ok(()),
        _ => format!(
            "says {}, not {}",
            quote(&texts().into_iter().next().unwrap_or_default(), 160),
            quote(&wanted, 80)
        ),
    };
    Err(AssertionFailed.error(format!("{} {problem}.", tab.words_for(node))))
}

/// A field's value, a toggle's state, or else the element's text and its name.
fn texts_of(tab: &Tab, node: NodeId) -> Vec<String> {
    use crate::page::Role::{Checkbox, Radio, Switch};
    tab.read(|tree, _| match tree.get(node) {
        Some(node) if node.value.is_some() || node.states.contains(States::EDITABLE) => {
            vec![one_line(node.value.as_deref().unwrap_or_default())]
        }
        Some(node) if matches!(node.role, Checkbox | Radio | Switch) => {
            vec![node.states.contains(States::CHECKED).to_string(), one_line(&node.name)]
        }
        Some(node) => {
            let texts = [tree.text(node, usize::MAX), one_line(&node.name)];
            let said: Vec<String> = texts.into_iter().filter(|text| !text.is_empty()).collect();
            if said.is_empty() { vec![String::new()] } else { said }
        }
        None => Vec::new(),
    })
}

impl Cx {
    /// Waits for a condition. Only `dom-quiet` may run out of time without failing.
    pub async fn settle_as_asked(&self, settle: &Settle) -> Result<Value> {
        let timeout_ms = settle.timeout_ms.unwrap_or(SETTLE_MS);
        let condition = match settle.condition {
            SettleCondition::DomQuiet => None,
            SettleCondition::Exists => Some(Condition::Exists),
            SettleCondition::NotExists => Some(Condition::NotExists),
            SettleCondition::Contains => Some(Condition::Contains),
        };
        let waiting = async {
            let Some(condition) = condition else { return self.wait_for_quiet().await };
            let patience = Step { timeout_ms: Some(timeout_ms), ..Step::default() };
            let holds =
                async || check(self, settle.target.as_ref(), condition, settle.value.as_deref()).await;
            self.patiently(&patience, holds).await.map(|()| true)
        };
        match self.guarded("settle", Tier::Read, timeout_ms.into(), waiting).await {
            Ok(true) => Ok(json!({"condition": settle.condition, "settled": true})),
            Ok(false) => Ok(json!({"condition": settle.condition, "settled": false, "timedOut": true})),
            Err(error) if error.code == Code::DialogOpen && condition.is_none() => {
                Ok(json!({"condition": settle.condition, "settled": false}))
            }
            Err(error) if matches!(error.code, Code::AssertionFailed | Code::Timeout) => {
                Err(Code::SettleTimeout
                    .error(format!(
                        "The step ran, but its settle condition did not hold within {timeout_ms} ms. {}",
                        error.message
                    ))
                    .uncertain())
            }
            Err(error) => Err(error),
        }
    }

    async fn wait_for_quiet(&self) -> Result<bool> {
        let mut last = None;
        while self.time_left() > 0.0 {
            let now = Some(self.page(Look::Quick).await?.read(|tree, _| tree.version()));
            if std::mem::replace(&mut last, now) == now {
                return Ok(true);
            }
            self.engine.browser.sleep(QUIET_MS).await;
        }
        Ok(false)
    }
}

/// Refuses a condition that lacks what it is about.
pub fn check_settle(settle: &Settle) -> Result<()> {
    let lacks = match settle.condition {
        SettleCondition::Exists | SettleCondition::NotExists if settle.target.is_none() => "target",
        SettleCondition::Contains if settle.value.is_none() => "value",
        _ => return Ok(()),
    };
    Err(Code::InvalidRequest.error(format!("This settle condition needs {lacks}.")))
}
