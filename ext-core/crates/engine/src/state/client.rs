//! One connection of a server or a panel, and the calls that it is waiting on.

use std::cell::{Cell, RefCell};
use std::rc::{Rc, Weak};

use chrome::{Browser, LinkId, Signal};
use futures::channel::oneshot;
use policy::sites::Exposure;
use rustc_hash::FxHashMap;
use wire::frames::{Caller, ClientId, CoreMessage, FromExtension, HostRequest, Reply};
use wire::text::{clip, one_line};
use wire::{Code, FreeForm, Result};

const NAME_CHARS: usize = 60;

pub struct Client {
    pub caller: Caller,
    pub link: LinkId,
    id: ClientId,
    browser: Browser,
    changed: Rc<Signal>,
    /// A model remembers what it read in an earlier session.
    pub(crate) exposure: Cell<Exposure>,
    gone: Cell<bool>,
    calls: RefCell<FxHashMap<u64, Weak<Responder>>>,
    asks: RefCell<FxHashMap<u64, oneshot::Sender<Result<FreeForm>>>>,
    last_ask: Cell<u64>,
}

/// The way back to one call.
pub struct Responder {
    pub client: Rc<Client>,
    /// What the calling program calls itself.
    pub(crate) name: Option<String>,
    pub(crate) began_at: f64,
    call: u64,
    cancelled: Cell<bool>,
    replied: Cell<bool>,
}

impl Client {
    pub(crate) fn new(
        caller: Caller,
        link: LinkId,
        id: ClientId,
        browser: Browser,
        changed: Rc<Signal>,
    ) -> Self {
        let (exposure, gone, calls, asks, last_ask) = Default::default();
        Self { caller, link, id, browser, changed, exposure, gone, calls, asks, last_ask }
    }

    pub fn send(&self, message: CoreMessage) {
        self.browser.send(self.link, &FromExtension::Client { client: self.id, message });
    }

    pub fn accept(self: Rc<Self>, call: u64, name: Option<&str>) -> Rc<Responder> {
        let (cancelled, replied) = Default::default();
        let responder = Rc::new(Responder {
            client: self.clone(),
            name: name.map(|it| clip(&one_line(it), NAME_CHARS).into_owned()),
            began_at: self.browser.now(),
            call,
            cancelled,
            replied,
        });
        self.calls.borrow_mut().insert(call, Rc::downgrade(&responder));
        responder
    }

    pub fn cancel(&self, call: u64) {
        if let Some(responder) = self.calls.borrow().get(&call).and_then(Weak::upgrade) {
            responder.cancelled.set(true);
            self.changed.ring();
        }
    }

    pub fn answered(&self, ask: u64, result: Result<FreeForm>) {
        if let Some(asker) = self.asks.borrow_mut().remove(&ask) {
            let _ = asker.send(result);
        }
    }

    pub(crate) fn leave(&self) {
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
    pub fn ask(&self, request: HostRequest) -> impl Future<Output = Result<FreeForm>> + use<> {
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
    pub fn is_abandoned(&self) -> bool {
        !self.replied.get() && (self.cancelled.get() || self.client.gone.get())
    }
}
