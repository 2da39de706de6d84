//! Puts the probe into a tab's frames.

use chrome::{Task, api, cdp, first};
use futures::FutureExt;
use wire::times::tabs::FRAME_MS;
use wire::{Error, Result};

use crate::attachment::restrictions;
use crate::state::live::State;
use crate::tab::Tab;

fn lacking(state: &State) -> Vec<String> {
    let frames = state.frames.iter().filter(|(_, it)| it.world.is_none() && !it.was_injected);
    frames.map(|(id, _)| id.clone()).collect()
}

/// So that the probe is in place by the time that a new document is parsed.
pub fn inject_early(tab: &Tab) {
    let injection = inject(tab, false);
    tab.state.borrow_mut().early_injection = Some(injection);
}

pub async fn inject_where_missing(tab: &Tab) -> Result<()> {
    if tab.top_world().is_none() {
        restrictions::check_site_access(tab.browser(), &tab.url()).await?;
    }
    let early = tab.state.borrow_mut().early_injection.take();
    if let Some(early) = early {
        let has_arrived = |state: &State| state.frames.world_in(&state.frames.top).is_some();
        first(tab.wait_until(FRAME_MS / 3.0, has_arrived), early.map(|_| Ok(false))).await?;
    }
    // A renderer tells of its new document before the browser knows, which then injects into the old one.
    let missed = offer_probe(tab).await?;
    if tab.state.borrow_mut().frames.forget_injection(&missed) {
        offer_probe(tab).await?;
    }
    Ok(())
}

/// Returns the frames that the browser has answered for.
async fn offer_probe(tab: &Tab) -> Result<Vec<String>> {
    let wanted = lacking(&tab.state.borrow());
    if wanted.is_empty() {
        return Ok(wanted);
    }
    let top = tab.state.borrow().frames.top.clone();
    let needs_top = wanted.contains(&top);
    let injection = inject(tab, wanted != [top.clone()]);
    // The promise also waits for frames that have not loaded, and may never.
    let is_done = |state: &State| lacking(state).iter().all(|id| !wanted.contains(id));
    let arrived = async {
        while !tab.wait_until(FRAME_MS / 3.0, is_done).await? {
            if !needs_top || tab.state.borrow().frames.world_in(&top).is_some() {
                break;
            }
        }
        Ok::<_, Error>(false)
    };
    let answered = async {
        let refusal = injection.await.err().map(|error| error.message);
        // Worlds are announced by the renderer, and so arrive before its answer to any command.
        tab.send(None, cdp::runtime::round_trip()).await?;
        tab.model_mut().refusal = refusal;
        Ok(true)
    };
    let context_of = |id: &String| tab.state.borrow().frames.get(id)?.page_context.clone();
    let (commits, contexts) = (tab.commits(), wanted.iter().map(context_of).collect::<Vec<_>>());
    let was_answered = first(arrived, answered).await?;
    // A frame whose document came meanwhile has missed this injection.
    let reached = wanted.iter().zip(contexts).filter(|(id, before)| context_of(id) == *before);
    let reached: Vec<String> = reached.map(|(id, _)| id.clone()).collect();
    if commits == tab.commits() {
        tab.state.borrow_mut().frames.mark_injected(&reached);
    }
    Ok(if was_answered { wanted } else { Vec::new() })
}

/// Offers the probe to the top frame, or to all.
pub fn inject(tab: &Tab, all_frames: bool) -> Task<'static, Result<()>> {
    let evicts = tab.state.borrow().evicts_extension_frames && tab.is_agents_alone();
    tab.browser().call(api::inject_probe(tab.id, all_frames, evicts))
}
