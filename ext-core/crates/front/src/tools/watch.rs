//! Sees that the steps of a flow or of a row had the effects that they should, each in its own tab.

use std::rc::Rc;

use engine::flows::aftermath::{Aftermath, Moment};
use engine::{Effect, Exchange, Manner, Op, PageView};
use ops::navigation::navigate::Navigate;
use ops::tabs::new_tab::NewTab;
use wire::flows::Expected;
use wire::{Code, Result, TabId};

use crate::flows::{expectation, template};
use crate::tools::step::Step;

/// The pauses between looks for a message or an address that may be late.
const LOOKS_MS: [f64; 6] = [0.0, 50.0, 150.0, 400.0, 900.0, 1500.0];

pub struct Watch {
    values: Vec<String>,
    start: Moment,
    /// Before the last step that changed something.
    last_write: Moment,
    /// Since the last request that a step expected.
    unclaimed: Moment,
    /// The flow's, in the order in which it came to them, and those that the session had before.
    tabs: Vec<TabId>,
    earlier_tabs: Vec<TabId>,
    is_confirmed: bool,
    has_typed: bool,
    /// The last step that changed something was a click or a key.
    ends_in_press: bool,
    /// Something was clicked or pressed, which may have submitted what no request shows.
    has_pressed: bool,
}

fn tabs_of(exchange: &Exchange) -> Vec<TabId> {
    PageView::all_of(&exchange.engine, &exchange.session).iter().map(PageView::id).collect()
}

impl Watch {
    /// `values` may be quoted in the page's messages.
    pub fn new(exchange: &Exchange, values: Vec<String>) -> Self {
        let start = Moment::now(exchange, false);
        let (last_write, unclaimed, tabs) = (start.clone(), start.clone(), Vec::from_iter(exchange.tab_id()));
        Self {
            values,
            start,
            last_write,
            unclaimed,
            tabs,
            earlier_tabs: tabs_of(exchange),
            is_confirmed: false,
            has_typed: false,
            ends_in_press: false,
            has_pressed: false,
        }
    }

    pub async fn before(&mut self, exchange: &Rc<Exchange>, step: &Step) -> Result<()> {
        let navigates = step.planned.entry.spec.name == Navigate::SPEC.name;
        self.tabs.extend(exchange.tab_id().filter(|_| self.tabs.is_empty()));
        if step.tab >= self.tabs.len().max(1) {
            if navigates {
                engine::perform(exchange, &NewTab::default(), &Manner::default()).await?;
            }
            let opened = tabs_of(exchange)
                .into_iter()
                .filter(|id| !self.tabs.contains(id) && !self.earlier_tabs.contains(id))
                .max();
            self.tabs.push(opened.ok_or_else(|| {
                Code::UnexpectedOutcome.error("The flow goes on in a new tab here, and none has opened.")
            })?);
        }
        self.tabs
            .get(step.tab)
            .filter(|_| self.tabs.len() > 1)
            .map_or(Ok(()), |id| exchange.switch_to(*id))?;
        if step.planned.entry.spec.effect != Effect::None {
            (self.last_write, self.is_confirmed) = (Moment::now(exchange, true), navigates);
            self.ends_in_press = step.planned.entry.spec.effect == Effect::MayNavigate && !navigates;
            self.has_typed |= step.planned.entry.spec.effect == Effect::Stays;
        }
        Ok(())
    }

    pub async fn after(&mut self, exchange: &Rc<Exchange>, step: &Step, is_done: bool) -> Result<()> {
        let spec = step.planned.entry.spec;
        let own = self.last_write.aftermath(exchange, false);
        // An address with a row's values in it may itself do something.
        let is_of_data = step.manner.written.as_ref().is_some_and(template::has_parameter);
        self.has_pressed |= spec.effect == Effect::MayNavigate
            && own.has_input
            && (spec.name != Navigate::SPEC.name || (is_done && is_of_data));
        if !is_done || spec.effect == Effect::None {
            return Ok(());
        }
        if step.then == Expected::default() {
            return match own.requests.is_empty() || spec.effect != Effect::MayNavigate || self.is_confirmed {
                true => Ok(()),
                false => self.check_plainly(exchange),
            };
        }
        let mut outcome = Ok(None);
        for (round, pause) in [0.0].into_iter().chain(LOOKS_MS).enumerate() {
            if round == 1 {
                engine::await_saves(exchange).await;
            }
            if round > 0 {
                engine::look_again(exchange, pause).await;
            }
            let after = self.last_write.aftermath(exchange, true);
            expectation::check_requests(&after)?;
            outcome = expectation::check(
                &step.then,
                &after,
                &self.unclaimed.requests_since(exchange),
                &self.values,
            );
            if outcome.as_ref().err().is_none_or(|it| !it.uncertain) || exchange.interruption().is_some() {
                break;
            }
        }
        outcome?.into_iter().for_each(|remark| exchange.note(remark));
        if !step.then.request.is_empty() {
            self.unclaimed = Moment::now(exchange, false);
        }
        self.is_confirmed = !step.then.message.is_empty() || !step.then.request.is_empty();
        Ok(())
    }

    fn check_plainly(&self, exchange: &Exchange) -> Result<()> {
        let after = self.last_write.aftermath(exchange, true);
        expectation::check_requests(&after).and_then(|()| expectation::check_messages(&after, &self.values))
    }

    /// Waits for the saves. If the steps were done, it fails for a request or a last message that says otherwise.
    pub async fn finish(&self, exchange: &Rc<Exchange>, is_done: bool) -> Result<()> {
        let began_at = exchange.clock();
        engine::await_saves(exchange).await;
        if !is_done {
            return Ok(());
        }
        if exchange.clock() > began_at {
            engine::look_again(exchange, 0.0).await;
        }
        let after = self.last_write.aftermath(exchange, true);
        expectation::check_requests(&after)
            .and_then(|()| expectation::check_requests(&self.all(exchange)))?;
        // An error may come after the message that confirmed the step. What a page says as it opens is no answer.
        if self.ends_in_press || !self.is_confirmed {
            expectation::check_messages(&after, &self.values)?;
        }
        match self.ends_in_press && !self.is_confirmed {
            true => expectation::check_hindrances(&after, &self.values, self.has_typed),
            false => Ok(()),
        }
    }

    pub fn model(&self, exchange: &Exchange) -> Expected {
        expectation::model_of(&self.last_write.aftermath(exchange, true), &self.values)
    }

    pub fn all(&self, exchange: &Exchange) -> Aftermath {
        self.start.aftermath(exchange, false)
    }

    /// Whether nothing has happened that could have submitted anything.
    pub fn is_unsent(&self, exchange: &Exchange) -> bool {
        !self.has_pressed && self.start.requests_since(exchange).is_empty()
    }

    /// The next row begins where this one did.
    pub fn return_to_first_tab(&self, exchange: &Exchange) {
        self.tabs.first().into_iter().for_each(|id| drop(exchange.switch_to(*id)));
    }
}
