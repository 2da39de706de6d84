//! Keeps out of a picture what replies give as `[REDACTED]`.

use std::collections::BTreeMap;

use chrome::probe;
use futures::future::try_join_all;
use page::{Node, Role};
use tab::Tab;
use tab::network::openness;
use wire::Result;
use wire::redact::REDACTED;
use wire::times::reads::COVER_GRACE_MS;

use crate::call::gate::Call;

/// A page that shows no secret is not touched.
pub async fn covering_secrets<T>(
    call: &Call,
    tab: &Tab,
    picture: impl AsyncFnOnce() -> Result<T>,
) -> Result<T> {
    let mut by_document: BTreeMap<u32, Vec<u32>> = BTreeMap::new();
    let has_withheld = !openness::withheld_frames(tab).is_empty();
    let is_withheld = |node: &Node| has_withheld && node.role == Role::Iframe && node.children.is_empty();
    tab.read(|tree| {
        for Node { id, .. } in tree.iter().filter(|node| shows_secret(node) || is_withheld(node)) {
            by_document.entry(id.document).or_default().push(id.local);
        }
    });
    if by_document.is_empty() {
        return picture().await;
    }
    let ms = call.time_left() + COVER_GRACE_MS;
    let cover = |(document, locals): (&u32, &Vec<u32>)| tab.probe(probe::cover(*document, locals, ms));
    let taken = match try_join_all(by_document.iter().map(cover)).await {
        Ok(_) => picture().await,
        Err(error) => Err(error),
    };
    by_document.keys().for_each(|document| drop(tab.probe(probe::uncover(*document))));
    call.note(if has_withheld {
        "Frames that are left out, and what shows a secret, are grey in the picture."
    } else {
        "What shows a secret is grey in the picture."
    });
    taken
}

/// On paper the page is laid out anew, where no cover would stay in its place.
pub fn needs_covers(tab: &Tab) -> bool {
    !openness::withheld_frames(tab).is_empty() || tab.read(|tree| tree.iter().any(shows_secret))
}

/// The browser draws a password as dots.
fn shows_secret(node: &Node) -> bool {
    let is_text = node.tag.is_empty() && node.role != Role::Document;
    let shown = if is_text { Some(&node.name) } else { node.value.as_ref() };
    shown.is_some_and(|text| text.contains(REDACTED)) && node.attribute("type") != Some("password")
}
