//! The heavy half of diagnostics: traces and source maps. Nothing here uses the network.

mod insights;
mod page;
mod recording;
mod source_map;
mod timeline;
mod trace_file;

use base64::prelude::*;
use policy::secrets::Secrets;
use serde_json::Value;
use wire::diagnostics::Analysis;
use wire::{Content, Result};

use self::recording::Recording;
use self::source_map::broken;
use crate::artifacts::Artifacts;

/// It can take seconds, and blocks.
pub fn analyse(artifacts: &Artifacts, analysis: Analysis) -> Result<Value> {
    match analysis {
        Analysis::AppendTrace { session, id, piece } => {
            Recording { artifacts, session, id }.append(&bytes(piece)?).map(|()| Value::Null)
        }
        Analysis::StoreTrace { session, id, tab, secrets } => Recording { artifacts, session, id }
            .store(&tab, &Secrets::new(secrets.iter().map(String::as_str))),
        Analysis::ReadTrace { session, uri, url } => {
            recording::read(artifacts, &session, &uri, url.as_deref())
        }
        Analysis::MapPositions { map, positions } => source_map::look_up(&bytes(map)?, &positions),
    }
}

fn bytes(content: Content) -> Result<Vec<u8>> {
    match content {
        Content::Text(text) => Ok(text.into_bytes()),
        Content::Base64(text) => BASE64_STANDARD.decode(text).map_err(broken),
    }
}
