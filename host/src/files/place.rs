//! Where a file may be saved, and writing it there whole or not at all.

use std::fs::{self, File};
use std::io;
use std::path::{Component, Path, PathBuf};

use wire::files::{Existing, FileName, SAVED_KINDS, Saved, extension_of};
use wire::frames::Standing;
use wire::{Code, Error, Result};

use crate::uploads::Folders;

pub struct Place {
    pub path: PathBuf,
    pub existing: Existing,
}

impl Place {
    pub fn of(folders: &Folders, FileName { path: given, existing }: &FileName) -> Result<Self> {
        let refuse = |problem: &str| {
            Code::FilePolicyBlocked.error(format!("{given:?} {problem}. Nothing was written."))
        };
        let roots = folders.roots();
        let outside = || {
            refuse(&format!(
                "is outside the folders {roots:?}. AGENT_BROWSER_ALLOWED_FILE_ROOTS names others"
            ))
        };
        let whole = roots.first().ok_or_else(outside)?.join(given.trim());
        if given.trim().starts_with('~') || folders.is_on_unknown_share(&whole) {
            return Err(outside());
        }
        // A folder itself may lie behind a link, as /tmp does on macOS.
        let inside = |top: &Path| {
            Some((top.canonicalize().ok().filter(|it| roots.contains(it))?, whole.strip_prefix(top).ok()?))
        };
        let (mut path, rest) = whole.ancestors().skip(1).filter_map(inside).last().ok_or_else(outside)?;
        for part in rest.components() {
            let Component::Normal(name) = part else { return Err(refuse("must not have \"..\" in it")) };
            path.push(name);
            if name.as_encoded_bytes().starts_with(b".") || folders.standing_of(&path) != Standing::Allowed {
                return Err(refuse("is hidden, or in a hidden folder"));
            }
            if path.is_symlink() {
                return Err(refuse("leads through a link"));
            }
            if name.to_string_lossy().contains(|it: char| it.is_control() || (cfg!(windows) && it == ':')) {
                return Err(refuse("has a character that no file name should have"));
            }
        }
        if !SAVED_KINDS.contains(&extension_of(given).as_str()) {
            return Err(refuse(&format!("must end in one of .{}", SAVED_KINDS.join(" ."))));
        }
        match (path.symlink_metadata(), existing) {
            (Ok(facts), _) if !facts.is_file() => Err(refuse("is not a regular file")),
            (Ok(_), Existing::Keep) => {
                Err(refuse("exists. Choose another name or, to replace it, pass overwrite (>| in the shell)"))
            }
            _ => Ok(Self { path, existing: *existing }),
        }
    }

    /// The file takes its name only once it is whole. So no other name of the old one sees a change.
    pub fn write(&self, content: impl FnOnce(&mut File) -> io::Result<()>) -> Result<Saved> {
        let write = || {
            let folder = self.path.parent().ok_or(io::ErrorKind::InvalidInput)?;
            fs::create_dir_all(folder)?;
            let mut draft = tempfile::NamedTempFile::new_in(folder)?;
            if let Ok(facts) = self.path.metadata() {
                draft.as_file().set_permissions(facts.permissions())?;
                if self.existing == Existing::Extend {
                    io::copy(&mut File::open(&self.path)?, &mut draft)?;
                }
            }
            content(draft.as_file_mut())?;
            match self.existing {
                Existing::Keep => draft.persist_noclobber(&self.path)?,
                _ => draft.persist(&self.path)?,
            };
            Ok(Saved { path: self.path.to_string_lossy().into_owned(), artifact: None })
        };
        write().map_err(|cause: io::Error| self.failed(cause))
    }

    pub fn failed(&self, cause: impl std::fmt::Display) -> Error {
        Code::ArtifactStoreFailed.error(format!("{} could not be written: {cause}.", self.path.display()))
    }
}
