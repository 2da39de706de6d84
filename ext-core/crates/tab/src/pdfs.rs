//! The PDFs of a tab. Chromium's viewer gives no text, so their bytes are kept as they arrive.
//! The viewer is another extension's frame, and throws the debugger off once as it starts.

use std::collections::VecDeque;
use std::rc::Rc;

use base64::prelude::*;
use chrome::cdp::network::{self, PausedRequest};
use wire::Content;

use crate::tab::Tab;

pub const MAX_PDF_BYTES: usize = 32 << 20;
const MAX_KEPT: usize = 8;
const VIEWER_START_MS: f64 = 15_000.0;

#[derive(Default)]
struct Pdfs {
    /// The newest first.
    kept: VecDeque<Kept>,
    opened_at: Option<f64>,
    is_viewer_due: bool,
}

struct Kept {
    /// A blob's address is the same in every frame.
    frame: Option<String>,
    url: String,
    base64: String,
}

#[derive(Clone)]
pub struct ShownPdf {
    pub frame: String,
    pub url: String,
    pub is_top: bool,
    pub document: Option<u32>,
}

/// Those that the policy allows.
pub fn shown(tab: &Tab) -> Vec<ShownPdf> {
    let frames = &tab.state.borrow().frames;
    // The viewer holds a frame of its own for the same PDF.
    let is_outer = |parent: &Option<String>| {
        let mut above = std::iter::successors(parent.as_ref().and_then(|id| frames.get(id)), |it| {
            frames.get(it.parent.as_ref()?)
        });
        !above.by_ref().take(4).any(|it| it.is_pdf || it.url.starts_with("chrome-extension:"))
    };
    let pdfs = frames.iter().filter(|(_, it)| it.is_pdf && is_outer(&it.parent) && tab.may_read(&it.url));
    pdfs.map(|(id, it)| ShownPdf {
        frame: id.clone(),
        url: it.url.split('#').next().unwrap_or_default().to_owned(),
        is_top: *id == frames.top,
        document: it.world.as_ref().map(|world| world.document),
    })
    .collect()
}

pub fn kept(tab: &Tab, pdf: &ShownPdf) -> Option<String> {
    let pdfs = tab.slots.get::<Pdfs>();
    let is_it = |it: &&Kept| it.url == pdf.url && it.frame.as_ref().is_none_or(|frame| *frame == pdf.frame);
    pdfs.borrow().kept.iter().find(is_it).map(|it| it.base64.clone())
}

pub fn keep_blob(tab: &Tab, url: String, base64: String) {
    if url.starts_with("blob:") {
        keep(tab, Kept { frame: None, url, base64 });
    }
}

fn keep(tab: &Tab, new: Kept) {
    let pdfs = tab.slots.get::<Pdfs>();
    let (kept, mut bytes) = (&mut pdfs.borrow_mut().kept, 0);
    kept.push_front(new);
    kept.truncate(MAX_KEPT);
    kept.retain(|it| {
        bytes += it.base64.len() / 4 * 3;
        bytes <= MAX_PDF_BYTES
    });
}

/// Takes a document's response, and calls `release` once that may go on.
pub(crate) fn keep_response(
    tab: &Rc<Tab>,
    session: Option<&str>,
    paused: &PausedRequest,
    release: impl FnOnce() + 'static,
) {
    let (frame, url) = (Some(paused.frame_id.clone()), paused.request.url.clone());
    tab.slots.get::<Pdfs>().borrow_mut().kept.retain(|it| it.frame != frame);
    let is_pdf = paused
        .response_header("content-type")
        .is_some_and(|it| it.to_lowercase().trim().starts_with("application/pdf"));
    let size = paused.response_header("content-length").and_then(|it| it.trim().parse().ok()).unwrap_or(0);
    if !is_pdf || size > MAX_PDF_BYTES || paused.response_status_code.is_none_or(|it| it >= 300 && it != 304)
    {
        return release();
    }
    let (own, body) = (tab.clone(), tab.command(session, network::paused_body(&paused.request_id)));
    tab.browser().spawn(async move {
        match body.await.map(Content::from) {
            Ok(Content::Base64(base64)) if !base64.is_empty() => keep(&own, Kept { frame, url, base64 }),
            Ok(Content::Text(text)) if !text.is_empty() => {
                keep(&own, Kept { frame, url, base64: BASE64_STANDARD.encode(text) })
            }
            _ => {}
        }
        release();
    });
}

pub(crate) fn note_opened(tab: &Tab) {
    let pdfs = tab.slots.get::<Pdfs>();
    let pdfs = &mut *pdfs.borrow_mut();
    (pdfs.opened_at, pdfs.is_viewer_due) = (Some(tab.browser().now()), true);
}

/// Says once that a PDF has come whose viewer has not been waited for.
pub fn take_viewer_due(tab: &Tab) -> bool {
    std::mem::take(&mut tab.slots.get::<Pdfs>().borrow_mut().is_viewer_due)
}

/// Whether a loss of the debugger is likely the viewer's doing.
pub fn is_viewer_starting(tab: &Tab) -> bool {
    tab.slots.get::<Pdfs>().borrow().opened_at.is_some_and(|at| tab.browser().now() - at < VIEWER_START_MS)
}
