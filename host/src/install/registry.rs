//! The Windows registry: the default values of the user's keys, and policies. Other systems have none.

pub use platform::{get, policies, remove, set};

#[cfg(windows)]
mod platform {
    use std::{
        io,
        path::{Path, PathBuf},
    };

    use serde_json::{Map, Value};
    use windows_registry::{CURRENT_USER, Key, LOCAL_MACHINE};

    /// The machine's win over the user's. A subkey is a list, and a text may be JSON.
    pub fn policies(key: &str) -> Map<String, Value> {
        let values = |key: &Key| {
            let read = |(name, _): (String, _)| {
                let text = || key.get_string(&name).map(|it| serde_json::from_str(&it).unwrap_or(it.into()));
                let value: Value = key.get_u32(&name).map(Value::from).or_else(|_| text()).ok()?;
                Some((name, value))
            };
            Vec::from_iter(key.values().into_iter().flatten().filter_map(read))
        };
        let mut found = Map::new();
        for key in [CURRENT_USER, LOCAL_MACHINE].into_iter().filter_map(|root| root.open(key).ok()) {
            found.extend(values(&key));
            for name in key.keys().into_iter().flatten() {
                let items = key.open(&name).map(|list| values(&list)).unwrap_or_default();
                found.insert(name, items.into_iter().map(|(_, item)| item).collect());
            }
        }
        found
    }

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

    pub fn policies(_: &str) -> serde_json::Map<String, serde_json::Value> {
        serde_json::Map::new()
    }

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
