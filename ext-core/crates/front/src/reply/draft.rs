//! The JSON envelope, as it is put together.

use engine::Exchange;
use engine::call::report::{Report, Shown};
use page::view::budget::{Content, Section};
use page::view::data::Data;
use policy::secrets::{Secrets, Source};
use serde_json::{Map, Value, json};
use wire::Error;

#[derive(Debug, Default)]
pub struct Draft {
    pub fields: Map<String, Value>,
    pub sections: Vec<Section>,
}

impl Draft {
    pub fn new(exchange: &Exchange, ok: bool, status: &str) -> Self {
        let mut draft = Self::default();
        draft.set("ok", ok);
        draft.set("status", status);
        draft.set("sessionId", exchange.session.id.as_str());
        if let Some(id) = exchange.tab_id() {
            draft.set("tabId", id);
        }
        if let Some(search) = exchange.search_method() {
            draft.set("search", json!(search));
        }
        draft
    }

    pub fn failed(exchange: &Exchange, error: &Error) -> Self {
        let mut draft = Self::new(exchange, false, error.status());
        draft.set("error", error.to_json());
        draft
    }

    pub fn set(&mut self, key: &str, value: impl Into<Value>) {
        self.fields.insert(key.to_owned(), value.into());
    }

    /// Takes the output's content for the object at `path`, and returns that object.
    pub fn take(&mut self, path: &[&str], output: Data) -> Value {
        for (key, content) in output.content {
            self.sections.push(Section::new(&[path, &Vec::from_iter(key.split('/'))].concat(), content));
        }
        output.fields.into()
    }

    /// Before the reply is cut and paged, which could split a secret.
    pub fn hide(&mut self, secrets: &Secrets) {
        self.fields.values_mut().for_each(|field| _ = secrets.hide_in_json(field, Source::Reply));
        for section in self.sections.iter_mut().filter(|_| !secrets.is_empty()) {
            match &mut section.content {
                Content::Text(text) => drop(secrets.hide_in(text, Source::Reply)),
                Content::Lines(lines) => {
                    lines.iter_mut().for_each(|line| _ = secrets.hide_in(&mut line.text, Source::Reply));
                }
                Content::Items(items) => {
                    items.iter_mut().for_each(|item| _ = secrets.hide_in_json(item, Source::Reply));
                }
            }
        }
    }

    pub fn add(&mut self, key: &str, output: Data) {
        let object = self.take(&[key], output);
        self.set(key, object);
    }

    pub fn add_report(&mut self, report: Report) {
        let Report { happenings, dialog, busy, url, http_status, view, .. } = report;
        dialog.into_iter().for_each(|dialog| self.set("dialog", json!(dialog)));
        let lists = Data::of(&happenings, &[]).fields.into_iter();
        self.fields.extend(lists.filter(|(_, list)| list.as_array().is_some_and(|list| !list.is_empty())));
        let others = [("busy", json!(busy)), ("url", json!(url)), ("httpStatus", json!(http_status))];
        others
            .into_iter()
            .filter(|(_, value)| !value.is_null())
            .for_each(|(key, value)| self.set(key, value));
        match view {
            Some(Shown::Page { title, lines }) => {
                if !title.is_empty() {
                    self.set("title", title);
                }
                self.sections.push(Section::beside("page", lines));
            }
            Some(Shown::Changes(lines)) if !lines.is_empty() => {
                self.sections.push(Section::beside("changes", lines));
            }
            Some(Shown::Changes(_)) => self.set("unchanged", true),
            None => {}
        }
    }
}
