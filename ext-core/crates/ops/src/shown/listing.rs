//! What the console, the requests and the dialogs of a tab are listed by.

use std::rc::Rc;

use tab::journal::records::RecordedDialog;

use crate::prelude::*;

#[derive(Default, Serialize, Deserialize, JsonSchema)]
#[serde(default, rename_all = "camelCase")]
pub struct EventFilter {
    pub limit: usize,
    /// Only rows that hold this text, in any case.
    pub query: Option<String>,
    pub only_errors: bool,
    pub with_few_assets: bool,
    pub with_stacks: bool,
    pub without_maps: bool,
}

impl EventFilter {
    pub fn matches(&self, text: &str) -> bool {
        self.query.as_ref().is_none_or(|query| text.to_lowercase().contains(&query.trim().to_lowercase()))
    }
}

#[skip_serializing_none]
#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Listing<R> {
    pub total_events: u64,
    returned: usize,
    /// How many no longer fitted the buffer.
    pub dropped: Option<u64>,
    pub events: Vec<R>,
}

impl<R> Listing<R> {
    pub fn new(total_events: u64, dropped: u64, events: Vec<R>) -> Self {
        Self { total_events, returned: events.len(), dropped: (dropped > 0).then_some(dropped), events }
    }
}

impl<R: Serialize + 'static> Output for Listing<R> {
    const PAGED: &'static [&'static str] = &["events"];
}

/// This call's tab, provided that the policy allows what it shows. A dialog is no obstacle.
pub async fn recorded_tab(call: &Call) -> Result<Rc<Tab>> {
    let tab = call.tab().await?;
    tab.check_origin().map(|()| tab)
}

pub fn note_gaps(call: &Call, tab: &Tab) {
    tab.journal.borrow().lacks().for_each(|gap| call.note(gap));
}

pub async fn dialogs(call: &Call, asked: &EventFilter) -> Result<Listing<RecordedDialog>> {
    let tab = recorded_tab(call).await?;
    let journal = tab.journal.borrow();
    let shown =
        journal.dialogs.iter().rev().filter(|it| tab.may_read(&it.frame_url) && asked.matches(&it.message));
    Ok(Listing::new(
        journal.dialog_count,
        journal.dialog_count - journal.dialogs.len() as u64,
        shown.take(asked.limit).cloned().collect(),
    ))
}
