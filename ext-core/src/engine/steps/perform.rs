//! Takes a step through the gate, with its approval, its retries and its `settle`.

use policy::{Tier, origin_of};
use serde_json::Value;
use wire::Result;
use wire::step::Step;

use super::{Effect, Operation, checks, web_url};
use crate::engine::reply::Output;
use crate::engine::target::Earlier;
use crate::engine::{Cx, DEFAULT_TIMEOUT_MS};

#[derive(Debug)]
pub struct Performed {
    pub output: Output,
    /// How the step's own `settle` went.
    pub settle: Option<Value>,
}

/// Origins, each with the reason of a concern that was approved for it before the chain began.
#[derive(Default)]
struct Preapproved(Vec<(String, String)>);

impl Cx {
    /// Runs one step through the gate. Afterwards `report` says what changed.
    pub async fn perform(&self, operation: &Operation, step: &Step) -> Result<Performed> {
        let earlier = self.slots.get::<Earlier>();
        earlier.borrow_mut().latest = None;
        let mut retries = if operation.effect == Effect::None { step.retry.unwrap_or(0) } else { 0 };
        let timeout_ms = step.timeout_ms.map_or(DEFAULT_TIMEOUT_MS, f64::from);
        let outcome = loop {
            let work = self.giving_way(operation, self.run_approved(operation, step));
            match self.guarded(operation.name, operation.tier, timeout_ms, work).await {
                Err(error) if retries > 0 && error.may_pass() => retries -= 1,
                outcome => break outcome,
            }
        };
        if outcome.is_err() || operation.effect == Effect::MayNavigate || step.settle.is_some() {
            self.progress.steady.take();
        }
        let output = outcome?;
        let latest = earlier.borrow_mut().latest.take();
        earlier.borrow_mut().by_id.extend(step.id.clone().zip(latest));
        let settle = match &step.settle {
            Some(settle) => Some(self.settle_as_asked(settle).await?),
            None => None,
        };
        Ok(Performed { output, settle })
    }

    async fn run_approved(&self, operation: &Operation, step: &Step) -> Result<Output> {
        if let Some(concern) = self.concern_of(operation, step).await? {
            let given = (self.current_origin().await?, concern.reason.clone());
            let preapproved = self.slots.get::<Preapproved>();
            let position = preapproved.borrow().0.iter().position(|other| *other == given);
            match position {
                Some(position) => drop(preapproved.borrow_mut().0.remove(position)),
                None => drop(self.approve(vec![concern]).await?),
            }
        }
        super::pending::commit_before(self, operation, step).await?;
        if operation.name == super::pointer::CLICK.name {
            super::routed::make_way(self, step).await?;
        } else if operation.name == super::keyboard::PRESS.name {
            super::routed::make_way_for_key(self, step).await?;
        }
        (operation.run)(self, step).await
    }

    pub(in crate::engine) async fn current_origin(&self) -> Result<String> {
        match self.chosen_tab() {
            Ok(tab) if tab.url().is_empty() => Ok(origin_of(&self.tab().await?.url())),
            tab => Ok(tab.map(|tab| origin_of(&tab.url())).unwrap_or_default()),
        }
    }

    /// Refuses a chain with a malformed step, before any of it runs.
    pub fn check_chain(&self, chain: &[(&Operation, &Step)]) -> Result<()> {
        chain.iter().enumerate().try_for_each(|(index, (operation, step))| {
            let settle = step.settle.as_ref().map_or(Ok(()), checks::check_settle);
            (operation.prepare)(step).and(settle).map_err(|error| error.with("step", index))
        })
    }

    /// Asks at once for what a chain's steps are known to need.
    pub async fn preapprove(&self, chain: &[(&Operation, &Step)]) -> Result<()> {
        let mut destination = None;
        let mut concerns = Vec::new();
        for (operation, step) in chain {
            // A step that fails here fails again in its turn.
            let concern = self.concern_of(operation, step).await.unwrap_or_default();
            destination = step.url.as_deref().and_then(|url| web_url(url).ok()).or(destination);
            concerns
                .extend(concern.map(|concern| (destination.as_deref().map(origin_of), operation, concern)));
        }
        let Some((origin, first, _)) = concerns.first().cloned() else { return Ok(()) };
        concerns.retain(|(other, ..)| *other == origin);
        if self.rules().permit(first.name, first.tier).is_err() {
            // The gate refuses it in its turn.
            return Ok(());
        }
        let asking = async {
            let origin = match origin {
                Some(origin) => origin,
                None => self.current_origin().await?,
            };
            let asked =
                self.approve_on(origin.clone(), concerns.into_iter().map(|(.., it)| it).collect()).await?;
            self.slots
                .get::<Preapproved>()
                .borrow_mut()
                .0
                .extend(asked.into_iter().map(|it| (origin.clone(), it.reason)));
            Ok(())
        };
        self.guarded("approval", Tier::Read, DEFAULT_TIMEOUT_MS, asking).await
    }
}
