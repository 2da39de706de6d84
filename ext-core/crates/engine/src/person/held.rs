//! Puts the requests that a tab holds back to whoever decides, while the operation that caused them stands still.

use std::pin::pin;
use std::rc::Rc;

use chrome::first;
use futures::FutureExt;
use policy::risk::Risk;
use policy::sites::site_of;
use policy::{origin_of, scrub};
use tab::Tab;
use tab::network::openness;
use tab::network::screening::{self, Matter, Verdict};
use tab::state::watch::{Cause, Held};
use wire::text::{clip, quote};
use wire::{Code, Error, Result, redact};

use crate::act::{circumstances, repeats};
use crate::call::approval;
use crate::call::gate::Call;
use crate::person::sites::{self, Use};
use crate::state::question::{Concern, Detail};

const BODY_CHARS: usize = 400;

/// However the wait ends, the request does not leave unless it was released.
struct Pending {
    tab: Rc<Tab>,
    held: Held,
    is_settled: bool,
}

impl Drop for Pending {
    fn drop(&mut self) {
        if !self.is_settled {
            screening::refuse(&self.tab, &self.held, None);
            screening::refuse_all(&self.tab);
        }
        let watch = &mut *self.tab.watch.borrow_mut();
        watch.decided += 1;
        self.tab.share.borrow_mut().holds_request = !watch.held.is_empty();
    }
}

pub async fn deciding_beside<T>(call: &Call, work: impl Future<Output = Result<T>>) -> Result<T> {
    let mut work = pin!(work);
    let next = || {
        let tab = call.bound_tab().filter(|_| call.has_turn() && call.time.is_running())?;
        let held = tab.watch.borrow_mut().held.pop_front()?;
        Some(Pending { tab, held, is_settled: false })
    };
    loop {
        match first(work.as_mut().map(Ok), call.engine.surroundings.held.until(next).map(Err)).await {
            Ok(outcome) => return outcome,
            Err(pending) => Box::pin(decide(call, pending)).await?,
        }
    }
}

async fn decide(call: &Call, mut pending: Pending) -> Result<()> {
    let (tab, held) = (pending.tab.clone(), &pending.held);
    let request = &held.paused.request;
    let not_sent = |error: Error| {
        let message =
            format!("{} The page's request {} was not sent.", error.message, quote(&line_of(held), 120));
        Error { message, ..error }
    };
    call.engine.save();
    loop {
        let deciding = async {
            match screening::verdict(&tab, held) {
                Verdict::Pass => return Ok(true),
                Verdict::Refuse(refusal) => return Err(refusal),
                Verdict::LookUp => openness::look_up(call.browser(), &tab.sites, &request.url, true).await,
                Verdict::Ask(Matter::Entering) => {
                    sites::ask_for(call, &request.url, Use::Reading, Vec::new()).await?
                }
                Verdict::Ask(Matter::Carrying) => {
                    sites::ask_for(call, &request.url, Use::Sending, details_of(held)).await?
                }
                Verdict::Ask(Matter::Consequence(risk)) => approve(call, &tab, held, risk).await?,
            }
            Ok(false)
        };
        let lost = tab.changed.until(|| tab.obstruction().filter(|_| tab.is_gone()).map(Err));
        if first(deciding, lost).await.map_err(not_sent)? {
            break;
        }
    }
    let sending = screening::release(&tab, held);
    let given_up = not_sent(
        Code::ApprovalTokenInvalid
            .error("The page did not wait for the answer. Look at it, and do the step again."),
    );
    pending.is_settled = true;
    sending.await.map_err(|_| given_up)?;
    call.tab().await.map(drop)
}

async fn approve(call: &Call, tab: &Tab, held: &Held, risk: Risk) -> Result<()> {
    let Cause { words, control, is_own_url, .. } = tab.watch.borrow().cause.clone();
    let source = Some(screening::source_of(tab, held)).filter(|it| !is_own_url && site_of(it).is_some());
    let origin = origin_of(source.as_ref().unwrap_or(&held.paused.request.url));
    let reason = match words.is_empty() {
        true => format!("a request to this site {}", risk.effect()),
        false => format!("{words} sends a request that {}", risk.effect()),
    };
    let mut asking = approval::asking_about(call, origin, &[Concern { risk, reason }]);
    asking.details = control.map(|it| circumstances::of(tab, it).shown).unwrap_or_default();
    asking.details.extend(details_of(held));
    let others = tab.watch.borrow().held.len();
    asking
        .details
        .extend((others > 0).then(|| Detail { label: "Further requests", text: others.to_string() }));
    repeats::obtain(call, tab, asking, control).await?;
    tab.watch.borrow_mut().cause.approved = Some(risk);
    Ok(())
}

fn line_of(held: &Held) -> String {
    format!("{:.12} {}", held.paused.request.method, redact::url(&held.paused.request.url))
}

fn details_of(held: &Held) -> Vec<Detail> {
    let body = scrub::text(&clip(&held.paused.request.post_data, BODY_CHARS));
    let all = [Detail { label: "Request", text: line_of(held) }, Detail { label: "It sends", text: body }];
    all.into_iter().filter(|it| !it.text.is_empty()).collect()
}
