//! The JSON envelope: assembled, cut to its budget, and paged.

use std::collections::VecDeque;

use page::view::budget::{Content, Links, Rest, Section, fit};
use policy::secrets::{Secrets, Source};
use serde_json::{Map, Value};
use wire::frames::{self, HostRequest, Reply, artifact_uri};
use wire::{Code, Error, Result};

use super::Cx;
use super::report::{Report, View};
use super::target::Earlier;

const CURSORS_KEPT: usize = 8;

/// What an operation returns: small fields, and content that may have to be paged.
#[derive(Debug, Default)]
pub struct Output {
    pub fields: Map<String, Value>,
    /// A key such as `console/events` names a place within a field.
    pub content: Vec<(&'static str, Content)>,
}

impl Output {
    /// The fields of a JSON object.
    pub fn of(object: Value) -> Self {
        Self {
            fields: if let Value::Object(fields) = object { fields } else { Map::new() },
            ..Self::default()
        }
    }

    pub fn with(mut self, key: &str, value: impl Into<Value>) -> Self {
        self.fields.insert(key.to_owned(), value.into());
        self
    }

    pub fn with_content(mut self, key: &'static str, content: Content) -> Self {
        self.content.push((key, content));
        self
    }

    pub fn is_empty(&self) -> bool {
        self.fields.is_empty() && self.content.is_empty()
    }
}

#[derive(Debug, Default)]
pub struct Draft {
    pub fields: Map<String, Value>,
    sections: Vec<Section>,
}

#[derive(Default)]
struct Cursors(VecDeque<(String, String, Rest)>);

impl Draft {
    pub fn new(cx: &Cx, ok: bool, status: &str) -> Self {
        let mut draft = Self::default();
        draft.set("ok", ok);
        draft.set("status", status);
        draft.set("sessionId", cx.session.id.as_str());
        if let Some(tab) = cx.bound_tab() {
            draft.set("tabId", tab.id);
        }
        if let Some(search) = &cx.slots.get::<Earlier>().borrow().search {
            draft.set("search", serde_json::json!(search));
        }
        draft
    }

    pub fn failed(cx: &Cx, error: &Error) -> Self {
        let mut draft = Self::new(cx, false, error.status());
        draft.set("error", error.to_json());
        draft
    }

    pub fn set(&mut self, key: &str, value: impl Into<Value>) {
        self.fields.insert(key.to_owned(), value.into());
    }

    /// Takes the output's content for the object at `path`, and returns that object.
    pub fn take(&mut self, path: &[&str], output: Output) -> Value {
        for (key, content) in output.content {
            self.sections.push(Section::new(&[path, &Vec::from_iter(key.split('/'))].concat(), content));
        }
        output.fields.into()
    }

    /// Before the reply is cut and paged, which could split a secret.
    fn hide(&mut self, secrets: &Secrets) {
        let mut fields = Value::Object(std::mem::take(&mut self.fields));
        secrets.hide_in_json(&mut fields, Source::Reply);
        self.fields = Output::of(fields).fields;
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

    pub fn add(&mut self, key: &str, output: Output) {
        let object = self.take(&[key], output);
        self.set(key, object);
    }

    pub fn add_report(&mut self, report: Report) {
        let Report { happenings, dialog, busy, url, http_status, view } = report;
        let lists: [(_, Value); _] = [
            ("requests", happenings.requests.into()),
            ("newTabs", happenings.new_tabs.into()),
            ("downloads", happenings.downloads.into()),
            ("pageErrors", happenings.page_errors.into()),
            ("notices", happenings.notices.into()),
        ];
        let lists =
            lists.into_iter().filter(|(_, list)| list.as_array().is_some_and(|list| !list.is_empty()));
        let fields = (dialog.map(|it| ("dialog", it)).into_iter().chain(lists))
            .chain(busy.map(|it| ("busy", it.into())))
            .chain(url.map(|it| ("url", it.into())))
            .chain(http_status.map(|it| ("httpStatus", it.into())));
        fields.for_each(|(key, value)| self.set(key, value));
        match view {
            Some(View::Page { title, lines }) => {
                if !title.is_empty() {
                    self.set("title", title);
                }
                self.sections.push(Section::new(&["page"], Content::Lines(lines)));
            }
            Some(View::Changes(lines)) if !lines.is_empty() => {
                self.sections.push(Section::new(&["changes"], Content::Lines(lines)));
            }
            Some(View::Changes(_)) => self.set("unchanged", true),
            None => {}
        }
    }
}

impl Cx {
    pub fn send(&self, draft: Draft, is_error: bool) {
        self.send_page(draft, is_error, None);
    }

    /// `artifact` is that of the reply which this one continues.
    fn send_page(&self, mut draft: Draft, is_error: bool, artifact: Option<String>) {
        draft.hide(&self.secrets());
        let browser = &self.engine.browser;
        let (cursor, id) = (browser.random_id(8), browser.random_id(16));
        let is_first_page = artifact.is_none();
        let artifact = artifact.unwrap_or_else(|| artifact_uri(&self.session.id, &id));
        let links = Links { cursor: &cursor, artifact: &artifact };
        let fitted = fit(draft.fields, draft.sections, self.max_chars.get(), &links);
        if let Some(rest) = fitted.rest {
            let cursors = self.session.slots.get::<Cursors>();
            let kept = &mut cursors.borrow_mut().0;
            kept.push_front((cursor, artifact, rest));
            kept.truncate(CURSORS_KEPT);
        }
        let whole = fitted.whole.filter(|_| is_first_page);
        self.reply(fitted.text, is_error, Vec::from_iter(whole.is_some().then(|| id.clone())));
        if let Some(whole) = whole {
            let (session, content) = (self.session.id.clone(), frames::Content::Text(whole.text()));
            // If it cannot be stored, the host says so to whoever reads it.
            drop(self.ask_host(HostRequest::StoreArtifact {
                session,
                id,
                mime_type: "application/json".into(),
                content,
            }));
        }
    }

    /// Sends text that is already within its budget, with the call's images.
    pub fn send_text(&self, text: String, is_error: bool) {
        self.reply(text, is_error, Vec::new());
    }

    fn reply(&self, text: String, is_error: bool, pending_artifacts: Vec<String>) {
        self.engine.reserve_refs();
        let (images, session) = (self.images.take(), Some(self.session.id.clone()));
        self.responder().reply(Reply { text, is_error, images, session, pending_artifacts });
    }

    /// Sends the page that a cursor names. A cursor can be read again.
    pub fn send_next_page(&self, cursor: &str) -> Result<()> {
        let cursors = self.session.slots.get::<Cursors>();
        let found = cursors.borrow().0.iter().find(|(id, ..)| id == cursor.trim()).cloned();
        let (_, artifact, rest) = found.ok_or_else(|| {
            Code::CursorExpired.error("The cursor is old, or from another session. Observe again without it.")
        })?;
        let draft = Draft { sections: rest.into_sections(), ..Draft::new(self, true, "observed") };
        self.send_page(draft, false, Some(artifact));
        Ok(())
    }

    /// Stores content in the host, and returns its description.
    pub async fn store_artifact(&self, mime_type: &str, content: frames::Content) -> Result<Value> {
        let (session, id) = (self.session.id.clone(), self.engine.browser.random_id(16));
        let content = self.without_secrets(content);
        self.ask_host(HostRequest::StoreArtifact { session, id, mime_type: mime_type.to_owned(), content })
            .await
    }
}
