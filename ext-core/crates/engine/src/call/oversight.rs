//! Who approves for a caller, by its flags, the browser and the person's settings.

use policy::Rules;
use policy::sites::Oversight;
use wire::policy::Approvals;

use crate::state::client::Responder;
use crate::state::engine::Engine;
use crate::state::session::Session;

/// Typed in the side panel.
pub fn is_persons(engine: &Engine, responder: &Responder) -> bool {
    engine.panels.borrow().contains(&responder.client.link)
}

pub fn raised(engine: &Engine, responder: &Responder, mut rules: Rules) -> Rules {
    let is_wanted = engine.lasting.borrow().settings.always_ask && !is_persons(engine, responder);
    if is_wanted || (rules.asks_if_window && engine.has_window()) {
        rules.approvals = Approvals::Ask;
    }
    rules
}

/// Puts a session under the watch that a call in it needs.
pub fn begin_call(engine: &Engine, session: &Session, responder: &Responder, rules: &Rules) {
    let (client, always_asks) = (&responder.client, engine.lasting.borrow().settings.always_ask);
    if is_persons(engine, responder) {
        session.state.borrow_mut().client.get_or_insert_with(|| "Side panel".into());
        return;
    }
    let oversight = match rules.approvals {
        Approvals::Off => Oversight::Settings,
        Approvals::Ask if always_asks || !client.caller.is_managed => Oversight::Sites,
        _ => Oversight::Requests,
    };
    let visits = &mut *session.sites.visits.borrow_mut();
    visits.oversight = visits.oversight.max(oversight);
    visits.exposure = visits.exposure.max(client.exposure.get());
    let state = &mut *session.state.borrow_mut();
    (state.client, state.connection) = (responder.name.clone(), client.caller.own_session.clone());
    session.last_client.replace(std::rc::Rc::downgrade(client));
}
