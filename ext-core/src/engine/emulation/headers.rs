//! Where a session's extra headers may go: to the sites that the agent opens, and to its `headerOrigins`.

use std::rc::Rc;

use policy::{expressions_of, origin_of};
use wire::diagnostics::Environment;
use wire::requests::TabId;
use wire::{Error, Result};

use crate::engine::fence::Addressed;
use crate::engine::{Cx, Engine, Session};

const REMEMBERED_SITES: usize = 100;

impl Cx {
    /// To be called before the agent itself goes to a URL, or takes a tab that shows it.
    pub(in crate::engine) async fn note_opened(&self, url: &str) -> Result<()> {
        let origin = origin_of(url);
        {
            let opened = &mut self.session.state.borrow_mut().opened;
            if !origin.starts_with("http") || opened.contains(&origin) {
                return Ok(());
            }
            opened.push(origin);
            opened.drain(..opened.len().saturating_sub(REMEMBERED_SITES));
        }
        self.engine.save();
        let has_headers = self.session.state.borrow().environment.headers.is_some();
        if has_headers { self.address_headers().await } else { Ok(()) }
    }

    pub(super) async fn address_headers(&self) -> Result<()> {
        let wanted = addressed(&self.session, &self.session.state.borrow().environment);
        for tab in self.engine.tabs_of(&self.session) {
            self.engine.fence.headers.set(tab.id, wanted.clone());
        }
        self.engine.apply_headers().await
    }
}

impl Engine {
    pub(super) async fn apply_headers(&self) -> Result<()> {
        let fence = self.fence.clone();
        let named = |error: Error| error.code.error(format!("headers could not be set: {}", error.message));
        self.browser.finish(async move { fence.headers.apply().await }).await.map_err(named)
    }

    /// A tab that was left emulated has lost its debugger.
    pub(in crate::engine) fn end_left_headers(self: &Rc<Self>, tab: Option<TabId>) {
        tab.into_iter().for_each(|tab| self.fence.headers.set(tab, Addressed::default()));
        let engine = self.clone();
        self.browser.spawn(async move { engine.apply_headers().await.unwrap_or_default() });
    }
}

pub(super) fn addressed(session: &Session, environment: &Environment) -> Addressed {
    let Some(headers) = &environment.headers else { return Addressed::default() };
    let text =
        |(name, value): (&String, &serde_json::Value)| Some((name.clone(), value.as_str()?.to_owned()));
    let mut origins = session.state.borrow().opened.clone();
    // A site may send its visitors on to its own https.
    let secure = |origin: &String| Some(format!("https://{}", origin.strip_prefix("http://")?));
    origins.extend(origins.iter().filter_map(secure).collect::<Vec<_>>());
    Addressed {
        headers: headers.iter().filter_map(text).collect(),
        origins,
        expressions: expressions_of(environment.header_origins.as_deref().unwrap_or_default())
            .unwrap_or_default(),
    }
}
