//! Sends calls to Chromium and frames to the bridge, and keeps the time.

use std::rc::Rc;

use futures::future::{FutureExt, select};
use wire::frames::FromExtension;
use wire::{Code, Result, chunks};

use crate::api::Api;
use crate::platform::{LinkId, Platform, Task};

#[derive(Clone)]
pub struct Browser(Rc<dyn Platform>);

impl Browser {
    pub fn new(platform: impl Platform + 'static) -> Self {
        Self(Rc::new(platform))
    }

    /// Goes out at once, whether or not its answer is awaited.
    pub fn call<T: 'static>(&self, Api { method, arguments, answer }: Api<T>) -> Task<'static, Result<T>> {
        let refused = move |reason| Code::BrowserOperationFailed.error(format!("{method} failed: {reason}"));
        let read = move |given| answer.read(given).map_err(|error| error.to_string());
        self.0
            .call(method, &arguments)
            .map(move |result| result.and_then(read).map_err(refused))
            .boxed_local()
    }

    /// For a call whose failure changes nothing, such as tidying a tab that may be gone.
    pub fn fire<T>(&self, Api { method, arguments, .. }: Api<T>) {
        drop(self.0.call(method, &arguments));
    }

    pub fn send(&self, link: LinkId, frame: &FromExtension) {
        if let Ok(text) = serde_json::to_string(frame) {
            chunks::split(&text).for_each(|chunk| self.0.send(link, &chunk));
        }
    }

    pub fn sleep(&self, ms: f64) -> Task<'static, ()> {
        self.0.sleep(ms.max(0.0))
    }

    pub fn now(&self) -> f64 {
        self.0.now()
    }

    pub fn spawn(&self, task: impl Future<Output = ()> + 'static) {
        self.0.spawn(task.boxed_local());
    }

    /// Runs `work` to its end, even if its result is no longer awaited.
    pub fn finish<T: 'static>(
        &self,
        work: impl Future<Output = Result<T>> + 'static,
    ) -> Task<'static, Result<T>> {
        let (done, result) = futures::channel::oneshot::channel();
        self.spawn(async move { drop(done.send(work.await)) });
        result
            .map(|sent| sent.unwrap_or_else(|_| Err(Code::Cancelled.error("The worker stopped."))))
            .boxed_local()
    }

    /// `None` if the time ran out first.
    pub fn within<T>(&self, ms: f64, work: impl Future<Output = T>) -> impl Future<Output = Option<T>> {
        first(work.map(Some), async move { self.sleep(ms).await }.map(|()| None))
    }

    /// Letters and digits, from the system's source of randomness.
    pub fn random_id(&self, length: usize) -> String {
        let mut bytes = vec![0; length * 16];
        self.0.fill_random(&mut bytes);
        let letters = bytes.into_iter().map(|byte| char::from(byte & 0x7f));
        letters.filter(char::is_ascii_alphanumeric).take(length).collect()
    }
}

/// Whichever finishes first; `preferred` if both are ready. They are boxed, as an `async fn` would hold each
/// twice, and races within races would outgrow the wasm's stack.
pub fn first<T>(
    preferred: impl Future<Output = T>,
    other: impl Future<Output = T>,
) -> impl Future<Output = T> {
    select(Box::pin(preferred), Box::pin(other)).map(|either| either.factor_first().0)
}
