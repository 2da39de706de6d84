//! Has input to an element allowed: its site, its consequences and, where the person wants that, the change itself.
//! After a wait the attempt begins afresh, and passes only for the same element in the same circumstances.

use chrome::probe::Intent;
use page::States;
use page::view::situation::timeless;
use policy::origin_of;
use policy::risk::{Finding, Risk};
use policy::sites::{Access, Standing};
use tab::Tab;
use tab::network::{interception, openness};
use tab::state::watch::Cause;
use wire::{NodeId, Point, redact};

use crate::act::circumstances::{self, Circumstances};
use crate::act::{confirmation, repeats};
use crate::call::approval;
use crate::call::asking::Decider;
use crate::call::gate::Call;
use crate::call::memory::{Approved, Vetted};
use crate::locate::judging::{self, Act, Judged};
use crate::miss::{self, Attempt, Miss};
use crate::person::sites::{self, Use};
use crate::state::question::{Concern, Detail};

/// From this question on, only what it shows must stay the same, as the rest of the page evidently lives.
const NARROW_FROM: u8 = 3;
const MAX_ASKINGS: u8 = 4;
const SHOWN_CHANGES: usize = 3;

/// Before a step, or each field of one, enters a text.
pub fn will_enter(call: &Call, text: &str) {
    call.memory.borrow_mut().step = Vetted { entering: Some(text.to_owned()), ..Vetted::default() };
}

/// What a drag holds.
pub fn will_carry(call: &Call, text: &str) {
    call.memory.borrow_mut().step.carried = Some(text.to_owned());
}

/// Whether `vet_control` is sure to ask nobody.
pub fn is_harmless(call: &Call, tab: &Tab, node: NodeId, intent: Option<&Intent>) -> bool {
    intent.is_some_and(|intent| {
        let judged = judging::judge(tab, node, Some(intent), Act::Click);
        let is_plain =
            !judged.is_frame && !matches!(judged.finding, Some(Finding::Sure(_))) && intent.opens.is_none();
        let url = circumstances::address_of(tab, node);
        let needs_site =
            intent.submits && intent.posts && matches!(tab.sites.standing(&url), Standing::Unasked(_));
        is_plain && !needs_site && !approval::asks_every_change(call, &url)
    })
}

/// For input that goes to whatever control the page says that it reaches.
pub async fn vet_control(
    call: &Call,
    tab: &Tab,
    node: NodeId,
    intent: Option<&Intent>,
    act: Act<'_>,
    point: Option<Point>,
) -> Attempt<()> {
    let intent = intent.ok_or_else(|| miss::left_page(tab, node))?;
    vet_with(call, tab, judging::judge(tab, node, Some(intent), act), Some(intent), act, point).await
}

pub async fn vet(call: &Call, tab: &Tab, node: NodeId, act: Act<'_>) -> Attempt<()> {
    vet_with(call, tab, judging::judge(tab, node, None, act), None, act, None).await
}

async fn vet_with(
    call: &Call,
    tab: &Tab,
    mut judged: Judged,
    intent: Option<&Intent>,
    act: Act<'_>,
    point: Option<Point>,
) -> Attempt<()> {
    let url = circumstances::address_of(tab, judged.node);
    let is_blind = judged.is_frame && tab.model().document_in(judged.node).is_none();
    if is_blind {
        interception::check_frames(tab)?;
        (judged.finding, judged.phrase) =
            (Some(Finding::Sure(Risk::Unknown)), "input to a frame that cannot be read".into());
    }
    vet_sites(call, tab, &url, &judged, intent, act, is_blind).await?;

    let origin = origin_of(&url);
    let is_each_asked = approval::asks_every_change(call, &url);
    let (sure, suspected) = match judged.finding {
        Some(Finding::Sure(risk)) => (Some(risk), None),
        Some(Finding::IfItWrites(risk)) => (None, Some(risk)),
        None => (None, None),
    };
    let is_resumed = call.memory.borrow().step.approved.is_some();
    let confirmed =
        (!is_resumed && !is_each_asked).then(|| confirmation::covers(tab, &origin, &judged, act)).flatten();
    let is_change = is_each_asked && !call.memory.borrow().step.may_change;
    let risk = sure.filter(|_| confirmed.is_none()).or(is_change.then(|| suspected.unwrap_or(Risk::Change)));
    // A grant that came with the answer does not spare this step its check.
    let is_unchecked = call.memory.borrow().step.approved.as_ref().is_some_and(|it| !it.is_checked);
    match risk.filter(|risk| is_unchecked || approval::needs_asking(call, &origin, *risk)) {
        Some(risk) => obtain(call, tab, &origin, &judged, risk, point).await?,
        None if is_unchecked => return Err(approval::changed_meanwhile("The element changed").into()),
        None => {}
    }
    if let Some(risk) =
        sure.filter(|_| confirmed.is_none() && !is_blind && approval::decider(call, &origin).is_some())
    {
        confirmation::expect(tab, &origin, &judged, risk);
    }
    let memory = &mut *call.memory.borrow_mut();
    memory.step.may_change = true;
    memory.step.entering.iter().for_each(|text| tab.sites.note_text(text));
    let kept =
        sure.or(suspected).filter(|risk| judged.is_value && matches!(risk, Risk::Access | Risk::Delete));
    let unsaved_risk = kept.or(tab.watch.borrow().unsaved_risk);
    tab.watch.borrow_mut().unsaved_risk = unsaved_risk;
    let suspected = suspected.or(unsaved_risk);
    let approved = confirmed.or(sure).or(risk.filter(|risk| *risk != Risk::Change));
    let gives_files = memory.cause.gives_files || act == Act::Upload || tab.watch.borrow().cause.gives_files;
    memory.cause = Cause {
        words: judged.phrase,
        control: Some(judged.node),
        suspected,
        approved,
        gives_files,
        is_own_url: false,
    };
    Ok(())
}

async fn vet_sites(
    call: &Call,
    tab: &Tab,
    url: &str,
    judged: &Judged,
    intent: Option<&Intent>,
    act: Act<'_>,
    is_blind: bool,
) -> Attempt<()> {
    let only_points =
        matches!(act, Act::Click | Act::OtherKey) && !intent.is_some_and(|it| it.submits && it.posts);
    let is_read_only = tab.sites.standing(url) == Standing::Allowed(Access::ReadOnly);
    let works = !only_points
        || (is_read_only && (!judged.only_shows || matches!(judged.finding, Some(Finding::Sure(_)))));
    let frames = if is_blind { openness::withheld_frames(tab) } else { Vec::new() };
    let wanted = works
        .then_some((url, Use::Working))
        .into_iter()
        .chain(frames.iter().map(|it| (it.as_str(), Use::Working)));
    let opened = intent
        .and_then(|it| it.opens.as_deref())
        .filter(|_| matches!(act, Act::Click | Act::Space | Act::Enter { .. }));
    for (url, usage) in wanted.chain(opened.map(|url| (url, Use::Sending))) {
        if sites::enter(call, url, usage).await? {
            return Err(Miss::Approved);
        }
    }
    if !only_points {
        tab.sites.note_writing();
    }
    Ok(())
}

/// Passes once there is a yes to things as they are now.
async fn obtain(
    call: &Call,
    tab: &Tab,
    origin: &str,
    judged: &Judged,
    risk: Risk,
    point: Option<Point>,
) -> Attempt<()> {
    let Circumstances { shown, state, .. } = circumstances::of(tab, judged.node);
    let Vetted { approved, askings, entering, carried, .. } = &call.memory.borrow().step.clone();
    let mut changes = Vec::new();
    if let Some(earlier) = approved.as_ref().filter(|it| !it.is_checked || it.node == judged.node) {
        if (earlier.node, &earlier.words) != (judged.node, &judged.words) {
            return Err(approval::changed_meanwhile("The element changed").into());
        }
        let steady = |details: &[Detail]| Vec::from_iter(details.iter().map(|it| timeless(&it.text)));
        if earlier.state == state || (*askings >= NARROW_FROM && steady(&earlier.shown) == steady(&shown)) {
            call.memory.borrow_mut().step.approved.iter_mut().for_each(|it| it.is_checked = true);
            return Ok(());
        }
        if *askings >= MAX_ASKINGS {
            return Err(approval::changed_meanwhile("The page kept changing").into());
        }
        let new = state.iter().filter(|line| !earlier.state.contains(line)).take(SHOWN_CHANGES);
        changes.push(Detail {
            label: "Changed since the last answer",
            text: Vec::from_iter(new.map(|it| redact::url(it))).join(" / "),
        });
    }
    let concern = Concern { risk, reason: format!("{} {}", judged.phrase, risk.effect()) };
    let mut asking = approval::asking_about(call, origin.to_owned(), &[concern]);
    let is_secret = tab.has_state(judged.node, States::SECRET);
    let entered = entering.iter().map(|text| Detail {
        label: "It enters",
        text: if is_secret { redact::REDACTED.into() } else { text.clone() },
    });
    asking.details = changes
        .into_iter()
        .chain(entered)
        .chain(carried.iter().map(|text| Detail { label: "It drops", text: text.clone() }))
        .chain(shown.iter().cloned())
        .collect();
    let approved = |is_checked| {
        Some(Approved {
            node: judged.node,
            words: judged.words.clone(),
            shown: shown.clone(),
            state: state.clone(),
            is_checked,
        })
    };
    if *askings == 0 && repeats::is_allowed(call, tab, &asking, Some(judged.node)) {
        call.memory.borrow_mut().step.approved = approved(true);
        return Ok(());
    }
    if !matches!(approval::decider(call, origin), Some(Decider::Caller)) {
        asking.glimpse = circumstances::glimpse(tab, point).await;
    }
    call.memory.borrow_mut().repeats.allowed.take_if(|_| *askings > 0);
    repeats::obtain(call, tab, asking, Some(judged.node)).await?;
    let step = &mut call.memory.borrow_mut().step;
    (step.approved, step.askings) = (approved(false), askings + 1);
    Err(Miss::Approved)
}
