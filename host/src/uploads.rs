//! Reads files for upload, so that the extension needs no access to file URLs.

use std::{
    fs::{self, File},
    io::{self, Read, Seek, SeekFrom},
    path::{Component, Path, PathBuf},
    time::UNIX_EPOCH,
};

use base64::prelude::*;
use ext_core::protocol::{Code, Result, frames::UploadPiece};

const MAX_FILE_BYTES: u64 = 100 << 20;
/// A multiple of three, so that the pieces' base64 can be joined.
const PIECE_BYTES: u64 = 3 << 19;

#[derive(Debug, Clone)]
pub struct FilePolicy {
    /// When empty, every folder is allowed.
    pub roots: Vec<PathBuf>,
}

impl FilePolicy {
    pub fn read(&self, path: &str, offset: u64) -> Result<UploadPiece> {
        let unreadable = |cause: io::Error| {
            Code::FileUnreadable
                .error(format!("Cannot read {path:?}: {cause}. Check the path and its permissions."))
        };
        let real = self.admit(Path::new(path))?.map_err(unreadable)?;
        // Before opening, which would block on a named pipe.
        let facts = fs::metadata(&real).map_err(unreadable)?;
        if !facts.is_file() {
            return Err(
                Code::FilePolicyBlocked.error(format!("{path:?} is not a regular file. Name a file."))
            );
        }
        let size = facts.len();
        if size > MAX_FILE_BYTES {
            let limit = MAX_FILE_BYTES >> 20;
            return Err(Code::LimitExceeded
                .error(format!("{path:?} is larger than {limit} MiB. Ask the person to upload it.")));
        }
        let bytes =
            read_range(&real, offset, size.saturating_sub(offset).min(PIECE_BYTES)).map_err(unreadable)?;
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

    /// The real path. Outside the roots, a missing file is refused like any other, which hides what exists.
    fn admit(&self, path: &Path) -> Result<io::Result<PathBuf>> {
        if !path.is_absolute() || path.components().any(|part| part == Component::ParentDir) {
            return Err(
                Code::FilePolicyBlocked.error(format!("{path:?} must be an absolute path without \"..\"."))
            );
        }
        let nearest_real = path.ancestors().find_map(|part| part.canonicalize().ok()).unwrap_or_default();
        let holds = |root: &PathBuf| root.canonicalize().is_ok_and(|root| nearest_real.starts_with(root));
        if !self.roots.is_empty() && !self.roots.iter().any(holds) {
            return Err(Code::FilePolicyBlocked.error(format!(
                "{path:?} is outside AGENT_BROWSER_ALLOWED_FILE_ROOTS {:?}. Upload a file from there.",
                self.roots
            )));
        }
        Ok(path.canonicalize())
    }
}

fn read_range(path: &Path, offset: u64, length: u64) -> io::Result<Vec<u8>> {
    let mut file = File::open(path)?;
    file.seek(SeekFrom::Start(offset))?;
    let mut bytes = vec![0; length as usize];
    file.read_exact(&mut bytes)?;
    Ok(bytes)
}
