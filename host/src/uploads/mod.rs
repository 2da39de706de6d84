//! Reads files for upload, so that the extension needs no access to file URLs.

mod folders;

use std::fs::{self, File};
use std::io::{self, Read, Seek, SeekFrom};
use std::path::{Component, Path, PathBuf};
use std::time::UNIX_EPOCH;

use base64::prelude::*;
use wire::frames::{JudgedFile, Standing, UploadPiece};
use wire::{Code, Result};

use crate::home::{self, Home};

pub use self::folders::Folders;

const MAX_FILE_BYTES: u64 = 100 << 20;
/// A multiple of three, so that the pieces' base64 can be joined.
const PIECE_BYTES: u64 = 3 << 19;

#[derive(Debug, Clone)]
pub struct FilePolicy {
    /// When empty, the client's roots count, or else the working folder.
    pub roots: Vec<PathBuf>,
    pub home: Home,
}

impl FilePolicy {
    /// `of_client` is `None` for a client that names no roots.
    pub async fn folders(&self, of_client: impl Future<Output = Option<Vec<PathBuf>>>) -> Folders {
        if !self.roots.is_empty() {
            return Folders::named(&self.roots);
        }
        let roots = of_client.await.unwrap_or_else(|| Vec::from_iter(std::env::current_dir()));
        Folders::working(&roots, home::user_home().ok().as_deref(), self.home.path())
    }
}

impl Folders {
    /// A missing file is judged like any other, which hides what exists.
    pub fn judge(&self, path: &str) -> Result<JudgedFile> {
        let given = Path::new(path);
        let refuse = |problem| Err(Code::FilePolicyBlocked.error(format!("{path:?} {problem}.")));
        if !given.is_absolute() || given.components().any(|part| part == Component::ParentDir) {
            return refuse("must be an absolute path without \"..\"");
        }
        if self.is_on_unknown_share(given) {
            return refuse("is on another computer, which needs AGENT_BROWSER_ALLOWED_FILE_ROOTS");
        }
        let resolve = |part: &Path| {
            let (mut real, missing) = (part.canonicalize().ok()?, given.strip_prefix(part).ok()?);
            real.extend(missing);
            Some(real)
        };
        let real = given.ancestors().find_map(resolve).unwrap_or_else(|| given.into());
        let Some(real_path) = real.to_str().map(String::from) else {
            return refuse("leads to a name that is not UTF-8");
        };
        let folders = self.roots().iter().map(|root| root.to_string_lossy().into_owned()).collect();
        Ok(JudgedFile { standing: self.standing_of(&real), real_path, folders })
    }

    /// `granted` is the real path of a file that the person allowed, or that the session downloaded.
    pub fn admit(&self, path: &str, granted: Option<&str>) -> Result<(PathBuf, fs::Metadata)> {
        let unreadable = |cause| unreadable(path, &cause);
        let file = self.judge(path)?;
        if file.standing != Standing::Allowed && granted != Some(&file.real_path) {
            return Err(file.refusal(path));
        }
        let real = PathBuf::from(file.real_path);
        // Before opening, which would block on a named pipe.
        let facts = fs::metadata(&real).map_err(unreadable)?;
        if !facts.is_file() {
            return Err(
                Code::FilePolicyBlocked.error(format!("{path:?} is not a regular file. Name a file."))
            );
        }
        if facts.len() > MAX_FILE_BYTES {
            let limit = MAX_FILE_BYTES >> 20;
            return Err(Code::LimitExceeded
                .error(format!("{path:?} is larger than {limit} MiB. Leave it to the person.")));
        }
        Ok((real, facts))
    }

    pub fn read(&self, path: &str, offset: u64, granted: Option<&str>) -> Result<UploadPiece> {
        let (real, facts) = self.admit(path, granted)?;
        let size = facts.len();
        let bytes = read_range(&real, offset, size.saturating_sub(offset).min(PIECE_BYTES))
            .map_err(|cause| unreadable(path, &cause))?;
        let end = offset.saturating_add(PIECE_BYTES);
        let modified = facts.modified().ok().and_then(|time| time.duration_since(UNIX_EPOCH).ok());
        Ok(UploadPiece {
            name: Path::new(path).file_name().unwrap_or_default().to_string_lossy().into_owned(),
            mime_type: mime_guess::from_path(path).first_raw().unwrap_or_default().to_owned(),
            size,
            modified_ms: modified.unwrap_or_default().as_millis() as f64,
            base64: BASE64_STANDARD.encode(bytes),
            next_offset: (end < size).then_some(end),
        })
    }
}

pub fn unreadable(path: &str, cause: &io::Error) -> wire::Error {
    Code::FileUnreadable.error(format!("Cannot read {path:?}: {cause}. Check the path and its permissions."))
}

fn read_range(path: &Path, offset: u64, length: u64) -> io::Result<Vec<u8>> {
    let mut file = File::open(path)?;
    file.seek(SeekFrom::Start(offset))?;
    let mut bytes = vec![0; length as usize];
    file.read_exact(&mut bytes)?;
    Ok(bytes)
}
