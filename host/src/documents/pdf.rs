//! PDF.

use pdf_inspector::{PdfError, classify_pdf_mem, extract_pages_markdown_mem, extractor};
use wire::files::DocumentQuery;

use super::parts::{Document, Fault, Part};
use super::selection;

pub fn read(bytes: &[u8], query: &DocumentQuery) -> Result<Document, Fault> {
    let fault =
        |error| if matches!(error, PdfError::Encrypted) { Fault::Locked } else { Fault::broken(error) };
    let count = classify_pdf_mem(bytes).map_err(fault)?.page_count as usize;
    if count == 0 {
        return Err(Fault::broken("it has no page"));
    }
    let wanted = Vec::from_iter(selection::pages(query, count, "page")?.into_iter().map(|it| it as u32 - 1));
    let pages = extract_pages_markdown_mem(bytes, Some(&wanted)).map_err(fault)?.pages;
    // The library gives nothing for a page with a large picture, such as a letterhead, or with little text.
    let is_withheld = |page: &&pdf_inspector::PageMarkdown| {
        page.markdown.trim().is_empty() && page.ocr_reason.as_deref().is_none_or(|it| !it.contains("garbled"))
    };
    let withheld =
        pages.iter().filter(is_withheld).map(|it| it.page + 1).collect::<std::collections::HashSet<_>>();
    let items = match withheld.is_empty() {
        true => Vec::new(),
        false => extractor::extract_text_with_positions_mem_pages(bytes, Some(&withheld)).map_err(fault)?,
    };
    let part = |page: pdf_inspector::PageMarkdown| {
        let own = || {
            items
                .iter()
                .filter(|it| it.page == page.page + 1 && !it.text.starts_with("[Image"))
                .cloned()
                .collect()
        };
        let text = match withheld.contains(&(page.page + 1)) {
            true => pdf_inspector::to_markdown_from_items(own(), pdf_inspector::MarkdownOptions::default()),
            false => page.markdown,
        };
        Part {
            number: page.page as usize + 1,
            title: String::new(),
            text: Some(text).filter(|it| !it.trim().is_empty()),
        }
    };
    Ok(Document { kind: "PDF", noun: "page", count, parts: pages.into_iter().map(part).collect() })
}
