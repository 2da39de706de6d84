//! The transports of the bridge, and the clients that come and go on them.

use std::rc::Rc;

use chrome::LinkId;
use wire::frames::{Caller, ClientId, FromExtension};

use crate::session::ownership;
use crate::state::client::Client;
use crate::state::engine::Engine;

pub fn add_link(engine: &Engine, link: LinkId) {
    engine.links.borrow_mut().push(link);
    engine.browser().send(link, &FromExtension::Hello(engine.greeting()));
    engine.browser().send(link, &FromExtension::Sessions { count: engine.sessions.borrow().len() });
}

pub fn client(engine: &Engine, link: LinkId, id: ClientId) -> Option<Rc<Client>> {
    engine.clients.borrow().get(&(link, id)).cloned()
}

pub fn add_client(engine: &Engine, link: LinkId, id: ClientId, caller: Caller) {
    let client = Client::new(caller, link, id, engine.browser().clone(), engine.changed.clone());
    engine.clients.borrow_mut().insert((link, id), Rc::new(client));
}

pub fn remove_client(engine: &Rc<Engine>, link: LinkId, id: ClientId) {
    let Some(client) = engine.clients.borrow_mut().remove(&(link, id)) else { return };
    client.leave();
    if let Some(session) = engine.session(&client.caller.own_session).filter(|it| !engine.is_connected(it)) {
        ownership::abandon(engine, session);
    }
}

/// Its clients may come back through a new relay, so their sessions are left to housekeeping.
pub fn remove_link(engine: &Engine, link: LinkId) {
    engine.links.borrow_mut().retain(|other| *other != link);
    engine.panels.borrow_mut().retain(|other| *other != link);
    engine.clients.borrow_mut().retain(|_, client| {
        if client.link == link {
            client.leave();
            engine.session(&client.caller.own_session).inspect(|it| it.used_at.set(engine.browser().now()));
        }
        client.link != link
    });
}

/// Runs a tool call.
pub fn spawn(engine: &Engine, call: impl Future<Output = ()> + 'static) {
    engine.browser().spawn(call);
}

pub fn send(engine: &Engine, link: LinkId, frame: &FromExtension) {
    engine.browser().send(link, frame);
}
