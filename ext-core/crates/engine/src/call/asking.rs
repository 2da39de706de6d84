//! Pausing a call until a question is answered. The paused call itself is what resumes, so finished steps
//! cannot run again and the request cannot be swapped.

use std::cell::Cell;
use std::rc::Rc;

use chrome::first;
use policy::risk::Risk;
use policy::{Rules, Tier};
use serde::Deserialize;
use wire::frames::{AuditRecord, HostRequest};
use wire::policy::Approvals;
use wire::text::inert;
use wire::times::person::{LEAST_WAIT_MS, TOKEN_LIFE_MS, WAIT_FOR_PERSON_MS};
use wire::{Code, Error, FreeForm, Result};

use crate::call::clock::Standstill;
use crate::call::exchange::{Paused, Request};
use crate::call::gate::Call;
use crate::call::oversight;
use crate::person::attention;
use crate::state::log::Event;
use crate::state::question::{Answer, Asking, Question, Topic};

const MAX_QUESTIONS: usize = 200;

#[derive(Clone, Copy)]
pub enum Decider<'e> {
    /// By sending a token back.
    Caller,
    /// In the browser, the client's form or the server's terminal.
    Person,
    /// Where the person's own setting asks, no client may answer for them.
    PersonInBrowser,
    /// Who may expect no question. With an error, it fails so if they are not reached.
    UnwarnedPerson(Option<&'e Error>),
}

/// Stops the call's clock and shows the question, until the wait ends in whatever way.
struct Pause<'c> {
    call: &'c Call,
    question: Rc<Question>,
    /// A form or a terminal shows it.
    is_with_host: Cell<bool>,
    _still: Standstill<'c>,
}

/// The call gives up its tab's turn meanwhile, so the page may be different afterwards.
pub async fn ask(call: &Call, asking: Asking, decider: Decider<'_>) -> Result<Answer> {
    let pause = Pause::begin(call, asking, !matches!(decider, Decider::Caller))?;
    let question = &pause.question;
    if !question.is_for_person {
        return wait_for_token(call, question).await.map(|()| Answer::Once);
    }
    let answer = wait_for_person(&pause, decider).await?;
    // Calls beside each other may have come to the same site.
    let is_twin = |other: &&Rc<Question>| {
        other.session == question.session
            && other.asking.topic == Topic::Site
            && !other.asking.origin.is_empty()
            && other.asking.reasons == question.asking.reasons
    };
    call.engine.questions.borrow().iter().filter(is_twin).for_each(|twin| twin.give(answer));
    call.engine.changed.ring();
    if question.asking.topic != Topic::Pause {
        call.session.record(Some(&call.responder().client), record_of(call, &question.asking, answer));
    }
    Ok(answer)
}

/// A reason for a step may quote a script, so only its kind is kept.
fn record_of(call: &Call, asking: &Asking, answer: Answer) -> AuditRecord {
    let kinds = asking.risks.iter().map(|risk| <&str>::from(risk).to_owned()).chain(call.element());
    let subject = if asking.topic == Topic::Step { Vec::from_iter(kinds) } else { asking.reasons.clone() };
    AuditRecord {
        operation: "approval".into(),
        tier: "person".into(),
        origin: Some(asking.origin.clone()).filter(|it| !it.is_empty()),
        target: Some(subject.join(": ")),
        outcome: <&str>::from(answer).into(),
        ..AuditRecord::default()
    }
}

async fn wait_for_person(pause: &Pause<'_>, decider: Decider<'_>) -> Result<Answer> {
    let (call, question) = (pause.call, &*pause.question);
    let (browser, changed, mode) = (call.browser(), &call.engine.changed, call.rules().approvals);
    let is_browsers =
        matches!(decider, Decider::PersonInBrowser) || call.engine.lasting.borrow().settings.always_ask;
    let (is_unwarned, refusal) = match decider {
        Decider::UnwarnedPerson(refusal) if mode != Approvals::Ask => (true, refusal),
        _ => (false, None),
    };
    let is_unheard = Cell::new(false);
    let through_host = async {
        if !is_browsers {
            pause.is_with_host.set(true);
            let given =
                call.ask_host(host_request(question)).await.ok().and_then(|it| answer_in(question, &it));
            pause.is_with_host.set(false);
            given.into_iter().for_each(|answer| question.give(answer));
            is_unheard.set(given.is_none() && is_unwarned);
            attention::show(&call.engine);
            changed.ring();
        }
        std::future::pending().await
    };
    let waiting = async {
        loop {
            let heard = || question.answer.get().map(Some).or(is_unheard.take().then_some(None));
            let left_ms = call.responder().began_at + WAIT_FOR_PERSON_MS - browser.now();
            match browser.within(left_ms.max(LEAST_WAIT_MS), changed.until(heard)).await.flatten() {
                Some(answer) => return Ok(answer),
                None if mode == Approvals::Off && refusal.is_some() => {}
                None => wait_for_token(call, question).await?,
            }
            if let Some(refusal) = refusal {
                return question.answer.get().ok_or_else(|| refusal.clone());
            }
        }
    };
    first(waiting, through_host).await
}

fn host_request(question: &Question) -> HostRequest {
    let choices = &question.asking.choices;
    let others = choices.iter().skip(1).filter(|it| it.answer != Answer::No);
    HostRequest::AskPerson {
        question: question.in_words(),
        id: question.id.clone(),
        yes: choices.first().map(|it| it.label.clone()),
        choices: others.map(|it| (<&str>::from(it.answer).to_owned(), it.label.clone())).collect(),
    }
}

fn answer_in(question: &Question, given: &FreeForm) -> Option<Answer> {
    match given.as_bool() {
        Some(true) => question.asking.choices.first().map(|it| it.answer),
        Some(false) => Some(Answer::No),
        None => Answer::deserialize(given).ok(),
    }
}

async fn wait_for_token(call: &Call, question: &Question) -> Result<()> {
    let (browser, changed) = (call.browser(), &call.engine.changed);
    let token = browser.random_id(24);
    let expiry = jiff::Timestamp::from_second(((browser.now() + TOKEN_LIFE_MS) / 1000.0) as i64);
    question.token.replace(Some(token.clone()));
    call.tell(Event::Asked { by_token: true });
    (call.on_pause)(
        call,
        &Paused { token: &token, expires_at: expiry.unwrap_or_default().to_string(), question },
    );

    let resumed = browser.within(TOKEN_LIFE_MS, changed.until(|| question.resumed_by.take())).await;
    let responder = resumed.ok_or_else(|| Code::Cancelled.error("Nobody approved in time."))?;
    let stricter = call.rules().and(&Rules::new(&responder.client.caller.policy)?);
    call.rules.replace(oversight::raised(&call.engine, &responder, stricter));
    call.responder.replace(responder);
    Ok(())
}

impl Request {
    /// Hands this call to the one that `token` paused, which sends the reply.
    pub fn resume(self, token: &str, session: Option<&str>) -> Result<()> {
        self.hand_over(token, session).inspect_err(|refusal| self.audit_refusal("approval", session, refusal))
    }

    fn hand_over(&self, token: &str, session: Option<&str>) -> Result<()> {
        self.engine.refuse_if_stopped()?;
        let caller = &self.responder.client.caller;
        let rules = oversight::raised(&self.engine, &self.responder, Rules::new(&caller.policy)?);
        let may_resume = |question: &Question| match session {
            Some(named) => named == question.session,
            None => self
                .engine
                .session(&question.session)
                .is_some_and(|paused| !paused.state.borrow().is_own || paused.id == caller.own_session),
        };
        let questions = self.engine.questions.borrow();
        let question = (questions.iter())
            .find(|it| it.token.borrow().as_deref() == Some(token.trim()) && may_resume(it))
            .filter(|it| it.is_for_person || rules.approvals != Approvals::Ask)
            .ok_or_else(|| {
                Code::ApprovalTokenInvalid.error(
                    "The token is unknown, used, expired or from another session. Send the steps that have \
                     not run again.",
                )
            })?;
        let only_reads = question.asking.risks.iter().all(|risk| *risk == Risk::NetworkBodies);
        rules.permit("This approval", if only_reads { Tier::Read } else { Tier::Write })?;
        question.token.take();
        question.resumed_by.replace(Some(self.responder.clone()));
        self.engine.changed.ring();
        Ok(())
    }
}

impl<'c> Pause<'c> {
    fn begin(call: &'c Call, mut asking: Asking, is_for_person: bool) -> Result<Self> {
        let engine = &call.engine;
        if engine.questions.borrow().len() >= MAX_QUESTIONS {
            return Err(Code::LimitExceeded
                .error(format!("{MAX_QUESTIONS} approvals are already waiting. Finalize their sessions.")));
        }
        for text in asking.reasons.iter_mut().chain(asking.details.iter_mut().map(|it| &mut it.text)) {
            *text = inert(&call.hide_secrets(text));
        }
        let (answer, token, resumed_by) = Default::default();
        let question = Rc::new(Question {
            id: engine.browser().random_id(12),
            session: call.session.id.clone(),
            client: call.responder().name.clone().unwrap_or_else(|| "unnamed".into()),
            task: call.session.state.borrow().name.clone(),
            asking,
            is_for_person,
            answer,
            token,
            resumed_by,
        });
        engine.questions.borrow_mut().push(question.clone());
        if is_for_person {
            attention::show(engine);
        }
        call.yield_turn();
        call.tell(Event::Asked { by_token: false });
        Ok(Self { call, question, is_with_host: Cell::default(), _still: call.time.stand_still() })
    }
}

impl Drop for Pause<'_> {
    fn drop(&mut self) {
        let Self { call, question, .. } = self;
        call.engine.questions.borrow_mut().retain(|other| !Rc::ptr_eq(other, question));
        if question.is_for_person {
            attention::show(&call.engine);
        }
        if self.is_with_host.get() {
            drop(call.ask_host(HostRequest::Withdraw { id: question.id.clone() }));
        }
    }
}
