//! Reads documents as Markdown. Their bytes come from anywhere, so a child process parses them, under caps.

mod docx;
mod parts;
mod pdf;
mod selection;
mod sheets;

use std::io::Read;
use std::process::Stdio;
use std::time::Duration;

use tokio::io::AsyncWriteExt;
use wire::files::{DocumentQuery, DocumentText, extension_of};
use wire::{Code, Result};

use self::parts::{Document, Fault};
use crate::relaunch;

const TIME_CAP: Duration = Duration::from_secs(40);
const MEMORY_CAP: u64 = 1 << 30;
const COMPOUND_FILE: &[u8] = b"\xD0\xCF\x11\xE0";

pub async fn read(bytes: Vec<u8>, query: &DocumentQuery) -> Result<DocumentText> {
    let running = async {
        let mut command = relaunch::detached(["read-document", &wire::text::json(query)])?;
        let mut child = command.stdin(Stdio::piped()).stdout(Stdio::piped()).kill_on_drop(true).spawn()?;
        if let Some(mut input) = child.stdin.take() {
            input.write_all(&bytes).await?;
        }
        child.wait_with_output().await
    };
    let name = &query.name;
    let late = |_| {
        Code::LimitExceeded
            .error(format!("{name:?} took over {} s to read. Ask for fewer pages.", TIME_CAP.as_secs()))
    };
    let output = tokio::time::timeout(TIME_CAP, running).await.map_err(late)?;
    output.ok().and_then(|it| serde_json::from_slice(&it.stdout).ok()).unwrap_or_else(|| {
        let message =
            format!("{name:?} is broken, or needs over {} MiB of memory to read.", MEMORY_CAP >> 20);
        Err(Code::FileUnreadable.error(message))
    })
}

/// The child: the document is on its input.
pub fn serve(query: &str) -> anyhow::Result<()> {
    #[cfg(unix)]
    for (resource, most) in {
        use rustix::process::Resource::{Core, Cpu, Data};
        [(Data, MEMORY_CAP), (Cpu, 2 * TIME_CAP.as_secs()), (Core, 0)]
    } {
        // A lower limit that is in force already will do.
        let _ = rustix::process::setrlimit(
            resource,
            rustix::process::Rlimit { current: Some(most), maximum: Some(most) },
        );
    }
    let (query, mut bytes): (DocumentQuery, _) = (serde_json::from_str(query)?, Vec::new());
    std::io::stdin().read_to_end(&mut bytes)?;
    let answer = match query.as_rows {
        true => rows(&bytes, &query.name),
        false => parse(&bytes, &query).and_then(|document| selection::answer(document, &query)),
    };
    Ok(serde_json::to_writer(std::io::stdout().lock(), &answer.map_err(|fault| fault.about(&query.name)))?)
}

fn decoded(bytes: &[u8]) -> String {
    let mut detector = chardetng::EncodingDetector::new(chardetng::Iso2022JpDetection::Deny);
    detector.feed(bytes, true);
    wire::text::with_line_feeds(&detector.guess(None, chardetng::Utf8Detection::Allow).decode(bytes).0)
}

/// CSV is one sheet without a title.
fn rows(bytes: &[u8], name: &str) -> std::result::Result<DocumentText, Fault> {
    let is_workbook = bytes.starts_with(b"PK\x03\x04") || bytes.starts_with(COMPOUND_FILE);
    let sheets = match is_workbook || ["xlsx", "xls", "ods"].contains(&extension_of(name).as_str()) {
        true => sheets::sheets(bytes)?,
        false => vec![(String::new(), sheets::separated(&decoded(bytes))?)],
    };
    Ok(DocumentText { text: wire::text::json(&sheets), ..DocumentText::default() })
}

/// By the content first, as servers misname files.
fn parse(bytes: &[u8], query: &DocumentQuery) -> std::result::Result<Document, Fault> {
    let holds = |within: usize, sign: &[u8]| bytes.windows(sign.len()).take(within).any(|it| it == sign);
    let in_utf16 = |name: &str| Vec::from_iter(name.encode_utf16().flat_map(u16::to_le_bytes));
    let extension = extension_of(&query.name);
    match bytes {
        [] => Err(Fault::Empty),
        _ if holds(if extension == "pdf" { 1024 } else { 1 }, b"%PDF-") => pdf::read(bytes, query),
        [b'P', b'K', 3, 4, ..] if holds(usize::MAX, b"word/document") => docx::read(bytes),
        [b'P', b'K', 3, 4, ..] => sheets::read_workbook(bytes),
        _ if bytes.starts_with(COMPOUND_FILE) && holds(usize::MAX, &in_utf16("EncryptedPackage")) => {
            Err(Fault::Locked)
        }
        _ if bytes.starts_with(COMPOUND_FILE) => sheets::read_workbook(bytes),
        _ => {
            let text = decoded(bytes);
            match extension.as_str() {
                "pdf" | "docx" | "xlsx" | "ods" => {
                    Err(Fault::Broken(format!("it begins {:?}", wire::text::clip(text.trim(), 60))))
                }
                _ if text.contains('\0') => Err(Fault::Unknown),
                "csv" | "tsv" => sheets::read_separated(&text),
                _ => Ok(Document::whole("text", text)),
            }
        }
    }
}
