//! Serves the core's requests about files.

mod formats;
mod place;
mod rows;

use std::io::Write;

use base64::prelude::*;
use serde_json::{Value, json};
use wire::files::{DocumentSource, FileRequest, Saved};
use wire::{Code, Content, Result};

use self::place::Place;
use self::rows::Spool;
use crate::artifacts::Artifacts;
use crate::documents;
use crate::uploads::{self, Folders};

pub async fn serve(
    request: FileRequest,
    folders: impl Future<Output = Folders>,
    artifacts: Artifacts,
) -> Result<Value> {
    match request {
        FileRequest::Check(file) => Place::of(&folders.await, &file).map(|_| Value::Null),
        FileRequest::Save { file, content } => {
            let (place, bytes) = (Place::of(&folders.await, &file)?, bytes_of(content)?);
            Ok(json!(place.write(|file| file.write_all(&bytes))?))
        }
        FileRequest::KeepRows { session, id, from, rows } => Spool::of(&artifacts, &session, &id)
            .add(from, &rows)
            .map(|()| Value::Null)
            .map_err(|it| artifacts.failed(it)),
        FileRequest::WriteRows { session, id, rows, columns, file } => {
            let place = match file {
                Some(file) => Some(Place::of(&folders.await, &file)?),
                None => None,
            };
            let writing = move || -> Result<Saved> {
                let spool = Spool::of(&artifacts, &session, &id);
                match place {
                    Some(place) => spool.write_file(rows.0..rows.1, &columns, &place),
                    None => spool.write_artifact(rows.0..rows.1, &columns),
                }
            };
            let written = tokio::task::spawn_blocking(writing).await;
            Ok(json!(
                written.map_err(|_| Code::ArtifactStoreFailed.error("The rows could not be written."))??
            ))
        }
        FileRequest::Read { source, query } => {
            let bytes = match source {
                DocumentSource::Base64(text) => bytes_of(Content::Base64(text))?,
                DocumentSource::File { path, granted } => {
                    let (real, _) = folders.await.admit(&path, granted.as_deref())?;
                    std::fs::read(real).map_err(|cause| uploads::unreadable(&path, &cause))?
                }
            };
            Ok(json!(documents::read(bytes, &query).await?))
        }
    }
}

fn bytes_of(content: Content) -> Result<Vec<u8>> {
    match content {
        Content::Text(text) => Ok(text.into_bytes()),
        Content::Base64(text) => {
            BASE64_STANDARD.decode(text).map_err(|_| Code::FileUnreadable.error("The content is damaged."))
        }
    }
}
