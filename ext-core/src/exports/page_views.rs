//! What a caller reads of one document: its outline, text, search results and changes, within a budget.

use page::search::{Index, Query};
use page::view::budget::{Content, Links, Rest, Section, fit};
use page::view::{changes, markdown, outline};
use page::{Node, Page, Refs};
use serde_json::{Map, json};
use wasm_bindgen::prelude::*;

const MIN_CHARS: usize = 512;
const SEARCH_RESULTS: usize = 12;
const LINKS: Links = Links { cursor: "more", artifact: "none" };

/// Each view is a JSON object of at most `maxChars`. `more` continues the last one that was cut.
#[wasm_bindgen]
pub struct PageViews {
    page: Page,
    refs: Refs,
    index: Index,
    max_chars: usize,
    rest: Option<Rest>,
}

#[wasm_bindgen]
impl PageViews {
    #[wasm_bindgen(constructor)]
    pub fn new(max_chars: usize) -> Self {
        let (page, refs, index) = Default::default();
        Self { page, refs, index, max_chars: max_chars.max(MIN_CHARS), rest: None }
    }

    pub fn apply(&mut self, capture: &str) -> Result<(), JsError> {
        self.page.set_top(1);
        Ok(self.page.apply(1, capture)?)
    }

    /// Changes are counted from here.
    pub fn outline(&mut self) -> Result<String, JsError> {
        self.page.take_diff();
        let in_viewport = |id| self.page.in_viewport(id);
        let lines = outline(self.page.tree(), root(&self.page)?, &in_viewport, &mut self.refs);
        Ok(self.reply(vec![Section::new(&["page"], Content::Lines(lines))]))
    }

    pub fn changes(&mut self) -> String {
        let lines = changes(&self.page.take_diff(), self.page.tree(), &mut self.refs);
        self.reply(vec![Section::new(&["changes"], Content::Lines(lines))])
    }

    pub fn extract(&mut self) -> Result<String, JsError> {
        let text = markdown(self.page.tree(), &[root(&self.page)?]);
        Ok(self.reply(vec![Section::new(&["text"], Content::Text(text))]))
    }

    pub fn search(&mut self, text: &str) -> String {
        let found = self.index.search(self.page.tree(), &Query { text, ..Query::default() }, SEARCH_RESULTS);
        let results = found.hits.iter().map(|hit| json!({"kind": hit.kind, "label": hit.label})).collect();
        self.reply(vec![Section::new(&["results"], Content::Items(results))])
    }

    pub fn more(&mut self) -> Option<String> {
        let rest = self.rest.take()?;
        Some(self.reply(rest.into_sections()))
    }

    fn reply(&mut self, sections: Vec<Section>) -> String {
        let fitted = fit(Map::new(), sections, self.max_chars, &LINKS);
        self.rest = fitted.rest;
        fitted.text
    }
}

fn root(page: &Page) -> Result<&Node, JsError> {
    page.tree().root().ok_or_else(|| JsError::new("there is no page yet; apply a capture first"))
}
