//! The session's own clipboard, and the person's.

use chrome::hooks::{Copied, HookCommand};
use chrome::input::Input;
use chrome::{api, probe};
use policy::risk::Risk;
use policy::sites::Exposure;
use tab::Tab;
use wire::{Code, Result};

use crate::call::approval;
use crate::call::gate::Call;
use crate::state::question::Concern;

/// What a page copied in one of the session's tabs.
pub async fn copied(call: &Call) -> Option<String> {
    latest(call).await.map(|Copied { text, html }| if text.is_empty() { html } else { text })
}

async fn latest(call: &Call) -> Option<Copied> {
    let left = || call.session.copying_until.get() - call.browser().now();
    if left() > 0.0 {
        call.within(left(), call.engine.changed.until(|| (left() <= 0.0).then_some(()))).await;
    }
    call.session.copied.borrow().clone()
}

pub async fn read_persons(call: &Call) -> Result<String> {
    approval::current_origin(call).await?;
    let reason = "clipboardRead reads the person's clipboard".into();
    approval::approve(call, vec![Concern { risk: Risk::Clipboard, reason }]).await?;
    call.session.sites.expose(Exposure::Read);
    access(call, None).await
}

/// Keys paste the person's clipboard, unless the session has copied something.
pub(crate) async fn allow_pasting(call: &Call, key: &str) -> Result<()> {
    if let Some(copied) = latest(call).await {
        call.session.sites.note_text(&copied.text);
        return Ok(());
    }
    approval::current_origin(call).await?;
    let reason = format!("pressing {key} pastes the person's clipboard");
    approval::approve(call, vec![Concern { risk: Risk::Clipboard, reason }]).await
}

pub async fn write_persons(call: &Call, text: &str) -> Result<()> {
    call.session.copied.take();
    access(call, Some(text)).await.map(drop)
}

async fn access(call: &Call, text: Option<&str>) -> Result<String> {
    let refused =
        || Code::BrowserOperationFailed.error("Chromium gave no access to the clipboard. Use fill for text.");
    call.browser().call(api::clipboard(text)).await?.ok_or_else(refused)
}

/// If these keys paste, they paste what the session copied.
pub(crate) async fn lend(call: &Call, tab: &Tab, document: u32, events: &[Input]) -> Result<()> {
    if !events.iter().any(Input::pastes) {
        return Ok(());
    }
    let Some(copied) = latest(call).await else { return Ok(()) };
    tab.probe(probe::tell_hooks(document, &HookCommand::LendClipboard(copied))).await.map(drop)
}
