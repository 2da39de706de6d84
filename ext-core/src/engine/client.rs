//! One connection of a server or a panel, and the calls that it is waiting on.

use std::cell::{Cell, RefCell};
use std::rc::{Rc, Weak};

use futures::channel::oneshot;
use rustc_hash::FxHashMap;
use serde_json::Value;
use wire::frames::{Caller, ClientId, CoreMessage, FromExtension, HostRequest, Reply};
use wire::{Code, Result};

use super::Engine;
use super::signal::Signal;
use crate::browser::{Browser, LinkId};

pub struct Client {
    pub caller: Caller,
    pub(super) link: LinkId,
    id: ClientId,
    browser: Browser,
    changed: Rc<Signal>,
    gone: Cell<bool>,
    calls: RefCell<FxHashMap<u64, Weak<Responder>>>,
    asks: RefCell<FxHashMap<u64, oneshot::Sender<Result<Value>>>>,
    last_ask: Cell<u64>,
}

/// The way back to one call.
pub struct Responder {
    pub client: Rc<Client>,
    call: u64,
    cancelled: Cell<bool>,
    replied: Cell<bool>,
}

impl Client {
    pub fn send(&self, message: CoreMessage) {
        self.browser.send(self.link, &FromExtension::Client { client: self.id, message });
    }

    pub fn accept(self: Rc<Self>, call: u64) -> Rc<Responder> {
        let (cancelled, replied) = Default::default();
        let responder = Rc::new(Responder { client: self.clone(), call, cancelled, replied });
        self.calls.borrow_mut().insert(call, Rc::downgrade(&responder));
        responder
    }

    pub fn cancel(&self, call: u64) {
        if let Some(responder) = self.calls.borrow().get(&call).and_then(Weak::upgrade) {
            responder.cancelled.set(true);
            self.changed.ring();
        }
    }

    pub fn answered(&self, ask: u64, result: Result<Value>) {
        if let Some(asker) = self.asks.borrow_mut().remove(&ask) {
            let _ = asker.send(result);
        }
    }

    fn leave(&self) {
        self.gone.set(true);
        self.asks.borrow_mut().clear();
        self.changed.ring();
    }
}

impl Responder {
    /// Only the first reply to a call is sent.
    pub fn reply(&self, reply: Reply) {
        if !self.replied.replace(true) {
            self.client.calls.borrow_mut().remove(&self.call);
            self.client.send(CoreMessage::Reply { call: self.call, reply });
        }
    }

    pub fn progress(&self, done: usize, total: usize, message: String) {
        let (done, total) = (done as u32, total as u32);
        self.client.send(CoreMessage::Progress { call: self.call, done, total, message });
    }

    /// The request goes out at once, whether or not its answer is awaited.
    pub fn ask(&self, request: HostRequest) -> impl Future<Output = Result<Value>> + use<> {
        let client = &self.client;
        let (asker, answer) = oneshot::channel();
        let ask = client.last_ask.get() + 1;
        client.last_ask.set(ask);
        if !client.gone.get() {
            let mut asks = client.asks.borrow_mut();
            asks.retain(|_, asker| !asker.is_canceled());
            asks.insert(ask, asker);
            client.send(CoreMessage::Ask { ask, call: Some(self.call), request });
        }
        let lost = || Err(Code::ProfileDisconnected.error("The server went away. Call again."));
        async move { answer.await.unwrap_or_else(|_| lost()) }
    }

    /// Nobody waits for a reply that is still to be sent.
    pub(super) fn is_abandoned(&self) -> bool {
        !self.replied.get() && (self.cancelled.get() || self.client.gone.get())
    }
}

impl Engine {
    pub fn client(&self, link: LinkId, id: ClientId) -> Option<Rc<Client>> {
        self.clients.borrow().get(&(link, id)).cloned()
    }

    pub fn add_client(&self, link: LinkId, id: ClientId, caller: Caller) {
        let (browser, changed) = (self.browser.clone(), self.changed.clone());
        let (gone, calls, asks, last_ask) = Default::default();
        let client = Client { caller, link, id, browser, changed, gone, calls, asks, last_ask };
        self.clients.borrow_mut().insert((link, id), Rc::new(client));
    }

    pub fn remove_client(self: &Rc<Self>, link: LinkId, id: ClientId) {
        let Some(client) = self.clients.borrow_mut().remove(&(link, id)) else { return };
        client.leave();
        if let Some(session) = self.session(&client.caller.own_session).filter(|it| !self.is_connected(it)) {
            self.abandon(session);
        }
    }

    /// Its clients may come back through a new relay, so their sessions are left to housekeeping.
    pub fn remove_link(&self, link: LinkId) {
        self.links.borrow_mut().retain(|other| *other != link);
        self.panels.borrow_mut().retain(|other| *other != link);
        self.clients.borrow_mut().retain(|_, client| {
            if client.link == link {
                client.leave();
                self.session(&client.caller.own_session).inspect(|it| it.used_at.set(self.browser.now()));
            }
            client.link != link
        });
    }

    pub(super) fn is_connected(&self, session: &super::Session) -> bool {
        self.clients.borrow().values().any(|client| client.caller.own_session == session.id)
    }
}
