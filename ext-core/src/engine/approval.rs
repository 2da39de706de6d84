//! Pausing a call until a consequential action is approved. The paused call itself is what resumes, so
//! finished steps cannot run again and the request cannot be swapped.

use std::cell::{Cell, RefCell};
use std::rc::Rc;

use page::{NodeId, Role};
use policy::risk::Risk;
use policy::{Rules, Tier, origin_of};
use serde::Serialize;
use serde_json::{Value, json};
use wire::frames::HostRequest;
use wire::policy::Approvals;
use wire::{Code, Error, Result};

use super::grants::Span;
use super::reply::Draft;
use super::{Cx, Engine, Request, Responder};
use crate::browser::first;

const TOKEN_LIFE_MS: f64 = 5.0 * 60_000.0;
/// Clients give up on a call after a minute.
const WAIT_FOR_PERSON_MS: f64 = 40_000.0;
const MAX_QUESTIONS: usize = 200;

#[derive(Debug, Clone, Serialize)]
pub struct Concern {
    pub risk: Risk,
    /// Such as `click on button "Delete" may be hard to take back`.
    pub reason: String,
}

pub struct Question {
    pub id: String,
    pub session: String,
    pub origin: String,
    pub concerns: Vec<Concern>,
    pub is_for_person: bool,
    /// `Some(None)` is a refusal.
    pub answer: Cell<Option<Option<Span>>>,
    token: RefCell<Option<String>>,
    resumed_by: RefCell<Option<Rc<Responder>>>,
}

/// Stops the call's clock and lists the question, until the wait ends in whatever way.
struct Pause<'c>(&'c Cx, Rc<Question>);

impl Cx {
    /// Returns whether it had to wait, after which the page may be different.
    pub async fn approve(&self, concerns: Vec<Concern>) -> Result<bool> {
        Ok(!self.approve_on(self.origin(), concerns).await?.is_empty())
    }

    /// Returns the concerns that no grant covered, and that it waited for.
    pub(super) async fn approve_on(&self, origin: String, concerns: Vec<Concern>) -> Result<Vec<Concern>> {
        let mode = self.rules.borrow().approvals;
        if mode == Approvals::Off || concerns.is_empty() {
            return Ok(Vec::new());
        }
        let origin_before = self.origin();
        let concerns = self.engine.without_granted(&self.session, &origin, concerns).await?;
        if concerns.is_empty() {
            return Ok(concerns);
        }
        let pause = Pause::begin(self, origin, concerns, mode == Approvals::Ask)?;
        let question = &pause.1;
        if question.is_for_person {
            let span = self.wait_for_person(question, None).await?;
            self.engine.grant(&self.session, &question.origin, &question.concerns, span).await?;
        } else {
            self.wait_for_token(question).await?;
        }
        if self.origin() != origin_before {
            return Err(changed_meanwhile("The tab went to another site"));
        }
        Ok(question.concerns.clone())
    }

    /// For what no token, grant or `--approvals off` covers. With a `refusal`, it fails so if nobody is asked.
    pub(super) async fn approve_by_person(&self, concern: Concern, refusal: Option<&Error>) -> Result<()> {
        let origin = self.current_origin().await?;
        let commits = || self.bound_tab().map(|tab| tab.commits());
        let before = commits();
        let pause = Pause::begin(self, origin, vec![concern], true)?;
        self.wait_for_person(&pause.1, refusal).await?;
        if commits() == before { Ok(()) } else { Err(changed_meanwhile("The tab went to another page")) }
    }

    /// As [`Self::approve`], for one element. After a wait, the caller finds its target afresh and asks
    /// again; that passes only for the same element in the same words.
    pub(super) async fn approve_element(
        &self,
        node: NodeId,
        words: String,
        concern: Option<Concern>,
    ) -> Result<bool> {
        let tab = self.chosen_tab()?;
        let is_frame = tab.read(|tree, _| tree.get(node).is_some_and(|it| it.role == Role::Iframe));
        let is_blind = is_frame && tab.model().document_in(node).is_none();
        if is_blind {
            tab.check_frames()?;
        }
        let reason = "input to a frame that cannot be read may reach any control".to_owned();
        let concern = concern.or(is_blind.then_some(Concern { risk: Risk::ConsequentialControl, reason }));
        let subject = (node, words);
        if let Some(approved) = &*self.progress.approved.borrow() {
            return if *approved == subject {
                Ok(false)
            } else {
                Err(changed_meanwhile("The element changed"))
            };
        }
        let waited = self.approve(Vec::from_iter(concern)).await?;
        self.progress.approved.replace(waited.then_some(subject));
        Ok(waited)
    }

    fn origin(&self) -> String {
        self.bound_tab().map(|tab| origin_of(&tab.url())).unwrap_or_default()
    }

    async fn wait_for_person(&self, question: &Question, refusal: Option<&Error>) -> Result<Span> {
        let Engine { browser, changed, .. } = &*self.engine;
        let reasons: Vec<&str> = question.concerns.iter().map(|concern| concern.reason.as_str()).collect();
        let text = format!("Allow this on {}? {}", question.origin, reasons.join("; "));
        let asked = self.ask_host(HostRequest::AskPerson { question: self.hide_secrets(&text) });
        let (mode, is_unheard) = (self.rules().approvals, Cell::new(false));
        let through_host = async {
            if let Ok(Value::Bool(allowed)) = asked.await {
                question.answer.update(|given| given.or(Some(allowed.then_some(Span::Once))));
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
                    None => self.wait_for_token(question).await?,
                }
                if let Some(refusal) = refusal.filter(|_| mode != Approvals::Ask) {
                    return question.answer.get().ok_or_else(|| refusal.clone())?.ok_or_else(denied);
                }
            }
        };
        first(waiting, through_host).await
    }

    async fn wait_for_token(&self, question: &Question) -> Result<()> {
        let Engine { browser, changed, .. } = &*self.engine;
        let token = browser.random_id(24);
        let instruction = match question.is_for_person {
            true => "Ask the person to answer in tabwright's popup, then",
            false => "If the person wants this,",
        };
        let expiry = jiff::Timestamp::from_second(((browser.now() + TOKEN_LIFE_MS) / 1000.0) as i64);
        let mut draft = Draft::new(self, false, "approval_required");
        draft.fields.extend(self.so_far.borrow().clone());
        draft.set("approvalToken", token.as_str());
        draft.set("expiresAt", expiry.unwrap_or_default().to_string());
        draft.set("reasons", json!(question.concerns.iter().map(|it| &it.reason).collect::<Vec<_>>()));
        draft.set("instruction", format!("{instruction} {}.", self.resumption.get()));
        if !self.so_far.borrow().is_empty() {
            draft.add_report(self.report());
        }
        question.token.replace(Some(token));
        self.audit("approval", Tier::Write, Some(&Code::ApprovalRequired.error("")));
        self.send(draft, false);

        let resumed = browser.within(TOKEN_LIFE_MS, changed.until(|| question.resumed_by.take())).await;
        let responder = resumed.ok_or_else(|| Code::Cancelled.error("Nobody approved in time."))?;
        let stricter = self.rules().and(&Rules::new(&responder.client.caller.policy)?);
        self.rules.replace(stricter);
        self.responder.replace(responder);
        Ok(())
    }
}

impl<'c> Pause<'c> {
    fn begin(cx: &'c Cx, origin: String, concerns: Vec<Concern>, is_for_person: bool) -> Result<Self> {
        let engine = &cx.engine;
        if engine.questions.borrow().len() >= MAX_QUESTIONS {
            return Err(Code::LimitExceeded
                .error(format!("{MAX_QUESTIONS} approvals are already waiting. Finalize their sessions.")));
        }
        let (id, session) = (engine.browser.random_id(12), cx.session.id.clone());
        let (answer, token, resumed_by) = Default::default();
        let question =
            Rc::new(Question { id, session, origin, concerns, is_for_person, answer, token, resumed_by });
        engine.questions.borrow_mut().push(question.clone());
        if is_for_person {
            engine.show_badge();
        }
        cx.yield_turn();
        cx.progress.paused_since.set(Some(engine.browser.now()));
        Ok(Self(cx, question))
    }
}

impl Drop for Pause<'_> {
    fn drop(&mut self) {
        let Self(Cx { engine, progress, .. }, question) = self;
        engine.questions.borrow_mut().retain(|other| !Rc::ptr_eq(other, question));
        if question.is_for_person {
            engine.show_badge();
        }
        let waited = progress.paused_since.take().map_or(0.0, |since| engine.browser.now() - since);
        progress.paused_ms.update(|total| total + waited);
    }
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
