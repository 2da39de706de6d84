//! Has a consequential act approved, by whoever decides for the call, and keeps what the answer grants.

use policy::origin_of;
use policy::risk::Risk;
use policy::sites::{Access, Grant, Grants, Standing};
use wire::policy::Approvals;
use wire::{Code, Error, Result};

use crate::call::asking::{self, Decider};
use crate::call::gate::Call;
use crate::call::row_consent::{self, Allowed};
use crate::person::permissions;
use crate::state::question::{Answer, Asking, Concern};

/// Whether each change there needs a yes, whatever was granted.
pub fn asks_every_change(call: &Call, url: &str) -> bool {
    !call.is_persons_call() && (call.rules.borrow().confirm || call.session.sites.asks_every_change(url))
}

/// `None` if nobody is asked.
pub fn decider(call: &Call, origin: &str) -> Option<Decider<'static>> {
    match call.rules.borrow().approvals {
        _ if !call.is_persons_call() && call.session.sites.asks_every_change(origin) => {
            Some(Decider::PersonInBrowser)
        }
        Approvals::Ask => Some(Decider::Person),
        Approvals::Token => Some(Decider::Caller),
        Approvals::Off => None,
    }
}

pub fn needs_asking(call: &Call, origin: &str, risk: Risk) -> bool {
    decider(call, origin).is_some()
        && (asks_every_change(call, origin) || !call.session.sites.is_granted(origin, risk))
}

pub fn asking_about(call: &Call, origin: String, concerns: &[Concern]) -> Asking {
    let (risks, reasons) = concerns.iter().map(|it| (it.risk, it.reason.clone())).unzip();
    Asking { origin, risks, reasons, tab_id: call.tab_id(), ..Asking::default() }
}

/// Whether the person has allowed this for all the rows of the run. `label` is that of its control.
pub fn is_allowed_for_rows(call: &Call, asking: &Asking, label: &str) -> bool {
    let allowed = call.session.slots.get::<Allowed>();
    row_consent::scope(call, asking, label).is_some_and(|scope| allowed.borrow().0.contains(&scope))
}

/// `repeats` is how many acts like it the call has to run, with this one. Fails for a refusal.
pub async fn obtain(call: &Call, mut asking: Asking, repeats: usize, label: &str) -> Result<Answer> {
    let decider = decider(call, &asking.origin).filter(|_| !is_allowed_for_rows(call, &asking, label));
    let Some(decider) = decider else { return Ok(Answer::Once) };
    let batch = call.memory.borrow().batch.as_ref().map(|it| it.batch.clone()).filter(|it| it.pending > 1);
    let (scope, rows) = (row_consent::scope(call, &asking, label), batch.as_ref().map_or(0, |it| it.pending));
    asking.details.splice(..0, batch.iter().flat_map(|it| row_consent::details(it)));
    let (origin, risks) = (asking.origin.clone(), asking.risks.clone());
    let can_last = !origin.is_empty() && !asks_every_change(call, &origin);
    let choices = [
        (rows > 0, Answer::All.called(format!("For all {rows} rows"))),
        (true, Answer::Once.called("Allow once")),
        (repeats > 1 && rows == 0, Answer::All.called(format!("For all {repeats}"))),
        (can_last, Answer::Task.called("For this task")),
        (can_last, Answer::Always.called("Always")),
        (true, Answer::No.called("Deny")),
    ];
    asking.choices =
        choices.into_iter().filter_map(|(is_offered, choice)| is_offered.then_some(choice)).collect();
    let add = |granted: &mut Grants| {
        risks.iter().for_each(|risk| granted.add(Grant { origin: origin.clone(), risk: *risk }))
    };
    let answer = asking::ask(call, asking, decider).await?;
    match answer {
        Answer::No => return Err(denied()),
        // A token is the only yes that a caller has.
        _ if rows > 0 && (answer == Answer::All || matches!(decider, Decider::Caller)) => {
            call.session.slots.get::<Allowed>().borrow_mut().0.extend(scope);
            return Ok(Answer::Once);
        }
        Answer::Task => {
            add(&mut call.session.sites.visits.borrow_mut().granted);
            call.engine.save();
        }
        Answer::Always => permissions::change_grants(&call.engine, add).await?,
        _ => {}
    }
    Ok(answer)
}

/// For an act on the page as a whole.
pub async fn approve(call: &Call, concerns: Vec<Concern>) -> Result<()> {
    approve_on(call, origin_of(&address_now(call)), concerns).await.map(drop)
}

/// Returns the concerns that no grant covered, and that it waited for.
pub async fn approve_on(call: &Call, origin: String, mut concerns: Vec<Concern>) -> Result<Vec<Concern>> {
    if concerns.iter().any(|it| it.risk == Risk::Script) {
        if call.session.sites.standing(&origin) == Standing::Allowed(Access::ReadOnly) {
            return Err(call.session.sites.refusal(&origin));
        }
        call.session.sites.note_writing();
        call.memory.borrow_mut().cause.approved = Some(Risk::Script);
    }
    concerns.retain(|concern| needs_asking(call, &origin, concern.risk));
    if concerns.is_empty() {
        return Ok(concerns);
    }
    let before = address_now(call);
    obtain(call, asking_about(call, origin, &concerns), 1, "").await?;
    if address_now(call) == before {
        Ok(concerns)
    } else {
        Err(changed_meanwhile("The tab went to another page"))
    }
}

/// For what no token, grant or `--approvals off` covers. With a `refusal`, it fails so if nobody is asked.
pub async fn approve_by_person(call: &Call, concern: Concern, refusal: Option<&Error>) -> Result<()> {
    let origin = current_origin(call).await?;
    let commits = || call.bound_tab().map(|tab| tab.commits());
    let (before, choices) = (commits(), vec![Answer::Once.called("Allow once"), Answer::No.called("Deny")]);
    let asking = Asking { choices, ..asking_about(call, origin, &[concern]) };
    match asking::ask(call, asking, Decider::UnwarnedPerson(refusal)).await? {
        Answer::No => Err(denied()),
        _ if commits() == before => Ok(()),
        _ => Err(changed_meanwhile("The tab went to another page")),
    }
}

fn address_now(call: &Call) -> String {
    call.bound_tab().map(|tab| tab.url()).unwrap_or_default()
}

pub(crate) fn denied() -> Error {
    Code::ApprovalDenied.error("The person refused this. Do not try it another way.")
}

pub fn changed_meanwhile(what: &str) -> Error {
    Code::ApprovalTokenInvalid
        .error(format!("{what} while approval was pending, so nothing was done. Look again."))
}

pub async fn current_origin(call: &Call) -> Result<String> {
    match call.chosen_tab() {
        Ok(tab) if tab.url().is_empty() => Ok(origin_of(&call.tab().await?.url())),
        tab => Ok(tab.map(|tab| origin_of(&tab.url())).unwrap_or_default()),
    }
}
