//! Holds each request of a tab to its origin rules.

use serde_json::{Value, json};

use super::Tab;
use crate::browser::Task;
use crate::protocol::Result;

impl Tab {
    pub(super) fn intercept(&self, session: Option<&str>) -> Vec<Task<'static, Result<Value>>> {
        let origins = self.origins();
        let pattern = match origins.blocks_subresources() {
            true => json!({"urlPattern": "*"}),
            false => json!({"resourceType": "Document"}),
        };
        vec![
            self.command(session, "Fetch.enable", json!({ "patterns": [pattern] })),
            // What a service worker fetches is not the tab's request.
            self.command(session, "Network.setBypassServiceWorker", json!({"bypass": true})),
        ]
    }

    pub(super) fn judge_request(&self, session: Option<&str>, paused: &Value) {
        let (id, url) = (&paused["requestId"], paused["request"]["url"].as_str().unwrap_or_default());
        let is_document = paused["resourceType"] == "Document";
        let origins = self.origins();
        let Err(refusal) = (if is_document { origins.check(url) } else { origins.check_subresource(url) })
        else {
            return drop(self.command(session, "Fetch.continueRequest", json!({ "requestId": id })));
        };
        // An aborted navigation leaves the page in place, where a blocked one shows an error page.
        let reason = if is_document { "Aborted" } else { "BlockedByClient" };
        drop(self.command(session, "Fetch.failRequest", json!({"requestId": id, "errorReason": reason})));
        self.update(|state| {
            if is_document && paused["frameId"] == state.frames.top {
                state.loading.failure = Some(refusal);
            } else if is_document {
                self.notices.add(format!("A frame was not loaded. {}", refusal.message));
            }
        });
    }
}
