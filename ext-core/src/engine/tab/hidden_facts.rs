//! Tells the probe what only Chromium knows: click listeners, and roles set through `ElementInternals`.

use futures::future::join_all;
use serde_json::{Value, json};
use wire::{Code, Result};

use super::{Look, Tab, World};

/// Up to this size, the search for listeners takes a few milliseconds.
const SMALL_PAGE_NODES: usize = 3000;
const MAX_NEW_LISTENERS: usize = 500;
const CLICKS: &[&str] = &["click", "dblclick", "mousedown", "mouseup", "pointerdown", "pointerup"];

impl Tab {
    pub(super) fn should_learn_hidden_facts(&self, world: &World, look: Look) -> bool {
        let model = self.model();
        let tree = model.page.tree();
        let searched_at = model.documents.get(&world.document).and_then(|captured| captured.searched_at);
        let is_small = tree.node_count() <= SMALL_PAGE_NODES;
        match look {
            Look::Quick => false,
            Look::AfterAction => is_small && searched_at.is_none_or(|(_, size)| size != tree.node_count()),
            Look::Thorough => is_small || searched_at.is_none_or(|(version, _)| version != tree.version()),
        }
    }

    /// Says whether the probe learnt anything. `capturing` runs meanwhile.
    pub(super) async fn learn_hidden_facts(
        &self,
        world: &World,
        capturing: impl Future<Output = Result<()>>,
    ) -> Result<bool> {
        let after_capture = async {
            capturing.await?;
            Ok(self.learn_internals(world).await)
        };
        let (internals, listeners) = futures::join!(after_capture, self.learn_listeners(world));
        let internals: Result<_> = internals;
        let learnt = internals?.and_then(|internals| Ok(listeners? || internals));
        self.release_objects(world);
        match learnt {
            // The document left, which the next capture finds out.
            Err(error) if error.code == Code::BrowserOperationFailed => Ok(true),
            learnt => learnt,
        }
    }

    async fn learn_listeners(&self, world: &World) -> Result<bool> {
        // Asked of the document as the probe's world has it, the search crashes the renderer of some pages.
        let context =
            self.state.borrow().frames.get(&world.frame).and_then(|it| it.unique_page_context.clone());
        let Some(context) = context else { return Ok(false) };
        let wanted =
            json!({"expression": "document", "uniqueContextId": context, "objectGroup": "tabwright"});
        let document = self.send(world.session.as_deref(), "Runtime.evaluate", wanted).await?;
        let wanted = json!({"objectId": document["result"]["objectId"], "depth": -1, "pierce": true});
        let found = self.send(world.session.as_deref(), "DOMDebugger.getEventListeners", wanted).await?;
        let clicks = (found["listeners"].as_array().into_iter().flatten())
            .filter(|listener| CLICKS.iter().any(|kind| listener["type"] == *kind))
            .filter_map(|listener| listener["backendNodeId"].as_i64());
        let new: Vec<Value> = match self.model().documents.get_mut(&world.document) {
            Some(it) => clicks
                .filter(|id| it.listening.insert(*id))
                .take(MAX_NEW_LISTENERS)
                .map(Value::from)
                .collect(),
            None => Vec::new(),
        };
        if new.is_empty() {
            return Ok(false);
        }
        let nodes = join_all(new.iter().map(|id| self.resolve_node(world, id))).await.into_iter().flatten();
        let mark =
            "(...nodes) => nodes.filter((node) => node.nodeType === 1).forEach(tabwright.markClickable)";
        self.call_in::<()>(world, mark, nodes.collect()).await.map(|()| true)
    }

    async fn learn_internals(&self, world: &World) -> Result<bool> {
        let session = world.session.as_deref();
        let list = self.object(world, "tabwright.elementsWithInternals()").await?;
        if list.is_null() {
            return Ok(false);
        }
        let items = self
            .send(session, "Runtime.getProperties", json!({"objectId": list, "ownProperties": true}))
            .await?;
        let elements = items["result"]
            .as_array()
            .into_iter()
            .flatten()
            .filter(|item| item["value"]["subtype"] == "node");
        let learn = async |item: &Value| {
            let element = json!({"objectId": item["value"]["objectId"]});
            let wanted = json!({"objectId": element["objectId"], "fetchRelatives": false});
            let node = &self.send(session, "Accessibility.getPartialAXTree", wanted).await?["nodes"][0];
            let found = match node["role"]["value"].as_str() {
                None | Some("generic" | "none") => json!({}),
                Some(role) => {
                    json!({"role": role, "name": node["name"]["value"].as_str().unwrap_or_default()})
                }
            };
            let tell = "(element, found) => tabwright.setInternals(element, found)";
            self.call_in::<()>(world, tell, json!([element, { "value": found }])).await
        };
        join_all(elements.map(learn)).await.into_iter().collect::<Result<()>>().map(|()| true)
    }
}
