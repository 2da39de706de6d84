//! tabwright's own folder, and owner-only files.

use std::{
    fs::{self, DirBuilder, OpenOptions},
    io::{self, Write},
    path::{Path, PathBuf},
};

use anyhow::Context;

use crate::util::random_id;

/// It derives from the home folder or `TABWRIGHT_HOME` alone, because MCP clients strip variables such
/// as `XDG_RUNTIME_DIR` that the browser has.
#[derive(Debug, Clone)]
pub struct Home(PathBuf);

impl Home {
    pub fn locate() -> anyhow::Result<Self> {
        let folder = match std::env::var_os("TABWRIGHT_HOME").filter(|folder| !folder.is_empty()) {
            Some(folder) => folder.into(),
            None => user_home()?.join(".tabwright"),
        };
        Ok(Self(std::path::absolute(folder)?))
    }

    pub fn path(&self) -> &Path {
        &self.0
    }

    pub fn join(&self, name: &str) -> PathBuf {
        self.0.join(name)
    }

    /// The copy of this program that browsers start. It survives upgrades and package caches.
    pub fn installed_binary(&self) -> PathBuf {
        self.join("bin").join("tabwright").with_extension(std::env::consts::EXE_EXTENSION)
    }
}

pub fn user_home() -> anyhow::Result<PathBuf> {
    std::env::home_dir().context("There is no home folder. Set HOME or TABWRIGHT_HOME.")
}

pub fn create_private_dir(path: &Path) -> io::Result<()> {
    let mut builder = DirBuilder::new();
    #[cfg(unix)]
    std::os::unix::fs::DirBuilderExt::mode(&mut builder, 0o700);
    builder.recursive(true).create(path)
}

/// Opens a file for appending, and makes it and its folders if they are missing.
pub fn open_private(path: &Path) -> io::Result<fs::File> {
    path.parent().map_or(Ok(()), create_private_dir)?;
    let mut options = OpenOptions::new();
    #[cfg(unix)]
    std::os::unix::fs::OpenOptionsExt::mode(&mut options, 0o600);
    options.read(true).append(true).create(true).open(path)
}

pub fn write_atomically(path: &Path, bytes: &[u8]) -> io::Result<()> {
    replace(path, |draft| open_private(draft)?.write_all(bytes))
}

/// Readers see the old file or the new one, never a part.
pub fn replace(path: &Path, write: impl FnOnce(&Path) -> io::Result<()>) -> io::Result<()> {
    let draft = path.with_file_name(format!(".{}.tmp", random_id(8)));
    write(&draft).and_then(|()| fs::rename(&draft, path)).inspect_err(|_| {
        let _ = fs::remove_file(&draft);
    })
}

/// The entries of a folder that may not exist.
pub fn entries(folder: &Path) -> impl Iterator<Item = PathBuf> + use<> {
    fs::read_dir(folder).into_iter().flatten().flatten().map(|entry| entry.path())
}

/// Whether the file is missing, or was last written longer ago than `lifetime`.
pub fn is_stale(path: &Path, lifetime: std::time::Duration) -> bool {
    let modified = fs::metadata(path).and_then(|file| file.modified());
    modified.map_or(true, |time| time.elapsed().is_ok_and(|age| age > lifetime))
}
