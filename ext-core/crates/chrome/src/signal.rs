//! Waiting for a state, without polling.

use event_listener::Event;

#[derive(Default)]
pub struct Signal(Event);

impl Signal {
    pub fn ring(&self) {
        self.0.notify(usize::MAX);
    }

    /// Looks now and after each ring, until `look` finds something.
    pub async fn until<T>(&self, mut look: impl FnMut() -> Option<T>) -> T {
        loop {
            if let Some(found) = look() {
                return found;
            }
            self.0.listen().await;
        }
    }

    pub async fn next(&self) {
        self.0.listen().await;
    }
}
