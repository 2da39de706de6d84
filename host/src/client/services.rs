//! What the core asks of this process.

use std::{collections::HashSet, sync::Arc, time::Duration};

use ext_core::protocol::{Result, frames::HostRequest};
use serde_json::{Value, json};
use tokio::sync::watch;

use super::Settings;
use crate::util;

const PROMISE_LIMIT: Duration = Duration::from_secs(10);

pub struct Services {
    pub settings: Arc<Settings>,
    /// Ids of artifacts that a reply has named and that have yet to arrive.
    promised: watch::Sender<HashSet<String>>,
}

impl Services {
    pub fn new(settings: Arc<Settings>) -> Self {
        Self { settings, promised: watch::Sender::default() }
    }

    pub fn serve(&self, request: HostRequest) -> Result<Value> {
        let Settings { artifacts, files, .. } = &*self.settings;
        match request {
            HostRequest::StoreArtifact { session, id, mime_type, content } => {
                let stored = artifacts
                    .store(&session, &id, &mime_type, content)
                    .inspect_err(|error| util::warn(error));
                self.promised.send_if_modified(|promised| promised.remove(&id));
                Ok(json!(stored?.artifact))
            }
            HostRequest::EraseArtifacts { session } => {
                artifacts.erase(&session);
                Ok(Value::Null)
            }
            HostRequest::ReadUpload { path, offset } => Ok(json!(files.read(&path, offset)?)),
            HostRequest::Analyse(analysis) => crate::diagnostics::analyse(artifacts, analysis),
            // These take their time, so the link answers them.
            HostRequest::AskPerson { .. } | HostRequest::ListProfiles | HostRequest::Rank(_) => {
                Ok(Value::Null)
            }
        }
    }

    pub fn expect_artifacts(&self, ids: &[String]) {
        self.promised.send_modify(|promised| promised.extend(ids.iter().cloned()));
    }

    /// Waits for one promised artifact, or for all.
    pub async fn promises_kept(&self, id: Option<&str>) {
        let mut promised = self.promised.subscribe();
        let kept = promised.wait_for(|open| id.map_or(open.is_empty(), |id| !open.contains(id)));
        if tokio::time::timeout(PROMISE_LIMIT, kept).await.is_err() {
            self.promised.send_modify(HashSet::clear);
        }
    }
}
