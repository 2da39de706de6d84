//! Stays with a tab while Chromium's PDF viewer starts in it.

use tab::{Tab, pdfs};
use wire::{Code, Error};

use crate::call::gate::Call;

const STARTING_MS: f64 = 2500.0;
const TRIES: usize = 30;
const PAUSE_MS: f64 = 100.0;

/// Attaches again if the viewer caused this error, and says whether it has.
pub async fn rejoin(call: &Call, error: &Error) -> bool {
    let is_viewers = error.code == Code::DebuggerDetached
        && call.bound_tab().is_some_and(|tab| pdfs::is_viewer_starting(&tab));
    for _ in (0..TRIES).take_while(|_| is_viewers) {
        call.sleep(PAUSE_MS).await;
        match call.tab().await {
            Err(error) if error.code == Code::DebuggerDetached => {}
            outcome => return outcome.is_ok(),
        }
    }
    false
}

/// Fails as the viewer starts, so that it does not interrupt the next step.
pub async fn await_start(tab: &Tab) -> wire::Result<()> {
    if pdfs::take_viewer_due(tab) {
        tab.wait_until(STARTING_MS, |_| false).await?;
    }
    Ok(())
}
