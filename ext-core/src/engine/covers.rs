//! Keeps out of a picture what replies give as `[REDACTED]`.

use std::collections::BTreeMap;

use futures::future::try_join_all;
use page::{Node, Role};
use serde_json::json;
use wire::Result;
use wire::redact::REDACTED;

use super::{Cx, Tab};

/// The covers of a call that is cut short go by themselves, this long after its deadline.
const GRACE_MS: f64 = 2000.0;

impl Cx {
    /// A page that shows no secret is not touched.
    pub(super) async fn covering_secrets<T>(
        &self,
        tab: &Tab,
        picture: impl AsyncFnOnce() -> Result<T>,
    ) -> Result<T> {
        let mut by_document: BTreeMap<u32, Vec<u32>> = BTreeMap::new();
        tab.read(|tree, _| {
            for Node { id, .. } in tree.iter().filter(|node| shows_secret(node)) {
                by_document.entry(id.document).or_default().push(id.local);
            }
        });
        if by_document.is_empty() {
            return picture().await;
        }
        let ms = self.time_left() + GRACE_MS;
        let cover =
            |(document, locals): (&u32, &Vec<u32>)| tab.probe::<()>(*document, "cover", json!([locals, ms]));
        let taken = match try_join_all(by_document.iter().map(cover)).await {
            Ok(_) => picture().await,
            Err(error) => Err(error),
        };
        by_document.keys().for_each(|document| drop(tab.probe::<()>(*document, "uncover", json!([]))));
        self.note("What shows a secret is grey in the picture.");
        taken
    }
}

/// The browser draws a password as dots.
fn shows_secret(node: &Node) -> bool {
    let is_text = node.tag.is_empty() && node.role != Role::Document;
    let shown = if is_text { Some(&node.name) } else { node.value.as_ref() };
    shown.is_some_and(|text| text.contains(REDACTED)) && node.attribute("type") != Some("password")
}
