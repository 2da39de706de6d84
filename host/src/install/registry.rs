//! The default values of keys in the user's part of the Windows registry. Other systems have none.

pub use platform::{get, remove, set};

#[cfg(windows)]
mod platform {
    use std::{
        io,
        path::{Path, PathBuf},
    };

    use windows_registry::CURRENT_USER;

    pub fn get(key: &str) -> Option<PathBuf> {
        Some(CURRENT_USER.open(key).ok()?.get_string("").ok()?.into())
    }

    pub fn set(key: &str, manifest: &Path) -> io::Result<()> {
        let created = CURRENT_USER.create(key).map_err(io::Error::other)?;
        created.set_string("", manifest.to_string_lossy()).map_err(io::Error::other)
    }

    pub fn remove(key: &str) -> io::Result<()> {
        CURRENT_USER.remove_tree(key).map_err(io::Error::other)
    }
}

#[cfg(not(windows))]
mod platform {
    use std::{
        io,
        path::{Path, PathBuf},
    };

    pub fn get(_: &str) -> Option<PathBuf> {
        None
    }

    pub fn set(_: &str, _: &Path) -> io::Result<()> {
        Err(io::ErrorKind::Unsupported.into())
    }

    pub fn remove(_: &str) -> io::Result<()> {
        Err(io::ErrorKind::Unsupported.into())
    }
}
