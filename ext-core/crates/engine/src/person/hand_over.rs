//! The person pauses a session, takes its tab over, or is asked to do something there.

use chrome::api;
use policy::origin_of;
use policy::sites::{Access, Openness, Standing, site_of};
use tab::Tab;
use tab::attachment::wakefulness;
use tab::state::loading::Readiness;
use tab::state::model::Depth;
use wire::times::steps::PARSING_MS;
use wire::{Code, Result};

use crate::call::asking::{self, Decider};
use crate::call::gate::Call;
use crate::person::{attention, sites};
use crate::state::engine::Engine;
use crate::state::question::{Answer, Asking, Detail, Topic};
use crate::state::session::{Hold, Session};

/// Before each operation.
pub async fn wait_if_held(call: &Call, is_write: bool) -> Result<()> {
    let session = &call.session;
    let mut had_person = false;
    while (session.state.borrow().hold.is_some() || session.errands.get() > 0) && !call.is_persons_call() {
        had_person |= session.sites.is_handed_over.get();
        let reasons = vec!["the person has paused this session, or is at work in its tab".to_owned()];
        let asking = Asking {
            topic: Topic::Pause,
            reasons,
            choices: vec![Answer::Done.called("")],
            ..Asking::default()
        };
        let hand_backs = session.hand_backs.get();
        asking::ask(call, asking, Decider::PersonInBrowser).await?;
        had_person |= session.hand_backs.get() != hand_backs;
    }
    if had_person && is_write {
        call.tab().await.ok();
        return Err(Code::PersonIsActive.error("The person has worked in the tab and handed it back, so this step did not run. Look at the page, then go on."));
    }
    Ok(())
}

/// With no hold, the session goes on.
pub async fn set_hold(engine: &Engine, session: &Session, hold: Option<Hold>) -> Result<()> {
    session.state.borrow_mut().hold = hold;
    update(engine, session);
    let Some(tab) = session.current().and_then(|id| engine.tab(id)).filter(|_| hold == Some(Hold::TakenOver))
    else {
        return Ok(());
    };
    come_to(engine, &tab).await
}

/// At the person's own wish.
pub async fn come_to(engine: &Engine, tab: &Tab) -> Result<()> {
    tab.share.borrow_mut().was_shown = true;
    let shown = engine.browser().call(api::activate_tab(tab.id)).await?;
    engine.browser().call(api::focus_window(shown.window_id)).await
}

fn update(engine: &Engine, session: &Session) {
    let (hold, has_errand) = (session.state.borrow().hold, session.errands.get() > 0);
    let is_theirs = has_errand || hold == Some(Hold::TakenOver);
    match (session.sites.is_handed_over.replace(is_theirs), is_theirs) {
        (false, true) => engine.tabs_of(session).iter().for_each(|tab| wakefulness::hand_to_person(tab)),
        (true, false) => take_back(engine, session),
        _ => {}
    }
    if hold.is_none() && !has_errand {
        let questions = engine.questions.borrow();
        questions
            .iter()
            .filter(|it| it.session == session.id && it.asking.topic == Topic::Pause)
            .for_each(|it| it.give(Answer::Done));
    }
    engine.save();
    engine.changed.ring();
    attention::show(engine);
}

fn take_back(engine: &Engine, session: &Session) {
    session.hand_backs.update(|count| count + 1);
    // They may have signed in anywhere.
    session.sites.visits.borrow_mut().openness.retain(|_, openness| *openness == Openness::Private);
    for tab in engine.tabs_of(session) {
        tab.share.borrow_mut().input_at = 0.0;
        tab.model_mut().is_fresh = false;
        tab.update(|state| state.loading.failure = None);
        tab.notices.take();
    }
}

struct Errand<'c>(&'c Call);

impl Drop for Errand<'_> {
    fn drop(&mut self) {
        self.0.session.errands.update(|count| count.saturating_sub(1));
        update(&self.0.engine, &self.0.session);
    }
}

/// Waits until the person has done something in the call's tab, and reads the page as they left it.
pub async fn ask_to_do(call: &Call, wish: &str) -> Result<()> {
    let (tab, book) = (call.tab().await?, &call.session.sites);
    let url = tab.source_url();
    tab.origins().check(&url)?;
    if book.standing(&url) == Standing::Blocked {
        return Err(book.refusal(&url));
    }
    let asking = Asking {
        topic: Topic::Errand,
        origin: origin_of(&url),
        reasons: vec![
            "for your help in its tab. It reads nothing until you are done, and then works on there".into(),
        ],
        details: vec![Detail { label: "It says", text: wish.to_owned() }],
        choices: vec![Answer::Done.called("Done"), Answer::No.called("Can't")],
        tab_id: Some(tab.id),
        ..Asking::default()
    };
    let nobody = Code::PermissionDenied
        .error("This browser has no window, so nobody can do that in it. Tell the person.");
    let decider =
        if call.engine.has_window() { Decider::Person } else { Decider::UnwarnedPerson(Some(&nobody)) };
    call.session.errands.update(|count| count + 1);
    let errand = Errand(call);
    update(&call.engine, &call.session);
    let lost = tab.changed.until(|| tab.obstruction().filter(|_| tab.is_gone()).map(Err));
    if chrome::first(asking::ask(call, asking, decider), lost).await? == Answer::No {
        return Err(Code::ApprovalDenied
            .error("The person cannot do that. Go on without it, or tell them why it is needed."));
    }
    if matches!(book.standing(&url), Standing::Unasked(_)) {
        book.visits.borrow_mut().granted.sites.extend(site_of(&url).map(|site| (site, Access::Full)));
    }
    drop(errand);
    call.allow_navigation();
    call.tab().await?.wait_until(PARSING_MS, |state| state.loading.readiness >= Readiness::Parsed).await?;
    sites::enter_present_page(call, &tab).await?;
    call.page(Depth::Thorough).await.map(drop)
}
