//! tabwright's own folder, and owner-only files.

use std::{
    fs::{self, DirBuilder, OpenOptions},
    io::{self, Write},
    path::{Path, PathBuf},
};

use anyhow::Context;

use crate::util::random_id;

pub const FOLDER_NAME: &str = ".tabwright";

/// It derives from the home folder or `TABWRIGHT_HOME` alone, because MCP clients strip variables such
/// as `XDG_RUNTIME_DIR` that the browser has.
#[derive(Debug, Clone)]
pub struct Home(PathBuf);

impl Home {
    pub fn locate() -> anyhow::Result<Self> {
        if let Some(folder) = std::env::var_os("TABWRIGHT_HOME").filter(|folder| !folder.is_empty()) {
            return Ok(Self::at(std::path::absolute(folder)?));
        }
        let usual = user_home().and_then(|home| Ok(std::path::absolute(home.join(FOLDER_NAME))?));
        let is_usual = |own: &Self| {
            usual.as_ref().is_ok_and(|it| fs::canonicalize(it).ok() == fs::canonicalize(&own.0).ok())
        };
        Self::of_this_program().filter(|own| !is_usual(own)).map_or_else(|| usual.map(Self::at), Ok)
    }

    pub fn at(folder: PathBuf) -> Self {
        Self(folder)
    }

    /// The installed copy knows its folder, though no browser or client passes `TABWRIGHT_HOME` to it.
    fn of_this_program() -> Option<Self> {
        let program = std::env::current_exe().ok()?;
        let home = Self::at(program.parent()?.parent()?.into());
        (home.installed_binary() == program && home.ledger().is_file()).then_some(home)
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

    pub fn extension(&self) -> PathBuf {
        self.join("extension")
    }

    pub fn ledger(&self) -> PathBuf {
        self.join("tabwright-install.json")
    }

    pub fn token(&self) -> PathBuf {
        self.join("token")
    }
}

pub fn user_home() -> anyhow::Result<PathBuf> {
    std::env::home_dir().context("There is no home folder. Set HOME or TABWRIGHT_HOME.")
}

/// No shell expands `~` in an MCP client's configuration, or after `--config=`.
pub fn parse_path(path: &str) -> anyhow::Result<PathBuf> {
    match Path::new(path).strip_prefix("~") {
        Ok(below) => Ok(user_home()?.join(below)),
        Err(_) => Ok(std::path::absolute(path)?),
    }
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
