//! A command's own session ends with it, so no later reply could tell how its saves went.

use front::happening_lines;
use serde::Deserialize;
use serde_json::{Map, Value, json};
use wire::happenings::Happenings;

use super::caller::Caller;

#[derive(Default, Deserialize)]
#[serde(default)]
pub struct LastWord {
    requests: Vec<String>,
    notices: Vec<String>,
}

impl LastWord {
    /// Waits for the saves. Where it cannot, the browser still does as the session ends.
    pub async fn hear(caller: &Caller) -> Self {
        if caller.settings.session.is_some() || !caller.client.has_own_session() {
            return Self::default();
        }
        let reply = caller.call("await_saves", json!({})).await;
        reply.and_then(|reply| serde_json::from_str(&reply.text).ok()).unwrap_or_default()
    }

    /// For a reply whose tab, refs or token a caller may mean to use.
    pub fn with_farewell(mut self, caller: &Caller, reply: &str) -> Self {
        let envelope: Value = serde_json::from_str(reply).unwrap_or_default();
        let has_sequel = ["tabId", "approvalToken"].iter().any(|key| !envelope[key].is_null());
        if has_sequel && caller.settings.session.is_none() && caller.client.has_own_session() {
            self.notices.push(
                "Its tab and any token end with this command. To go on in them, pass --session NAME.".into(),
            );
        }
        self
    }

    pub fn into_lines(self) -> Vec<String> {
        happening_lines(Happenings {
            requests: self.requests,
            notices: self.notices,
            ..Happenings::default()
        })
    }

    /// The reply as it would have been, had it waited.
    pub fn added_to(self, reply: &str) -> String {
        let Ok(mut envelope) = serde_json::from_str::<Map<String, Value>>(reply) else {
            return [vec![reply.to_owned()], self.into_lines()].concat().join("\n");
        };
        for (key, late) in [("requests", self.requests), ("notices", self.notices)] {
            if let Some(Value::Array(told)) =
                (!late.is_empty()).then(|| envelope.entry(key).or_insert(json!([])))
            {
                told.extend(late.into_iter().map(Value::from));
            }
        }
        Value::from(envelope).to_string()
    }
}
