//! The artifacts that a reply has named and that have yet to arrive.

use std::{collections::HashSet, time::Duration};

use tokio::sync::watch;

const PATIENCE: Duration = Duration::from_secs(10);

#[derive(Clone, Default)]
pub struct Promises(watch::Sender<HashSet<String>>);

impl Promises {
    pub fn make(&self, ids: &[String]) {
        self.0.send_modify(|open| open.extend(ids.iter().cloned()));
    }

    pub fn keep(&self, id: &str) {
        self.0.send_if_modified(|open| open.remove(id));
    }

    /// Waits for one artifact, or for all.
    pub async fn kept(&self, id: Option<&str>) {
        let mut promised = self.0.subscribe();
        let kept = promised.wait_for(|open| id.map_or(open.is_empty(), |id| !open.contains(id)));
        if tokio::time::timeout(PATIENCE, kept).await.is_err() {
            self.0.send_modify(HashSet::clear);
        }
    }
}
