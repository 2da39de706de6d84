//! The page model on its own, so that tests can compare it with Chromium's accessibility tree.

#![cfg(target_arch = "wasm32")]

use page::{Node, Page};
use serde_json::{Value, json};
use wasm_bindgen::prelude::*;

/// The model of one document.
#[wasm_bindgen]
#[derive(Default)]
pub struct PageModel(Page);

#[wasm_bindgen]
impl PageModel {
    #[wasm_bindgen(constructor)]
    pub fn new() -> Self {
        Self::default()
    }

    pub fn apply(&mut self, capture: &str) -> Result<(), JsError> {
        self.0.set_top(1);
        Ok(self.0.apply(1, capture)?)
    }

    /// Every node in document order, as JSON.
    pub fn nodes(&self) -> String {
        Value::from_iter(self.0.tree().iter().map(|node| self.to_json(node))).to_string()
    }

    #[wasm_bindgen(js_name = isCut)]
    pub fn is_cut(&self) -> bool {
        self.0.is_cut()
    }

    fn to_json(&self, node: &Node) -> Value {
        json!({
            "id": node.id.local,
            "depth": self.0.tree().ancestors(node).count(),
            "tag": node.tag,
            "role": node.role.to_string(),
            "name": node.name,
            "description": node.description,
            "value": node.value,
            "states": node.states.iter_names().map(|(name, _)| name).collect::<Vec<_>>(),
            "level": node.level,
            "attributes": node.attributes,
            "inViewport": self.0.in_viewport(node.id),
        })
    }
}
