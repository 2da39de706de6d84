//! What a web developer asks of a tab: its console, its requests, its traces, and raw CDP.

mod bodies;
mod console;
pub mod events;
mod frame;
mod har;
mod headers;
mod journal;
mod message;
pub mod network;
pub mod raw_cdp;
mod request;
mod requests;
mod stacks;
mod trace;

use std::rc::Rc;

use serde::de::DeserializeOwned;
use serde_json::{Value, json};
use wire::requests::TabId;
use wire::step::Step;
use wire::{Code, Result};

use super::{Cx, Tab};

const ATTACH_MS: f64 = 2000.0;
/// Of a console message, and of each address kept with it.
const MAX_TEXT_CHARS: usize = 1000;

impl Cx {
    /// Attaches to a tab that was just claimed. If that fails, the next call there says why.
    pub async fn begin_recording(&self) {
        self.engine.browser.within(ATTACH_MS, self.tab()).await;
    }

    /// Returns the tabs that it let go of. Those that need their attachment keep it.
    pub fn detach_idle_tabs(&self) -> Vec<TabId> {
        self.yield_turn();
        let mut tabs = self.engine.tabs_of(&self.session);
        tabs.retain(|tab| tab.is_free() && tab.may_detach());
        tabs.iter().for_each(|tab| tab.detach());
        tabs.iter().map(|tab| tab.id).collect()
    }

    /// This call's tab, provided that the policy allows what it shows. A dialog is no obstacle.
    async fn recorded_tab(&self) -> Result<Rc<Tab>> {
        let tab = self.tab().await?;
        tab.check_origin().map(|()| tab)
    }
}

fn input<T: DeserializeOwned>(step: &Step) -> Result<T> {
    serde_json::from_value(step.input.clone().unwrap_or_default().into())
        .map_err(|error| Code::InvalidRequest.error(format!("The input is not valid: {error}.")))
}

fn text(value: &Value) -> &str {
    value.as_str().unwrap_or_default()
}

fn iso(epoch_ms: f64) -> String {
    format!("{:.3}", jiff::Timestamp::from_millisecond(epoch_ms as i64).unwrap_or_default())
}

/// Without the fields that say nothing.
fn lean(mut object: Value) -> Value {
    if let Value::Object(fields) = &mut object {
        fields
            .retain(|_, value| !(value.is_null() || *value == "" || *value == false || *value == json!([])));
    }
    object
}
