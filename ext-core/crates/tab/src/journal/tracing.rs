//! Records a performance trace of a tab. The browser has only one at a time.

use std::rc::Rc;

use chrome::cdp::runtime::Evaluation;
use chrome::cdp::tracing::EndedTrace;
use chrome::{Task, cdp};
use wire::diagnostics::TracedTab;
use wire::{Code, Content, Result};

use crate::journal::records::Tracing;
use crate::tab::Tab;

/// Gives the tab its cache back, and ends a recording that a failed or cancelled call leaves behind.
pub struct Cleanup(pub Rc<Tab>);

impl Drop for Cleanup {
    fn drop(&mut self) {
        bypass_cache(&self.0, false);
        drop(begin_to_end(&self.0));
    }
}

/// A trace that has ended, and is closed when this is dropped.
pub struct TraceStream<'t> {
    tab: &'t Tab,
    ended: EndedTrace,
    is_read: bool,
}

impl TraceStream<'_> {
    pub fn has_lost_data(&self) -> bool {
        self.ended.data_loss_occurred
    }

    pub fn take_subject(&self) -> TracedTab {
        std::mem::take(&mut self.tab.journal.borrow_mut().traced)
    }

    pub async fn next(&mut self) -> Result<Option<Content>> {
        if self.is_read {
            return Ok(None);
        }
        let piece = self.tab.command(None, cdp::tracing::read(&self.ended.stream)).await?;
        self.is_read = piece.eof;
        Ok(Some(piece.into()))
    }
}

impl Drop for TraceStream<'_> {
    fn drop(&mut self) {
        self.tab.fire(None, cdp::tracing::close(&self.ended.stream));
    }
}

pub async fn start(tab: &Tab) -> Result<()> {
    if tab.journal.borrow().tracing.is_recording() {
        return Err(Code::InvalidRequest.error("A trace is being recorded in this tab. Stop it first."));
    }
    drop(take_ended(tab).await);
    tab.send(None, cdp::tracing::start()).await.map_err(|error| match error.message.contains("already") {
        true => {
            error.code.error("Another tab, or DevTools, is recording a trace. Call again when it is done.")
        }
        false => error,
    })?;
    let (frames, journal) = (&tab.state.borrow().frames, &mut *tab.journal.borrow_mut());
    journal.tracing = Tracing::Recording;
    journal.traced = TracedTab {
        top_frame: frames.top.clone(),
        frames: frames.iter().map(|(id, _)| id.clone()).collect(),
        url: tab.url(),
    };
    // An event that names the top frame, and so its process, even if the page does nothing.
    let unique_context_id = frames.world_in(&frames.top).map(|world| world.unique_context.as_str());
    tab.fire(
        None,
        cdp::runtime::evaluate(&Evaluation {
            unique_context_id,
            silent: true,
            ..Evaluation::of("console.timeStamp()")
        }),
    );
    Ok(())
}

pub async fn stop(tab: &Tab) -> Result<TraceStream<'_>> {
    if matches!(tab.journal.borrow().tracing, Tracing::Off) {
        return Err(Code::InvalidRequest.error("No trace is being recorded in this tab. Start one first."));
    }
    if let Some(ending) = begin_to_end(tab) {
        ending.await?;
    }
    take_ended(tab).await.ok_or_else(|| {
        Code::DebuggerDetached.error("The debugger was detached, and the trace is lost. Record again.")
    })
}

fn begin_to_end(tab: &Tab) -> Option<Task<'static, Result<()>>> {
    let tracing = &mut tab.journal.borrow_mut().tracing;
    tracing.is_recording().then(|| {
        *tracing = Tracing::Ending;
        tab.command(None, cdp::tracing::end())
    })
}

async fn take_ended(tab: &Tab) -> Option<TraceStream<'_>> {
    tab.changed.until(|| (!matches!(tab.journal.borrow().tracing, Tracing::Ending)).then_some(())).await;
    let Tracing::Ended(ended) = std::mem::take(&mut tab.journal.borrow_mut().tracing) else { return None };
    Some(TraceStream { tab, ended, is_read: false })
}

pub fn bypass_cache(tab: &Tab, is_bypassed: bool) {
    tab.sessions()
        .iter()
        .for_each(|session| tab.fire(session.as_deref(), cdp::network::bypass_cache(is_bypassed)));
}
