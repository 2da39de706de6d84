//! Results too large for a reply. They live on disk, so that a later process of the same session can
//! read them and no process holds them in memory.

pub mod page;

use std::path::{Path, PathBuf};
use std::time::{Duration, SystemTime};
use std::{fs, io};

use base64::prelude::*;
use serde::{Deserialize, Serialize};
use sha2::{Digest, Sha256};
use wire::frames::artifact_uri;
use wire::{Code, Content, Error, Result};

use crate::{home, util};

const LIFETIME: Duration = Duration::from_secs(30 * 60);
const MAX_TOTAL_BYTES: u64 = 50 << 20;
/// Each store looks at every artifact, so their number is capped too.
const MAX_COUNT: usize = 500;
const RECORD_EXTENSION: &str = "meta";

#[derive(Debug, Clone)]
pub struct Artifacts(PathBuf);

#[derive(Debug, Clone, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Artifact {
    pub artifact_id: String,
    pub session_id: String,
    pub uri: String,
    pub mime_type: String,
    pub size: u64,
    pub sha256: String,
    pub created_at: String,
    pub expires_at: String,
}

/// What is stored beside an artifact's bytes.
#[derive(Serialize, Deserialize)]
struct Record {
    version: u32,
    is_text: bool,
    artifact: Artifact,
}

pub struct Stored {
    pub artifact: Artifact,
    pub is_text: bool,
    pub path: PathBuf,
}

/// The session and the id.
pub fn parse_uri(uri: &str) -> Result<(&str, &str)> {
    let parts =
        uri.trim().strip_prefix("browser://sessions/").and_then(|rest| rest.rsplit_once("/artifacts/"));
    parts.ok_or_else(|| {
        Code::InvalidRequest
            .error("Give uri as a reply named it: browser://sessions/<session>/artifacts/<id>.")
    })
}

pub fn not_found() -> Error {
    Code::ArtifactNotFound.error(
        "This session has no such artifact. Artifacts last 30 minutes and end with their session. Pass \
         the sessionId in which it was made, or repeat the call that made it.",
    )
}

impl Artifacts {
    pub fn folder(&self) -> &Path {
        &self.0
    }

    /// The folder may be one that the person chose, so only a folder of our own inside it is swept.
    pub fn within(folder: &Path) -> Self {
        Self(folder.join("artifacts"))
    }

    pub fn store(&self, session: &str, id: &str, mime_type: &str, content: Content) -> Result<Stored> {
        let is_text = matches!(content, Content::Text(_));
        let bytes = match content {
            Content::Text(text) => text.into_bytes(),
            Content::Base64(text) => BASE64_STANDARD.decode(text).map_err(|cause| self.failed(cause))?,
        };
        let content = (bytes.len() as u64, hex::encode(Sha256::digest(&bytes)), is_text);
        self.keep(session, id, mime_type, content, |path| home::write_atomically(path, &bytes))
    }

    /// Where text that comes in pieces is put together. It is swept and erased as artifacts are.
    pub fn draft(&self, session: &str, id: &str, stage: &str) -> PathBuf {
        self.record_path(session, id).with_extension(stage)
    }

    /// Takes over a draft, without reading it into memory.
    pub fn store_file(&self, session: &str, id: &str, mime_type: &str, draft: &Path) -> Result<Stored> {
        let mut hasher = Sha256::new();
        let size = fs::File::open(draft).and_then(|mut file| io::copy(&mut file, &mut hasher));
        let is_text = mime_type == "application/json" || mime_type.starts_with("text/");
        let content = (size.map_err(|cause| self.failed(cause))?, hex::encode(hasher.finalize()), is_text);
        self.keep(session, id, mime_type, content, |path| fs::rename(draft, path))
    }

    fn keep(
        &self,
        session: &str,
        id: &str,
        mime_type: &str,
        (size, sha256, is_text): (u64, String, bool),
        write_content: impl FnOnce(&Path) -> io::Result<()>,
    ) -> Result<Stored> {
        if size > MAX_TOTAL_BYTES {
            return Err(Code::LimitExceeded
                .error(format!("An artifact holds at most {} MiB. Ask for less.", MAX_TOTAL_BYTES >> 20)));
        }
        self.make_room(size);
        let now = SystemTime::now();
        let artifact = Artifact {
            artifact_id: id.into(),
            session_id: session.into(),
            uri: artifact_uri(session, id),
            mime_type: mime_type.into(),
            size,
            sha256,
            created_at: util::timestamp(now),
            expires_at: util::timestamp(now + LIFETIME),
        };
        let (record, path) = (Record { version: 1, is_text, artifact }, self.record_path(session, id));
        let write = || {
            write_content(&content_path(&path, &record))?;
            home::write_atomically(&path, &serde_json::to_vec(&record)?)
        };
        write().map_err(|cause: io::Error| self.failed(cause))?;
        Ok(Stored::new(&path, record))
    }

    pub fn find(&self, session: &str, id: &str) -> Result<Stored> {
        load(&self.record_path(session, id)).ok_or_else(not_found)
    }

    pub fn list(&self, session: &str) -> impl Iterator<Item = Stored> + use<> {
        self.files_of(session).filter(|path| is_record(path)).filter_map(|path| load(&path))
    }

    pub fn erase(&self, session: &str) {
        self.files_of(session).for_each(|path| drop(fs::remove_file(path)));
    }

    /// Both parts are hashed, so no name can leave the folder.
    fn record_path(&self, session: &str, id: &str) -> PathBuf {
        self.0.join(format!("{}-{}.{RECORD_EXTENSION}", util::hashed_name(session), util::hashed_name(id)))
    }

    fn files_of(&self, session: &str) -> impl Iterator<Item = PathBuf> + use<> {
        let prefix = util::hashed_name(session);
        self.files().filter(move |path| name_of(path).starts_with(&prefix))
    }

    fn files(&self) -> impl Iterator<Item = PathBuf> + use<> {
        home::entries(&self.0).filter(|path| {
            name_of(path)
                .split_once('-')
                .is_some_and(|(session, id)| [session, id].into_iter().all(util::is_hashed_name))
        })
    }

    /// Removes what has expired, and the oldest of the rest until `incoming` more bytes fit.
    fn make_room(&self, incoming: u64) {
        let mut contents = Vec::new();
        for path in self.files() {
            let Ok(facts) = fs::metadata(&path) else { continue };
            let Ok(written) = facts.modified() else { continue };
            if written.elapsed().is_ok_and(|age| age > LIFETIME) {
                let _ = fs::remove_file(&path);
            } else if !is_record(&path) && !is_draft(&path) {
                contents.push((written, facts.len(), path));
            }
        }
        contents.sort();
        let mut total = incoming;
        for (newer, (_, size, path)) in contents.into_iter().rev().enumerate() {
            total += size;
            if total > MAX_TOTAL_BYTES || newer + 1 >= MAX_COUNT {
                let _ = fs::remove_file(path.with_extension(RECORD_EXTENSION));
                let _ = fs::remove_file(path);
            }
        }
    }

    pub fn failed(&self, cause: impl std::fmt::Display) -> Error {
        Code::ArtifactStoreFailed.error(format!(
            "An artifact could not be stored in {}: {cause}. Free some space there, or set \
             AGENT_BROWSER_ARTIFACT_DIR.",
            self.0.display()
        ))
    }
}

impl Stored {
    fn new(record_path: &Path, record: Record) -> Self {
        Self { path: content_path(record_path, &record), is_text: record.is_text, artifact: record.artifact }
    }

    pub fn bytes(&self) -> Result<Vec<u8>> {
        fs::read(&self.path).map_err(|_| not_found())
    }
}

fn load(path: &Path) -> Option<Stored> {
    let record: Record = serde_json::from_slice(&fs::read(path).ok()?).ok()?;
    (record.version == 1 && !home::is_stale(path, LIFETIME)).then(|| Stored::new(path, record))
}

/// Viewers go by the extension.
fn content_path(record_path: &Path, record: &Record) -> PathBuf {
    record_path.with_extension(match record.artifact.mime_type.as_str() {
        "image/png" => "png",
        "image/jpeg" => "jpg",
        "image/webp" => "webp",
        "application/json" => "json",
        "application/gzip" => "gz",
        "text/csv" => "csv",
        _ if record.is_text => "txt",
        _ => "bin",
    })
}

fn is_record(path: &Path) -> bool {
    path.extension().is_some_and(|extension| extension == RECORD_EXTENSION)
}

fn is_draft(path: &Path) -> bool {
    path.extension().is_some_and(|extension| extension == "raw" || extension == "part")
}

fn name_of(path: &Path) -> &str {
    path.file_stem().and_then(|name| name.to_str()).unwrap_or_default()
}
