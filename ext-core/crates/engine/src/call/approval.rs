//! Pausing a call until a consequential action is approved. The paused call itself is what resumes, so
//! finished steps cannot run again and the request cannot be swapped.

use std::cell::Cell;
use std::rc::Rc;

use chrome::first;
use page::Role;
use policy::risk::Risk;
use policy::{Rules, Tier, origin_of};
use tab::network::interception;
use wire::frames::HostRequest;
use wire::policy::Approvals;
use wire::times::person::{TOKEN_LIFE_MS, WAIT_FOR_PERSON_MS};
use wire::{Code, Error, NodeId, Result};

use crate::call::clock::Standstill;
use crate::call::exchange::{Paused, Request};
use crate::call::gate::Call;
use crate::person::grants;
use crate::state::engine::Engine;
use crate::state::log::Event;
use crate::state::question::{Concern, GrantSpan, Question};

const MAX_QUESTIONS: usize = 200;

/// Stops the call's clock and lists the question, until the wait ends in whatever way.
struct Pause<'c> {
    engine: &'c Engine,
    question: Rc<Question>,
    _still: Standstill<'c>,
}

/// Returns whether it had to wait, after which the page may be different.
pub async fn approve(call: &Call, concerns: Vec<Concern>) -> Result<bool> {
    Ok(!approve_on(call, origin_now(call), concerns).await?.is_empty())
}

/// Returns the concerns that no grant covered, and that it waited for.
pub async fn approve_on(call: &Call, origin: String, concerns: Vec<Concern>) -> Result<Vec<Concern>> {
    let mode = call.rules.borrow().approvals;
    if mode == Approvals::Off || concerns.is_empty() {
        return Ok(Vec::new());
    }
    let origin_before = origin_now(call);
    let concerns = grants::without_granted(&call.engine, &call.session, &origin, concerns).await?;
    if concerns.is_empty() {
        return Ok(concerns);
    }
    let pause = Pause::begin(call, origin, concerns, mode == Approvals::Ask)?;
    let question = &pause.question;
    if question.is_for_person {
        let span = wait_for_person(call, question, None).await?;
        grants::grant(&call.engine, &call.session, &question.origin, &question.concerns, span).await?;
    } else {
        wait_for_token(call, question).await?;
    }
    if origin_now(call) != origin_before {
        return Err(changed_meanwhile("The tab went to another site"));
    }
    Ok(question.concerns.clone())
}

/// For what no token, grant or `--approvals off` covers. With a `refusal`, it fails so if nobody is asked.
pub async fn approve_by_person(call: &Call, concern: Concern, refusal: Option<&Error>) -> Result<()> {
    let origin = current_origin(call).await?;
    let commits = || call.bound_tab().map(|tab| tab.commits());
    let before = commits();
    let pause = Pause::begin(call, origin, vec![concern], true)?;
    wait_for_person(call, &pause.question, refusal).await?;
    if commits() == before { Ok(()) } else { Err(changed_meanwhile("The tab went to another page")) }
}

/// As [`Call::approve`], for one element. After a wait, the caller finds its target afresh and asks
/// again; that passes only for the same element in the same words.
pub(crate) async fn approve_element(
    call: &Call,
    node: NodeId,
    words: String,
    concern: Option<Concern>,
) -> Result<bool> {
    let tab = call.chosen_tab()?;
    let is_frame = tab.read(|tree| tree.get(node).is_some_and(|it| it.role == Role::Iframe));
    let is_blind = is_frame && tab.model().document_in(node).is_none();
    if is_blind {
        interception::check_frames(&tab)?;
    }
    let reason = "input to a frame that cannot be read may reach any control".to_owned();
    let concern = concern.or(is_blind.then_some(Concern { risk: Risk::ConsequentialControl, reason }));
    let subject = (node, words);
    if let Some(approved) = &*call.approved().borrow() {
        return if *approved == subject { Ok(false) } else { Err(changed_meanwhile("The element changed")) };
    }
    let waited = approve(call, Vec::from_iter(concern)).await?;
    call.approved().replace(waited.then_some(subject));
    Ok(waited)
}

fn origin_now(call: &Call) -> String {
    call.bound_tab().map(|tab| origin_of(&tab.url())).unwrap_or_default()
}

async fn wait_for_person(call: &Call, question: &Question, refusal: Option<&Error>) -> Result<GrantSpan> {
    let (browser, changed) = (call.browser(), &call.engine.changed);
    let reasons: Vec<&str> = question.concerns.iter().map(|concern| concern.reason.as_str()).collect();
    let text = format!("Allow this on {}? {}", question.origin, reasons.join("; "));
    let asked = call.ask_host(HostRequest::AskPerson { question: call.hide_secrets(&text) });
    let (mode, is_unheard) = (call.rules().approvals, Cell::new(false));
    let through_host = async {
        if let Some(allowed) = asked.await.ok().and_then(|answer| answer.as_bool()) {
            question.answer.update(|given| given.or(Some(allowed.then_some(GrantSpan::Once))));
        } else {
            // A person who expects no questions will not look at the popup.
            is_unheard.set(mode != Approvals::Ask);
        }
        changed.ring();
        std::future::pending().await
    };
    let waiting = async {
        loop {
            let heard = || question.answer.get().map(Some).or(is_unheard.take().then_some(None));
            match browser.within(WAIT_FOR_PERSON_MS, changed.until(heard)).await.flatten() {
                Some(answer) => return answer.ok_or_else(denied),
                None if mode == Approvals::Off && refusal.is_some() => {}
                // The caller can tell the person to answer in the popup.
                None => wait_for_token(call, question).await?,
            }
            if let Some(refusal) = refusal.filter(|_| mode != Approvals::Ask) {
                return question.answer.get().ok_or_else(|| refusal.clone())?.ok_or_else(denied);
            }
        }
    };
    first(waiting, through_host).await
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
    call.rules.replace(stricter);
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
        let rules = Rules::new(&caller.policy)?;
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
        let only_reads = question.concerns.iter().all(|concern| concern.risk == Risk::NetworkBodies);
        rules.permit("This approval", if only_reads { Tier::Read } else { Tier::Write })?;
        question.token.take();
        question.resumed_by.replace(Some(self.responder.clone()));
        self.engine.changed.ring();
        Ok(())
    }
}

fn denied() -> Error {
    Code::ApprovalDenied.error("The person refused this. Do not try it another way.")
}

fn changed_meanwhile(what: &str) -> Error {
    Code::ApprovalTokenInvalid
        .error(format!("{what} while approval was pending, so nothing was done. Look again."))
}

impl<'c> Pause<'c> {
    fn begin(call: &'c Call, origin: String, concerns: Vec<Concern>, is_for_person: bool) -> Result<Self> {
        let engine = &call.engine;
        if engine.questions.borrow().len() >= MAX_QUESTIONS {
            return Err(Code::LimitExceeded
                .error(format!("{MAX_QUESTIONS} approvals are already waiting. Finalize their sessions.")));
        }
        let (id, session) = (engine.browser().random_id(12), call.session.id.clone());
        let (answer, token, resumed_by) = Default::default();
        let question =
            Rc::new(Question { id, session, origin, concerns, is_for_person, answer, token, resumed_by });
        engine.questions.borrow_mut().push(question.clone());
        if is_for_person {
            engine.show_badge();
        }
        call.yield_turn();
        call.tell(Event::Asked { by_token: false });
        Ok(Self { engine, question, _still: call.time.stand_still() })
    }
}

impl Drop for Pause<'_> {
    fn drop(&mut self) {
        let Self { engine, question, .. } = self;
        engine.questions.borrow_mut().retain(|other| !Rc::ptr_eq(other, question));
        if question.is_for_person {
            engine.show_badge();
        }
    }
}

pub async fn current_origin(call: &Call) -> Result<String> {
    match call.chosen_tab() {
        Ok(tab) if tab.url().is_empty() => Ok(origin_of(&call.tab().await?.url())),
        tab => Ok(tab.map(|tab| origin_of(&tab.url())).unwrap_or_default()),
    }
}
