//! The core between one client and the fake browser.

use std::cell::Cell;
use std::collections::BTreeMap;
use std::rc::Rc;

use chrome::Browser;
use chrome::browser_event::BrowserEvent;
use engine::{Engine, Exchange, Request};
use fake::FakeBrowser;
use front::Bridge;
use futures::FutureExt;
use futures::executor::LocalPool;
use futures::future::RemoteHandle;
use futures::task::LocalSpawnExt;
use serde_json::{Value, json};
use wire::chunks::{self, Reassembler};
use wire::frames::{
    AuditRecord, Caller, ClientMessage, CoreMessage, FromExtension, Idle, ToExtension, ToolCall,
};
use wire::policy::Policy;

use crate::platform::{Asked, Queues, Worker};

pub const URL: &str = "https://shop.test/";
pub const NEXT: u64 = 2;
pub const DELETE: u64 = 3;
const LINK: u32 = 1;
const CLIENT: u64 = 1;
const LONGEST_WAIT_MS: f64 = 600_000.0;

/// Two buttons, with these names.
pub fn page(next: &str, delete: &str) -> String {
    let button = |number, name| format!("e\t{number}\t0\tbutton\taria-label\t{name}");
    format!("e\t1\t4\t#document\nc\t1\t{NEXT}\t{DELETE}\n{}\n{}", button(NEXT, next), button(DELETE, delete))
}

pub fn click(name: &str) -> Value {
    json!({"action": "click", "target": {"name": name}})
}

pub struct Rig {
    pub browser: FakeBrowser,
    pub audit: Vec<AuditRecord>,
    /// How often the core has had nothing to do but wait for the browser.
    pub waits: usize,
    /// The browser gets a call that has this text in it, and does not answer.
    pub hangs_on: Option<&'static str>,
    pub hung: Vec<Asked>,
    pub bridge: Rc<Bridge>,
    policy: Policy,
    pool: LocalPool,
    queues: Rc<Queues>,
    now: Rc<Cell<f64>>,
    seed: Rc<Cell<u32>>,
    replies: BTreeMap<u64, Value>,
    last_call: u64,
}

fn worker(now: &Rc<Cell<f64>>, seed: &Rc<Cell<u32>>) -> (LocalPool, Rc<Queues>, Rc<Bridge>) {
    let (pool, queues) = (LocalPool::new(), Rc::<Queues>::default());
    let worker =
        Worker { queues: queues.clone(), spawner: pool.spawner(), now: now.clone(), seed: seed.clone() };
    (pool, queues, Bridge::new(Engine::new(Browser::new(worker))))
}

impl Rig {
    pub fn new(policy: Policy) -> Self {
        let (now, seed, mut browser) = (Rc::new(Cell::new(1e12)), Rc::default(), FakeBrowser::default());
        browser.page = page("Next", "Delete");
        let ((pool, queues, bridge), (audit, waits, hangs_on, hung, replies, last_call)) =
            (worker(&now, &seed), Default::default());
        let mut rig = Self {
            browser,
            audit,
            waits,
            hangs_on,
            hung,
            bridge,
            policy,
            pool,
            queues,
            now,
            seed,
            replies,
            last_call,
        };
        rig.start();
        rig
    }

    /// With the default policy, and a tab at `URL`.
    pub fn on_page() -> Self {
        let mut rig = Self::new(Policy::default());
        let opened = rig.run(json!([{"action": "navigate", "url": URL}]));
        assert_eq!(opened["status"], "completed", "{opened}");
        rig
    }

    /// As Chromium ends a worker: at once, and with nothing of it run to its end.
    pub fn restart(&mut self) {
        std::mem::forget(std::mem::take(&mut self.pool));
        (self.pool, self.queues, self.bridge) = worker(&self.now, &self.seed);
        self.start();
    }

    fn start(&mut self) {
        let engine = self.bridge.engine.clone();
        self.finish(async move { engine::start(&engine).await }).unwrap();
        self.bridge.opened(LINK);
        self.send(ClientMessage::Join(Caller {
            own_session: "own".into(),
            policy: self.policy.clone(),
            idle: Idle::default(),
            is_managed: false,
        }));
    }

    pub fn run(&mut self, steps: Value) -> Value {
        self.call("browser_run", json!({ "steps": steps }))
    }

    pub fn call(&mut self, tool: &str, arguments: Value) -> Value {
        let call = self.begin(tool, arguments);
        self.reply_to(call)
    }

    pub fn begin(&mut self, tool: &str, arguments: Value) -> u64 {
        self.last_call += 1;
        self.send(ClientMessage::Call(ToolCall {
            secrets: Vec::new(),
            flows: Vec::new(),
            id: self.last_call,
            tool: tool.into(),
            arguments,
            default_session: None,
            notice: None,
            client: Some("test".into()),
        }));
        self.last_call
    }

    pub fn reply_to(&mut self, call: u64) -> Value {
        self.until(|rig| rig.replies.remove(&call))
    }

    pub fn cancel(&self, call: u64) {
        self.send(ClientMessage::Cancel { call });
    }

    pub fn disconnect(&self) {
        self.post(&ToExtension::ClientGone { client: CLIENT });
    }

    /// A tool call that the test itself works in, and its number.
    pub fn exchange(&mut self) -> (Rc<Exchange>, u64) {
        self.last_call += 1;
        let engine = self.bridge.engine.clone();
        let responder = engine::links::client(&engine, LINK, CLIENT).unwrap().accept(self.last_call, None);
        let request = Request {
            secrets: Vec::new(),
            flows: Vec::new(),
            engine,
            responder,
            tool: String::new(),
            default_session: None,
            notice: None,
        };
        (request.open(None, front::DEFAULT_MAX_CHARS, |_, _| {}).unwrap(), self.last_call)
    }

    pub fn spawn<T: 'static>(&self, work: impl Future<Output = T> + 'static) -> RemoteHandle<T> {
        self.pool.spawner().spawn_local_with_handle(work.boxed_local()).unwrap()
    }

    pub fn finish<T: 'static>(&mut self, work: impl Future<Output = T> + 'static) -> T {
        let mut handle = self.spawn(work);
        self.until(|_| (&mut handle).now_or_never())
    }

    pub fn rest(&mut self, ms: f64) {
        let end = self.now.get() + ms;
        self.until(|rig| (rig.now.get() >= end).then_some(()));
    }

    /// Runs the core, the browser and the clock until `look` finds something.
    pub fn until<T>(&mut self, mut look: impl FnMut(&mut Self) -> Option<T>) -> T {
        let end = self.now.get() + LONGEST_WAIT_MS;
        loop {
            self.pool.run_until_stalled();
            self.hear();
            if let Some(found) = look(self) {
                return found;
            }
            let asked = self.queues.asked.take();
            if asked.is_empty() {
                self.now.set(
                    self.queues
                        .end_next_timer()
                        .filter(|due| *due < end)
                        .expect("it never came")
                        .max(self.now.get()),
                );
            } else {
                self.waits += 1;
                self.now.update(|now| now + 1.0);
                asked.into_iter().for_each(|asked| self.answer(asked));
            }
        }
    }

    fn answer(&mut self, asked: Asked) {
        let answer = self.browser.call(&asked.method, &asked.arguments);
        while let Some((name, arguments)) = self.browser.events.pop_front() {
            engine::on_event(&self.bridge.engine, BrowserEvent::parse(name, arguments).unwrap());
        }
        match self.hangs_on.is_some_and(|text| format!("{}{}", asked.method, asked.arguments).contains(text))
        {
            true => self.hung.push(asked),
            false => drop(asked.answer.send(answer)),
        }
        self.pool.run_until_stalled();
    }

    fn hear(&mut self) {
        let mut frames = Reassembler::default();
        for text in self.queues.sent.take().into_iter().filter_map(|chunk| frames.push(chunk).unwrap()) {
            let FromExtension::Client { message, .. } = serde_json::from_str(&text).unwrap() else {
                continue;
            };
            match message {
                CoreMessage::Reply { call, reply } => {
                    drop(self.replies.insert(call, reply.text.parse().unwrap_or(reply.text.into())))
                }
                CoreMessage::Audit(record) => self.audit.push(record),
                // The host has nothing to give, and nobody to ask.
                CoreMessage::Ask { ask, .. } => {
                    self.send(ClientMessage::Answer { ask, result: Ok(Value::Null) })
                }
                CoreMessage::Progress { .. } => {}
            }
        }
        self.pool.run_until_stalled();
        if !self.queues.sent.borrow().is_empty() {
            self.hear();
        }
    }

    fn send(&self, message: ClientMessage) {
        self.post(&ToExtension::Client { client: CLIENT, message });
    }

    fn post(&self, frame: &ToExtension) {
        chunks::split(&serde_json::to_string(frame).unwrap())
            .for_each(|chunk| self.bridge.receive(LINK, chunk));
    }
}
