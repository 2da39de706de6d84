//! A worker whose calls wait until the test answers them, and whose time passes only when nothing else can.

use std::cell::{Cell, RefCell};
use std::rc::Rc;

use chrome::{LinkId, Platform, Task};
use futures::FutureExt;
use futures::channel::oneshot;
use futures::executor::LocalSpawner;
use futures::task::LocalSpawnExt;
use serde_json::Value;
use wire::chunks::Chunk;

pub struct Asked {
    pub method: String,
    pub arguments: Value,
    pub answer: oneshot::Sender<Result<Value, String>>,
}

#[derive(Default)]
pub struct Queues {
    pub asked: RefCell<Vec<Asked>>,
    pub sent: RefCell<Vec<Chunk>>,
    timers: RefCell<Vec<(f64, oneshot::Sender<()>)>>,
}

pub struct Worker {
    pub queues: Rc<Queues>,
    pub spawner: LocalSpawner,
    /// These two outlive a worker.
    pub now: Rc<Cell<f64>>,
    pub seed: Rc<Cell<u32>>,
}

impl Queues {
    /// Returns when it was due.
    pub fn end_next_timer(&self) -> Option<f64> {
        let timers = &mut *self.timers.borrow_mut();
        timers.retain(|(_, timer)| !timer.is_canceled());
        timers.sort_by(|(one, _), (other, _)| other.total_cmp(one));
        timers.pop().map(|(due, timer)| {
            timer.send(()).unwrap();
            due
        })
    }
}

impl Platform for Worker {
    fn call(&self, method: &str, arguments: &Value) -> Task<'static, Result<Value, String>> {
        let (answer, answered) = oneshot::channel();
        self.queues.asked.borrow_mut().push(Asked {
            method: method.to_owned(),
            arguments: arguments.clone(),
            answer,
        });
        answered.map(Result::unwrap).boxed_local()
    }

    fn send(&self, _: LinkId, chunk: &Chunk) {
        self.queues.sent.borrow_mut().push(chunk.clone());
    }

    fn sleep(&self, ms: f64) -> Task<'static, ()> {
        let (timer, ended) = oneshot::channel();
        self.queues.timers.borrow_mut().push((self.now() + ms, timer));
        ended.map(Result::unwrap).boxed_local()
    }

    fn now(&self) -> f64 {
        self.now.get()
    }

    fn spawn(&self, task: Task<'static, ()>) {
        self.spawner.spawn_local(task).unwrap();
    }

    fn fill_random(&self, bytes: &mut [u8]) {
        for byte in bytes {
            self.seed.update(|seed| seed.wrapping_mul(1_664_525).wrapping_add(1_013_904_223));
            *byte = self.seed.get().to_be_bytes()[0];
        }
    }
}
