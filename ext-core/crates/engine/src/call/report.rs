//! What a reply says of the page: what happened beside the steps, and then what changed.

use page::view::budget::Line;
use page::view::changes;
use serde::Serialize;
use tab::Tab;
use tab::read::announcing::{self, Lingering};
use tab::state::loading::Readiness;
use tab::state::model::{Depth, Model};
use wire::happenings::Happenings;
use wire::redact;
use wire::text::clip;
use wire::times::steps::CATCH_UP_MS;

use crate::call::exchange::Exchange;
use crate::call::{flow_names, secret_names};
use crate::session::saves;
use crate::state::session::Session;

#[derive(Debug, Default)]
pub struct Report {
    pub happenings: Happenings,
    pub dialog: Option<ShownDialog>,
    /// What the page is still doing.
    pub busy: Option<&'static str>,
    /// Set when it differs from what the last reply gave.
    pub url: Option<String>,
    /// Of a new document, when it is an error.
    pub http_status: Option<u64>,
    pub view: Option<Shown>,
    /// The last input caused a request that is no GET.
    pub ends_in_write: bool,
    pub ends_in_navigation: bool,
}

#[derive(Debug, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct ShownDialog {
    pub r#type: String,
    pub message: String,
    #[serde(skip_serializing_if = "String::is_empty")]
    default_prompt: String,
    next: &'static str,
}

#[derive(Debug)]
pub enum Shown {
    /// The outline of a document that no reply has shown.
    Page { title: String, lines: Vec<Line> },
    /// With no lines, nothing changed.
    Changes(Vec<Line>),
}

/// Each thing is reported once. It reads the model as the last operation left it.
pub fn report(exchange: &Exchange) -> Report {
    report_with(exchange, true)
}

/// For a reply that shows the page in a way of its own.
pub fn report_without_outline(exchange: &Exchange) -> Report {
    report_with(exchange, false)
}

/// What happened in a session, apart from what only its tabs' pages did.
pub fn happenings_of(exchange: &Exchange, session: &Session) -> Happenings {
    let (requests, failed_requests) =
        saves::take_requests(&exchange.engine, session, exchange.bound_tab().as_deref());
    Happenings { requests, failed_requests, ..session.notices.take() }
}

fn report_with(exchange: &Exchange, wants_outline: bool) -> Report {
    let mut report = Report { happenings: happenings_of(exchange, &exchange.session), ..Report::default() };
    let Some(tab) = exchange.bound_tab() else { return report };
    let Happenings { notices, page_errors, new_tabs, .. } = tab.notices.take();
    report.happenings.notices.extend(notices);
    report.happenings.new_tabs = new_tabs;
    if tab.is_gone() || tab.check_origin().is_err() {
        return report;
    }
    report.happenings.page_errors = page_errors;
    if let Some((at, commits)) = exchange.memory.borrow().last_input {
        let journal = tab.journal.borrow();
        report.ends_in_write = journal
            .requests
            .iter()
            .rev()
            .take_while(|it| it.began_at() >= at)
            .any(|it| it.redirects.first().unwrap_or(&it.last).method != "GET");
        report.ends_in_navigation = tab.commits() != commits;
    }
    report.happenings.notices.extend(tab.state.borrow_mut().loading.failure.take().map(|it| it.message));
    report.dialog = tab.dialog().map(|dialog| ShownDialog {
        r#type: dialog.kind,
        message: dialog.message,
        default_prompt: dialog.default_text,
        next: "handleDialog",
    });
    let marked_busy = tab.is_unfinished().then_some("still loading");
    report.busy = activity(&tab).or(marked_busy).filter(|_| report.dialog.is_none());

    report.happenings.notices.extend(secret_names::notices(exchange, &tab));
    let url = tab.url();
    report.happenings.notices.extend(flow_names::notice(exchange, &url));
    let is_current = tab.model().top.is_none_or(|top| tab.world(top).is_ok());
    if !is_current {
        report.happenings.notices.extend(announcing::take(&tab, Lingering::Waits));
        return report;
    }
    let mut model = tab.model_mut();
    let now = (model.top, url.clone());
    let (document_before, url_before) = model.reported.replace(now).unwrap_or_default();
    let is_new = document_before != model.top;
    report.url = (is_new || url_before != url).then(|| clip(&redact::url(&url), 300).into_owned());
    report.http_status = tab.state.borrow().loading.status.filter(|status| is_new && *status >= 400);
    let diff = model.page.take_diff();
    report.view = match model.page.tree().root().map(|root| (root.id, clip(&root.name, 120).into_owned())) {
        Some((root, title)) if is_new && wants_outline => {
            drop(model);
            let lines = exchange.outline(&tab, root);
            model = tab.model_mut();
            Some(Shown::Page { title, lines })
        }
        Some(_) if !is_new => {
            let Model { page, refs, is_fresh, .. } = &mut *model;
            let lines = changes(&diff, page.tree(), refs);
            // Only a look after the input can tell that nothing changed.
            (*is_fresh || !lines.is_empty()).then_some(Shown::Changes(lines))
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
    let lingering = match &report.view {
        Some(Shown::Changes(lines))
            if !diff.is_empty() && lines.iter().all(|it| it.text.starts_with('-')) =>
        {
            Lingering::IsRepeated
        }
        _ => Lingering::IsShown,
    };
    report.happenings.notices.extend(announcing::take(&tab, lingering));
    report
}

/// Brings the model up to date after a failure, if the page allows it, so that the report is true.
pub async fn catch_up(exchange: &Exchange) {
    if exchange.has_turn() && exchange.bound_tab().is_some_and(|tab| tab.obstruction().is_none()) {
        exchange.browser().within(CATCH_UP_MS, exchange.read_tab(Depth::Quick)).await;
    }
}

fn activity(tab: &Tab) -> Option<&'static str> {
    let is_navigating = tab.is_navigating();
    let loading = &mut tab.state.borrow_mut().loading;
    let is_busy = std::mem::take(&mut loading.is_busy);
    match loading.readiness {
        _ if is_navigating => Some("waiting for the next page"),
        Readiness::Committed if !loading.shows_error_page => Some("still loading"),
        _ => is_busy.then_some("still updating"),
    }
}
