//! Tells the probe what only Chromium knows: click listeners, and roles set through `ElementInternals`.

use chrome::cdp;
use chrome::probe::{World, objects};
use futures::future::join_all;
use wire::{Code, Result};

use crate::state::model::Depth;
use crate::tab::Tab;

/// Up to this size, the search for listeners takes a few milliseconds.
const SMALL_PAGE_NODES: usize = 3000;
const MAX_NEW_LISTENERS: usize = 500;
const CLICKS: &[&str] = &["click", "dblclick", "mousedown", "mouseup", "pointerdown", "pointerup"];

pub fn should_learn(tab: &Tab, world: &World, look: Depth) -> bool {
    let model = tab.model();
    let tree = model.page.tree();
    let searched_at = model.documents.get(&world.document).and_then(|captured| captured.searched_at);
    let is_small = tree.node_count() <= SMALL_PAGE_NODES;
    match look {
        Depth::Quick => false,
        Depth::AfterAction => is_small && searched_at.is_none_or(|(_, size)| size != tree.node_count()),
        Depth::Thorough => is_small || searched_at.is_none_or(|(version, _)| version != tree.version()),
    }
}

/// Says whether the probe learnt anything. `capturing` runs meanwhile.
pub async fn learn(tab: &Tab, world: &World, capturing: impl Future<Output = Result<()>>) -> Result<bool> {
    let after_capture = async {
        capturing.await?;
        Ok(learn_internals(tab, world).await)
    };
    let (internals, listeners) = futures::join!(after_capture, learn_listeners(tab, world));
    let internals: Result<_> = internals;
    let learnt = internals?.and_then(|internals| Ok(listeners? || internals));
    tab.release_objects(world);
    match learnt {
        // The document left, which the next capture finds out.
        Err(error) if error.code == Code::BrowserOperationFailed => Ok(true),
        learnt => learnt,
    }
}

async fn learn_listeners(tab: &Tab, world: &World) -> Result<bool> {
    // Asked of the document as the probe's world has it, the search crashes the renderer of some pages.
    let context = tab.state.borrow().frames.get(&world.frame).and_then(|it| it.unique_page_context.clone());
    let (Some(context), session) = (context, world.session.as_deref()) else { return Ok(false) };
    let Some(document) = tab.send(session, objects::document_to_search(&context)).await? else {
        return Ok(false);
    };
    let listeners = tab.send(session, cdp::dom::listeners_below(&document)).await?;
    let clicks = listeners
        .iter()
        .filter(|it| CLICKS.contains(&it.r#type.as_str()))
        .filter_map(|it| it.backend_node_id);
    let new: Vec<i64> = match tab.model_mut().documents.get_mut(&world.document) {
        Some(it) => clicks.filter(|id| it.listening.insert(*id)).take(MAX_NEW_LISTENERS).collect(),
        None => Vec::new(),
    };
    if new.is_empty() {
        return Ok(false);
    }
    let nodes: Vec<String> =
        join_all(new.iter().map(|id| tab.resolve_node(world, *id))).await.into_iter().flatten().collect();
    tab.probe(objects::mark_clickable(world.document, &nodes)).await.map(|()| true)
}

async fn learn_internals(tab: &Tab, world: &World) -> Result<bool> {
    let session = world.session.as_deref();
    let Some(list) = tab.send(session, objects::elements_with_internals(world)).await? else {
        return Ok(false);
    };
    let items = tab.send(session, cdp::runtime::own_properties(&list)).await?;
    let elements =
        items.into_iter().filter(|item| item.value.subtype == "node").filter_map(|item| item.value.object_id);
    let learn = async |element: String| {
        let found = tab.send(session, cdp::dom::accessible(&element)).await?;
        tab.probe(objects::set_internals(world.document, &element, found)).await
    };
    join_all(elements.map(learn)).await.into_iter().collect::<Result<()>>().map(|()| true)
}
