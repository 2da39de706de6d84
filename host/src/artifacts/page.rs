//! An artifact as the reply of `browser_observe`, for the many clients that cannot read resources.

use std::fs::File;
use std::io::{Read, Seek, SeekFrom};

use base64::prelude::*;
use page::view::budget::{escaped_len, json_len};
use serde_json::{Value, json};
use wire::frames::{Image, Reply};
use wire::{Code, Result};

use super::{Stored, not_found};

/// Past these, one picture can make a client refuse the rest of the chat.
const MAX_INLINE_SIDE: usize = 2000;
const MAX_INLINE_BYTES: u64 = 700 << 10;
/// Text gets at least this much of a reply, or else the facts about it give way.
const LEAST_TEXT: usize = 256;

pub fn render(stored: &Stored, cursor: Option<&str>, inline: bool, max_chars: usize) -> Result<Reply> {
    let artifact = &stored.artifact;
    let mut envelope = json!({
        "ok": true, "status": "artifact", "sessionId": artifact.session_id, "result": artifact,
    });
    envelope["result"]["path"] = json!(stored.path.to_string_lossy());
    if cursor.is_some() || json_len(&envelope) + LEAST_TEXT > max_chars {
        envelope["result"] = json!({ "mimeType": artifact.mime_type, "size": artifact.size });
    }
    let mut images = Vec::new();
    if stored.is_text {
        add_text(&mut envelope, stored, cursor, max_chars)?;
    } else if inline {
        match picture(stored)? {
            Some(image) => images.push(image),
            None => {
                envelope["result"]["note"] =
                    "It cannot be shown inline. Read the resource or the file.".into()
            }
        }
    }
    Ok(Reply { text: envelope.to_string(), images, ..Reply::default() })
}

fn picture(stored: &Stored) -> Result<Option<Image>> {
    if stored.artifact.size > MAX_INLINE_BYTES {
        return Ok(None);
    }
    let bytes = stored.bytes()?;
    let fits = imagesize::blob_size(&bytes).is_ok_and(|size| size.width.max(size.height) <= MAX_INLINE_SIDE);
    Ok(fits.then(|| Image {
        mime_type: stored.artifact.mime_type.clone(),
        base64: BASE64_STANDARD.encode(bytes),
    }))
}

/// A cursor is a byte offset.
fn add_text(envelope: &mut Value, stored: &Stored, cursor: Option<&str>, max_chars: usize) -> Result<()> {
    let size = stored.artifact.size;
    let foreign =
        || Code::CursorExpired.error("That cursor is not from this artifact. Read it again without one.");
    let start = cursor.map_or(Some(0), |cursor| cursor.trim().parse().ok().filter(|start| *start <= size));
    let start = start.ok_or_else(foreign)?;

    let mut bytes = Vec::new();
    let mut file = File::open(&stored.path).map_err(|_| not_found())?;
    // No UTF-16 unit stands for more than three bytes.
    let read = file
        .seek(SeekFrom::Start(start))
        .and_then(|_| file.take(max_chars as u64 * 3).read_to_end(&mut bytes));
    read.map_err(|_| not_found())?;
    let text = bytes.utf8_chunks().next().map_or("", |chunk| chunk.valid());
    if text.is_empty() && start < size {
        return Err(foreign());
    }

    envelope["result"]["text"] = "".into();
    let markers = json_len(&json!({ "truncated": true, "cursor": size.to_string() }));
    let part = prefix_within(text, max_chars.saturating_sub(json_len(envelope) + markers));
    envelope["result"]["text"] = part.into();
    let end = start + part.len() as u64;
    if end < size {
        envelope["truncated"] = true.into();
        envelope["cursor"] = end.to_string().into();
    }
    Ok(())
}

/// The longest start of `text` that takes at most `room` units inside a JSON string.
fn prefix_within(text: &str, room: usize) -> &str {
    let mut used = 0;
    let end = text.find(|character: char| {
        used += escaped_len(character);
        used > room
    });
    end.and_then(|end| text.get(..end)).unwrap_or(text)
}
