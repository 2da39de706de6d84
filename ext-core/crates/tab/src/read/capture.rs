//! Brings a tab's page model up to date with each of its frames.

use std::rc::Rc;

use chrome::probe::{self, CaptureOptions, Function, Piece, Returned, World, objects};
use chrome::{Task, cdp, first};
use futures::future::join_all;
use wire::times::reads::{COMMIT_MS, SAME_MOMENT_MS};
use wire::times::tabs::FRAME_MS;
use wire::{Code, NodeId, Result};

use crate::attachment::injection;
use crate::network::openness;
use crate::read::hidden_facts;
use crate::state::model::{Depth, MAX_FRAME_DEPTH};
use crate::tab::Tab;

pub async fn refresh(tab: &Rc<Tab>, look: Depth) -> Result<()> {
    let mut outcome = Ok(());
    for _ in 0..4 {
        if let Some(obstruction) = tab.obstruction() {
            return Err(obstruction);
        }
        let top = tab.state.borrow().frames.top.clone();
        let has_arrived = tab.wait_for_commit(&top, COMMIT_MS).await?;
        tab.check_origin()?;
        if !has_arrived {
            return Ok(());
        }
        if has_just_looked(tab, look) {
            return Ok(());
        }
        openness::look_up_frames(tab).await;
        outcome = tab.unless_navigating(capture_all(tab, look)).await;
        if outcome.as_ref().err().is_none_or(|error| error.code != Code::UnexpectedNavigation) {
            break;
        }
    }
    tab.model_mut().is_fresh = outcome.is_ok();
    tab.last_look.set(outcome.is_ok().then(|| (tab.browser().now(), look)));
    outcome.and_then(|()| tab.check_origin())
}

fn has_just_looked(tab: &Tab, look: Depth) -> bool {
    let (top, is_fresh) = {
        let model = tab.model();
        (model.top, model.is_fresh)
    };
    let is_recent = |(at, last): (f64, Depth)| last >= look && tab.browser().now() - at <= SAME_MOMENT_MS;
    is_fresh && top.is_some_and(|top| tab.world(top).is_ok()) && tab.last_look.get().is_some_and(is_recent)
}

async fn capture_all(tab: &Rc<Tab>, look: Depth) -> Result<()> {
    injection::inject_where_missing(tab).await?;
    let top = {
        let (frames, mut model) = (&tab.state.borrow().frames, tab.model_mut());
        let gone: Vec<u32> =
            model.documents.keys().copied().filter(|it| frames.world_of(*it).is_none()).collect();
        gone.into_iter().for_each(|document| model.forget(document));
        let top = frames.world_in(&frames.top).cloned();
        let document = top.as_ref().map(|world| world.document);
        if std::mem::replace(&mut model.top, document) != document {
            document.into_iter().for_each(|document| model.page.set_top(document));
        }
        top
    };
    let Some(top) = top else { return Ok(()) };
    capture(tab, &top, look).await?;
    let mut parents = vec![top];
    for _ in 0..MAX_FRAME_DEPTH {
        let below = frames_in(tab, &parents).into_iter().map(|(parent, world)| async move {
            let captured = tab.browser().within(FRAME_MS, capture_frame(tab, &parent, &world, look)).await;
            tab.model_mut().documents.entry(world.document).and_modify(|it| it.is_stuck = captured.is_none());
            if captured.is_none() {
                tab.notices.add("A frame is not responding, so what is shown of it may be old.".into());
            }
            // A frame may leave at any moment, and its page is still worth reading.
            matches!(captured, Some(Ok(true))).then_some(world)
        });
        parents = join_all(below).await.into_iter().flatten().collect();
    }
    tab.obstruction().map_or(Ok(()), Err)
}

/// The worlds in those frames' children that the policy allows, each after its parent's.
fn frames_in(tab: &Tab, parents: &[World]) -> Vec<(World, World)> {
    let state = tab.state.borrow();
    let mut found = Vec::new();
    for (id, frame) in state.frames.iter() {
        let parent = parents.iter().find(|parent| frame.parent.as_ref() == Some(&parent.frame));
        let Some((parent, world)) = parent.zip(frame.world.as_ref()) else { continue };
        if !tab.may_read(&frame.url) {
            tab.model_mut().forget(world.document);
        } else if world.session == parent.session || !state.frames.is_navigating(id, tab.browser().now()) {
            found.push((parent.clone(), world.clone()));
        }
    }
    found
}

/// Says whether the frame is rendered.
async fn capture_frame(tab: &Rc<Tab>, parent: &World, world: &World, look: Depth) -> Result<bool> {
    let known = tab.model().documents.get(&world.document).and_then(|captured| captured.owner);
    let owner = match known {
        Some(owner) => owner,
        None => find_owner(tab, parent, &world.frame).await?,
    };
    let is_rendered = tab.model().page.tree().get(owner).is_some();
    // Even a hidden frame is captured once, so that its owner is remembered.
    if is_rendered || known.is_none() {
        capture(tab, world, if is_rendered { look } else { Depth::Quick }).await?;
        let mut model = tab.model_mut();
        model.documents.entry(world.document).and_modify(|captured| captured.owner = Some(owner));
        model.page.attach_frame(owner, world.document);
    }
    Ok(is_rendered)
}

async fn find_owner(tab: &Tab, parent: &World, frame: &str) -> Result<NodeId> {
    let session = parent.session.as_deref();
    let element = tab.resolve_node(parent, tab.send(session, cdp::dom::frame_owner(frame)).await?).await?;
    let local = tab.probe(objects::id_of(parent.document, &element)).await?;
    tab.fire(session, cdp::runtime::release(&element));
    Ok(NodeId { document: parent.document, local })
}

async fn capture(tab: &Rc<Tab>, world: &World, look: Depth) -> Result<()> {
    let capturing = async {
        let is_recent = |(document, at): (u32, f64)| {
            document == world.document && tab.browser().now() - at <= SAME_MOMENT_MS
        };
        match tab.settled_capture.take().is_some_and(is_recent)
            || capture_once(tab, world).await?
            || capture_once(tab, world).await?
        {
            true => Ok(()),
            false => Err(Code::BrowserOperationFailed.error("The page could not be captured. Reload it.")),
        }
    };
    // Chromium and the worker then do their part while the probe reads the page.
    let learnt = if look == Depth::Thorough && !tab.model().documents.contains_key(&world.document) {
        Some(hidden_facts::learn(tab, world, capturing).await?)
    } else {
        capturing.await?;
        match hidden_facts::should_learn(tab, world, look) {
            true => Some(hidden_facts::learn(tab, world, async { Ok(()) }).await?),
            false => None,
        }
    };
    if let Some(learnt) = learnt {
        if learnt {
            capture_once(tab, world).await?;
        }
        let mut model = tab.model_mut();
        let size = model.page.tree().node_count();
        let searched_at = Some((model.page.tree().version(), size));
        model.documents.entry(world.document).and_modify(|captured| captured.searched_at = searched_at);
    }
    Ok(())
}

/// False if the model and the probe had fallen out of step, after which the next capture is whole.
async fn capture_once(tab: &Rc<Tab>, world: &World) -> Result<bool> {
    let (own, document) = (tab.clone(), world.document);
    let full = !tab.model().documents.contains_key(&document);
    tab.model_mut().documents.entry(document).or_default();
    let (world, asking) = (world.clone(), tab.clone());
    let ask =
        move |function: Function<Piece>| asking.command(world.session.as_deref(), function.in_world(&world));
    let sent = ask(probe::capture_in_pieces(document, CaptureOptions { full }));
    let whole = async move {
        let Piece { mut text, mut more } = Returned::read(sent.await)?;
        while more {
            let piece = Returned::read(ask(probe::next_piece(document)).await)?;
            text.extend(["\n", &piece.text]);
            more = piece.more;
        }
        Ok(text)
    };
    // The probe tells of each change once, so its answer is applied even if nobody waits for it.
    let applied = tab.browser().finish(async move { apply(&own, document, whole.await) });
    unless_lost(tab, document, applied).await
}

/// Waits for what a step set going in one frame, and says whether that is still changing. The answer brings
/// a capture, which a `refresh` right afterwards need not ask for. The question goes out at once.
pub fn after_settling(tab: &Rc<Tab>, world: &World) -> Task<'static, Result<bool>> {
    let (own, document) = (tab.clone(), world.document);
    let sent = tab.command(world.session.as_deref(), probe::settle_and_capture(document).in_world(world));
    let applied = tab.browser().finish(async move {
        let answer = Returned::read(sent.await);
        let is_busy = answer.as_ref().is_ok_and(|settled| settled.is_busy);
        let is_applied = apply(&own, document, answer.map(|settled| settled.capture))?;
        Ok((
            is_busy,
            (is_applied && own.model().documents.contains_key(&document))
                .then(|| (document, own.browser().now())),
        ))
    });
    let tab = tab.clone();
    Box::pin(async move {
        let (is_busy, captured) = unless_lost(&tab, document, applied).await?;
        tab.settled_capture.set(captured);
        Ok(is_busy)
    })
}

fn apply(tab: &Tab, document: u32, capture: Result<String>) -> Result<bool> {
    let capture = capture.map(|it| tab.secrets().hide_in_capture(it));
    let mut model = tab.model_mut();
    let is_wanted = model.documents.contains_key(&document);
    let applied = capture.map(|it| it.is_empty() || (is_wanted && model.page.apply(document, &it).is_ok()));
    if applied != Ok(true) {
        model.documents.remove(&document);
        model.page.remove_document(document);
    }
    applied
}

async fn unless_lost<T>(tab: &Tab, document: u32, answer: Task<'static, Result<T>>) -> Result<T> {
    let lost = tab.changed.until(|| tab.world(document).err().map(Err));
    tab.unless_obstructed(first(answer, lost)).await.map_err(|error| tab.obstruction().unwrap_or(error))
}
