//! What a reply says of the page: what happened beside the steps, and then what changed.

use std::cell::RefCell;

use page::NodeId;
use page::view::budget::Line;
use page::view::{changes, outline};
use serde_json::Value;
use wire::redact;
use wire::text::clip;

use super::announcements::Standing;
use super::tab::{Look, Model, Readiness};
use super::{Cx, Tab};

const MAX_OF_A_KIND: usize = 12;
const MAX_PAGE_ERRORS: usize = 3;
const CATCH_UP_MS: f64 = 1000.0;

#[derive(Debug, Default)]
pub struct Happenings {
    pub notices: Vec<String>,
    pub page_errors: Vec<String>,
    pub new_tabs: Vec<Value>,
    pub downloads: Vec<Value>,
    /// How the writes that the steps caused have ended.
    pub requests: Vec<String>,
    /// How many of them, from the first on.
    pub failed_requests: usize,
}

/// What waits for the next reply.
#[derive(Default)]
pub struct Notices(RefCell<Happenings>);

impl Notices {
    pub fn add(&self, text: String) {
        push(&mut self.0.borrow_mut().notices, text, MAX_OF_A_KIND);
    }

    pub fn add_page_error(&self, text: String) {
        push(&mut self.0.borrow_mut().page_errors, text, MAX_PAGE_ERRORS);
    }

    pub fn add_new_tab(&self, tab: Value) {
        push(&mut self.0.borrow_mut().new_tabs, tab, MAX_OF_A_KIND);
    }

    pub fn add_downloads(&self, downloads: Vec<Value>) {
        let untold = &mut self.0.borrow_mut().downloads;
        // Its end takes the place of its beginning.
        let is_same = |old: &Value, new: &Value| old["url"] == new["url"] && old["name"] == new["name"];
        for new in downloads {
            let begun = untold.iter().position(|old| old["state"] == "in_progress" && is_same(old, &new));
            begun.filter(|_| new["state"] != "in_progress").map(|position| untold.remove(position));
            untold.push(new);
        }
    }
}

/// The newest are kept.
fn push<T: PartialEq>(list: &mut Vec<T>, item: T, limit: usize) {
    if !list.contains(&item) {
        list.push(item);
        list.drain(..list.len().saturating_sub(limit));
    }
}

#[derive(Debug, Default)]
pub struct Report {
    pub happenings: Happenings,
    pub dialog: Option<Value>,
    /// What the page is still doing.
    pub busy: Option<&'static str>,
    /// Set when it differs from what the last reply gave.
    pub url: Option<String>,
    /// Of a new document, when it is an error.
    pub http_status: Option<u64>,
    pub view: Option<View>,
}

#[derive(Debug)]
pub enum View {
    /// The outline of a document that no reply has shown.
    Page { title: String, lines: Vec<Line> },
    /// With no lines, nothing changed.
    Changes(Vec<Line>),
}

impl Cx {
    /// Each thing is reported once. It reads the model as the last operation left it.
    pub fn report(&self) -> Report {
        self.report_with(true)
    }

    /// For a reply that shows the page in a way of its own.
    pub fn report_without_outline(&self) -> Report {
        self.report_with(false)
    }

    /// What happened in a session, apart from what only its tabs' pages did.
    pub fn happenings_of(&self, session: &super::Session) -> Happenings {
        let (requests, failed_requests) = self.engine.take_requests(session, self.bound_tab().as_deref());
        Happenings { requests, failed_requests, ..session.notices.0.take() }
    }

    fn report_with(&self, wants_outline: bool) -> Report {
        let mut report = Report { happenings: self.happenings_of(&self.session), ..Report::default() };
        let Some(tab) = self.bound_tab() else { return report };
        let Happenings { notices, page_errors, new_tabs, .. } = tab.notices.0.take();
        report.happenings.notices.extend(notices);
        report.happenings.new_tabs = new_tabs;
        if tab.is_gone() || tab.check_origin().is_err() {
            return report;
        }
        report.happenings.page_errors = page_errors;
        report.happenings.notices.extend(tab.state.borrow_mut().loading.failure.take().map(|it| it.message));
        report.dialog = tab.dialog().map(|dialog| dialog.to_json());
        let marked_busy = tab.is_unfinished().then_some("still loading");
        report.busy = tab.activity().or(marked_busy).filter(|_| report.dialog.is_none());

        let url = tab.url();
        let is_current = tab.model().top.is_none_or(|top| tab.world(top).is_ok());
        if !is_current {
            report.happenings.notices.extend(tab.take_announcements(Standing::Waits));
            return report;
        }
        let mut model = tab.model();
        let now = (model.top, url.clone());
        let (document_before, url_before) = model.reported.replace(now).unwrap_or_default();
        let is_new = document_before != model.top;
        report.url = (is_new || url_before != url).then(|| clip(&redact::url(&url), 300).into_owned());
        report.http_status = tab.state.borrow().loading.status.filter(|status| is_new && *status >= 400);
        let diff = model.page.take_diff();
        report.view = match model.page.tree().root().map(|root| (root.id, clip(&root.name, 120).into_owned()))
        {
            Some((root, title)) if is_new && wants_outline => {
                Some(View::Page { title, lines: model.outline(root) })
            }
            Some(_) if !is_new => {
                let Model { page, refs, is_fresh, .. } = &mut *model;
                let lines = changes(&diff, page.tree(), refs);
                // Only a look after the input can tell that nothing changed.
                (*is_fresh || !lines.is_empty()).then_some(View::Changes(lines))
            }
            _ => None,
        };
        if is_new && model.page.is_cut() {
            report
                .happenings
                .notices
                .push("The page is too large or too deep, and part of it is left out.".into());
        }
        drop(model);
        let standing = match &report.view {
            Some(View::Changes(lines))
                if !diff.is_empty() && lines.iter().all(|it| it.text.starts_with('-')) =>
            {
                Standing::IsRepeated
            }
            _ => Standing::IsShown,
        };
        report.happenings.notices.extend(tab.take_announcements(standing));
        report
    }

    /// Brings the model up to date after a failure, if the page allows it, so that the report is true.
    pub async fn catch_up(&self) {
        if self.has_turn() && self.bound_tab().is_some_and(|tab| tab.obstruction().is_none()) {
            self.engine.browser.within(CATCH_UP_MS, self.page(Look::Quick)).await;
        }
    }
}

impl Model {
    pub fn outline(&mut self, scope: NodeId) -> Vec<Line> {
        let Self { page, refs, .. } = self;
        let in_viewport = |id| page.in_viewport(id);
        page.tree()
            .get(scope)
            .map(|scope| outline(page.tree(), scope, &in_viewport, refs))
            .unwrap_or_default()
    }
}

impl Tab {
    fn activity(&self) -> Option<&'static str> {
        let is_navigating = self.is_navigating();
        let loading = &mut self.state.borrow_mut().loading;
        let is_busy = std::mem::take(&mut loading.is_busy);
        match loading.readiness {
            _ if is_navigating => Some("waiting for the next page"),
            Readiness::Committed if !loading.shows_error_page => Some("still loading"),
            _ => is_busy.then_some("still updating"),
        }
    }
}
