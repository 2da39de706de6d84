//! PDFs in a tab, the session's downloads, a page's article, and a page as a PDF.

use std::rc::Rc;

use chrome::{cdp, probe};
use page::view::article;
use tab::Tab;
use tab::network::interception;
use tab::pdfs::{self, MAX_PDF_BYTES, ShownPdf};
use tab::state::model::Depth;
use wire::files::{DocumentQuery, DocumentSource, DocumentText, FileRequest};
use wire::text::quote;
use wire::{Code, NodeId, Result};

use crate::act::viewer;
use crate::call::gate::Call;
use crate::call::{attempt, files, host};
use crate::read::covers;
use crate::session::downloads;

pub const READING_MS: f64 = 55_000.0;
const DOWNLOADING_MS: f64 = 20_000.0;

pub async fn read_download(call: &Call, uri: &str, query: DocumentQuery) -> Result<DocumentText> {
    let find = async || {
        let is_it = |own: &Option<String>| own.as_deref() == Some(uri.trim());
        let found = downloads::of(&call.engine, &call.session)
            .await?
            .into_iter()
            .find(|it| is_it(&it.uri) || is_it(&it.path));
        found.ok_or_else(|| Code::ArtifactNotFound.error("This session has no such download. The mode downloads lists them, and artifact reads artifacts."))
    };
    attempt::until(call, Some(DOWNLOADING_MS), async || Ok((!find().await?.is_under_way()).then_some(())))
        .await?;
    let download = find().await?;
    let unfinished = || {
        Code::FileUnreadable.error(format!(
            "The download of {} is {}.",
            quote(&download.name, 80),
            download.state
        ))
    };
    let paths = [download.path.clone().ok_or_else(unfinished)?];
    let file = files::admit_files(call, &paths).await?.pop().ok_or_else(unfinished)?;
    let source = DocumentSource::File { path: file.path, granted: file.granted };
    host::files(call, FileRequest::Read { source, query: DocumentQuery { name: download.name, ..query } })
        .await
}

/// The call's tab, once the viewer of a PDF that is opening there has started.
pub async fn page(call: &Call) -> Result<Rc<Tab>> {
    let tab = call.page(Depth::Quick).await?;
    viewer::await_start(&tab).await?;
    Ok(tab)
}

/// Those of the tab, or of one element.
pub fn pdfs_in(tab: &Tab, scope: Option<NodeId>) -> Vec<ShownPdf> {
    let is_inside = |pdf: &ShownPdf, scope| {
        let owners = pdf.document.map(|it| tab.model().owners(it)).unwrap_or_default();
        pdf.is_top || owners.into_iter().any(|owner| tab.lineage(owner).contains(&scope))
    };
    pdfs::shown(tab).into_iter().filter(|pdf| scope.is_none_or(|scope| is_inside(pdf, scope))).collect()
}

pub async fn read_pdf(call: &Call, tab: &Tab, pdf: &ShownPdf, query: DocumentQuery) -> Result<DocumentText> {
    let source = DocumentSource::Base64(bytes_of(call, tab, pdf).await?);
    let name = pdf.url.split('?').next().and_then(|it| it.rsplit('/').next()).unwrap_or_default();
    let name = format!("{:.80}.pdf", name.trim_end_matches(".pdf"));
    host::files(call, FileRequest::Read { source, query: DocumentQuery { name, ..query } }).await
}

/// In base64.
async fn bytes_of(call: &Call, tab: &Tab, pdf: &ShownPdf) -> Result<String> {
    if let Some(kept) = call.engine.tabs_of(&call.session).iter().find_map(|it| pdfs::kept(it, pdf)) {
        return Ok(kept);
    }
    let history = tab.command(None, cdp::page::history()).await?;
    let entry = usize::try_from(history.current_index).ok().and_then(|at| history.entries.get(at));
    // Its address may give another PDF than the form did.
    let is_of_form = pdf.is_top && entry.is_some_and(|it| it.transition_type == "form_submit");
    let fetched = match pdf.document.filter(|_| !is_of_form) {
        Some(document) => tab.probe(probe::fetch_own_pdf(document)).await?,
        None => None,
    };
    fetched.ok_or_else(|| {
        Code::FileUnreadable.error(format!(
            "This PDF came before tabwright was in its tab, or has over {} MiB, and cannot be fetched again. \
             Download it, or take a screenshot.",
            MAX_PDF_BYTES >> 20
        ))
    })
}

/// In base64: the PDF that the tab shows, or else its page as it would be printed.
pub async fn as_pdf(call: &Call) -> Result<String> {
    let tab = call.page(Depth::Quick).await?;
    if let Some(pdf) = pdfs::shown(&tab).iter().find(|it| it.is_top) {
        return bytes_of(call, &tab, pdf).await;
    }
    interception::check_frames(&tab)?;
    if covers::needs_covers(&tab) {
        let message = "The page shows a secret, or a site that is not allowed, which a PDF cannot cover. Save a picture.";
        return Err(Code::PermissionDenied.error(message));
    }
    let printed = tab.send(None, cdp::page::print()).await?;
    tab.check_origin().and(interception::check_frames(&tab)).map(|()| printed)
}

/// `None` if the page has none.
pub async fn main_text(tab: &Tab) -> Result<Option<String>> {
    let document = tab.top_document()?;
    let texts = tab.peek(probe::main_texts(document)).await?;
    let texts = Vec::from_iter(texts.into_iter().map(|local| NodeId { document, local }));
    Ok(Some(tab.read(|tree| article(tree, &texts))).filter(|text| !texts.is_empty() && !text.is_empty()))
}
