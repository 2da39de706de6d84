//! Shows that a question waits or that a session is held, without taking the focus.

use chrome::api::{self, Alert};

use crate::state::engine::Engine;
use crate::state::question::Question;
use crate::state::session::{Hold, Session};

const BADGE_COLOUR: &str = "#bb2a2a";

pub fn show(engine: &Engine) {
    let (browser, questions) = (engine.browser(), engine.open_questions());
    let text = match questions.len() {
        _ if engine.stopped.get() => "off".to_owned(),
        0 => String::new(),
        count => count.to_string(),
    };
    api::badge(&text, BADGE_COLOUR).into_iter().for_each(|call| browser.fire(call));
    for session in engine.sessions() {
        let sign = match session.state.borrow().hold {
            _ if questions.iter().any(|it| it.session == session.id) => "❓ Needs you: ",
            Some(Hold::Paused) => "Paused: ",
            Some(Hold::TakenOver) => "Yours: ",
            None => "",
        };
        if let Some(group) = group_of(engine, &session).filter(|_| session.sign.get() != sign) {
            session.sign.set(sign);
            browser.fire(api::label_group(group, &session.group_title(), Some(colour_of(&session))));
        }
        session.sign.set(sign);
    }
    if engine.has_window() {
        browser.fire(api::show_alerts(&Vec::from_iter(questions.iter().map(|it| alert(engine, it)))));
    }
}

pub fn colour_of(session: &Session) -> &'static str {
    if session.sign.get().is_empty() { "green" } else { "orange" }
}

/// A group goes with its last tab.
fn group_of(engine: &Engine, session: &Session) -> Option<i64> {
    let group = session.state.borrow().group;
    group.filter(|_| engine.tabs_of(session).iter().any(|tab| tab.share.borrow().group == group))
}

/// A notification may be shown on a locked screen, and some systems read markup in it. So it has no page's words.
fn alert(engine: &Engine, question: &Question) -> Alert {
    let place = Some(&question.asking.origin).filter(|it| !it.is_empty()).map(|it| format!(" about {it}"));
    Alert {
        id: question.id.clone(),
        title: "An agent needs your answer".into(),
        message: format!("It asks{}. Click to see.", place.unwrap_or(" for a site".into())),
        has_group: engine.session(&question.session).is_some_and(|it| group_of(engine, &it).is_some()),
    }
}
