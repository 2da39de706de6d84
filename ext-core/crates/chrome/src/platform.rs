//! What the core needs of the place where it runs: the extension's worker, or a fake of it.

use futures::future::LocalBoxFuture;
use serde_json::Value;
use wire::chunks::Chunk;

/// The worker's number for one transport: the native port, a WebSocket or an extension page.
pub type LinkId = u32;
pub type Task<'t, T> = LocalBoxFuture<'t, T>;

pub trait Platform {
    /// Starts at once, so calls keep their order whether or not they are awaited.
    fn call(&self, method: &str, arguments: &Value) -> Task<'static, Result<Value, String>>;
    fn send(&self, link: LinkId, chunk: &Chunk);
    fn sleep(&self, ms: f64) -> Task<'static, ()>;
    /// Milliseconds since the epoch.
    fn now(&self) -> f64;
    fn spawn(&self, task: Task<'static, ()>);
    fn fill_random(&self, bytes: &mut [u8]);
}
