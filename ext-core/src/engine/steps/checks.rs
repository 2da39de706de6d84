//! assert, and the conditions that any step can settle on.

use page::{NodeId, States};
use policy::Tier;
use serde_json::{Value, json};
use wire::step::{Arg, Condition, Settle, SettleCondition, Step, Target};
use wire::text::{one_line, quote, same_words};
use wire::{Code, Error, Result};

use super::{Effect, Operation, required, target};
use crate::engine::presence::Presence;
use crate::engine::reply::Output;
use crate::engine::tab::Look;
use crate::engine::{Cx, Tab};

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
        let is_of_page = step.value.is_some() && matches!(step.condition, None | Some(Condition::Contains));
        if is_of_page { Ok(None) } else { target(step).map(|_| None) }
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
async fn check(cx: &Cx, target: Option<&Target>, condition: Condition, value: Option<&str>) -> Result<()> {
    let tab = cx.page(Look::Quick).await?;
    let failed = |message: String| Code::AssertionFailed.error(message);
    let presence = match (target, tab.read(|tree, _| tree.root().map(|root| root.id))) {
        (Some(target), _) => cx.presence(target).await?,
        (None, Some(root)) => Presence::Seen(root),
        (None, None) => return Err(failed("The tab is blank.".to_owned())),
    };
    let wanted = one_line(value.unwrap_or_default());
    let node = match (presence, condition, target) {
        (Presence::Absent(_) | Presence::Unseen(_), Condition::NotExists, Some(target)) => {
            let doubt = tab.doubt_of_absence(target).await?;
            return doubt.map_or(Ok(()), |doubt| Err(failed(format!("It may still be there: {doubt}."))));
        }
        (Presence::Absent(error) | Presence::Unknown(error), ..) => {
            return Err(Error { code: Code::AssertionFailed, ..error });
        }
        // An empty element has no box to be seen by.
        (Presence::Unseen(node), Condition::Equals, _) if wanted.is_empty() => node,
        (Presence::Unseen(node), ..) => {
            let cause = "is transparent, clipped away or off the screen, so nobody can see it";
            return Err(failed(format!("{} {cause}.", tab.words_for(node))));
        }
        (Presence::Seen(_), Condition::Exists, _) => return Ok(()),
        (Presence::Seen(node), Condition::NotExists, _) => {
            return Err(failed(format!("{} is there.", tab.words_for(node))));
        }
        (Presence::Seen(node), ..) => node,
    };
    // An answer for each guess would give a secret away.
    if tab.has_state(node, States::SECRET) {
        return Err(Code::PermissionDenied
            .error("The value of a secret field cannot be checked. fill reads it back."));
    }
    let texts = texts_of(&tab, node, &wanted).await?;
    let is_whole = || tab.gaps_in(&[node]).is_empty();
    let fits = |text: &String| {
        if condition == Condition::Equals { *text == wanted && is_whole() } else { text.contains(&wanted) }
    };
    if texts.iter().any(fits) {
        return Ok(());
    }
    let unread =
        tab.words_for_gaps(&tab.gaps_in(&[node])).first().map(|gap| format!(" Not all was read: {gap}."));
    let said = match texts.iter().find(|text| !text.is_empty()) {
        Some(text) => format!("says {}, not {}", quote(text, 160), quote(&wanted, 80)),
        None => format!("does not show {}", quote(&wanted, 80)),
    };
    Err(failed(format!("{} {said}.{}", tab.words_for(node), unread.unwrap_or_default())))
}

/// A field's value, a toggle's state, or else the text that shows, the name, and the text with its marks.
async fn texts_of(tab: &Tab, id: NodeId, wanted: &str) -> Result<Vec<String>> {
    use page::Role::{Checkbox, Radio, Switch};
    let held = tab.read(|tree, _| match tree.get(id)? {
        node if node.value.is_some() || node.states.contains(States::EDITABLE) => {
            Some(vec![one_line(node.value.as_deref().unwrap_or_default())])
        }
        node if matches!(node.role, Checkbox | Radio | Switch) => {
            Some(vec![node.states.contains(States::CHECKED).to_string(), one_line(&node.name)])
        }
        _ => None,
    });
    if let Some(held) = held {
        return Ok(held);
    }
    let texts = tab.seen_texts(id, wanted).await?;
    let name = tab.read(|tree, _| {
        let node = tree.get(id)?;
        // A name that is made of the text would bring back what does not show. An icon's is all there is.
        let is_own = !same_words(&node.name, &tree.text(node, 2 * node.name.len()));
        let is_icon = node.role.is_control() && texts.iter().all(String::is_empty);
        (is_own || is_icon).then(|| one_line(&node.name))
    });
    let said: Vec<String> = texts.into_iter().chain(name).filter(|text| !text.is_empty()).collect();
    Ok(if said.is_empty() { vec![String::new()] } else { said })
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
