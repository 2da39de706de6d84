//! The time of a tool call.

use std::cell::Cell;
use std::rc::Rc;

use chrome::Browser;
use wire::times::steps::HOST_RECENCY_MS;

/// It stands still while the call waits for approval, or for saves.
pub(crate) struct Clock {
    browser: Browser,
    paused_since: Cell<Option<f64>>,
    paused_ms: Cell<f64>,
}

/// Keeps a clock still, until it is dropped.
pub(crate) struct Standstill<'c>(&'c Clock);

impl Clock {
    pub fn new(browser: Browser) -> Self {
        Self { browser, paused_since: Cell::default(), paused_ms: Cell::default() }
    }

    pub fn now(&self) -> f64 {
        self.paused_since.get().unwrap_or_else(|| self.browser.now()) - self.paused_ms.get()
    }

    pub fn is_running(&self) -> bool {
        self.paused_since.get().is_none()
    }

    pub fn stand_still(&self) -> Standstill<'_> {
        self.paused_since.set(Some(self.browser.now()));
        Standstill(self)
    }

    pub async fn sleep_until(&self, time: f64) {
        while self.now() < time {
            self.browser.sleep((time - self.now()).max(50.0)).await;
        }
    }
}

impl Drop for Standstill<'_> {
    fn drop(&mut self) {
        let waited = self.0.paused_since.take().map_or(0.0, |since| self.0.browser.now() - since);
        self.0.paused_ms.update(|total| total + waited);
    }
}

/// The answers that the call awaits from the host.
#[derive(Default)]
pub struct HostWork {
    awaited: Rc<()>,
    pub answered_at: Cell<f64>,
}

impl HostWork {
    pub async fn during<T>(self: Rc<Self>, browser: Browser, answer: impl Future<Output = T>) -> T {
        let _awaited = self.awaited.clone();
        let answer = answer.await;
        self.answered_at.set(browser.now());
        answer
    }

    pub fn is_going_on(&self, now: f64) -> bool {
        Rc::strong_count(&self.awaited) > 1 || now - self.answered_at.get() < HOST_RECENCY_MS
    }
}
