//! The built extension, which this binary carries.

use std::{collections::BTreeSet, io::Read, path::Path};

use anyhow::Context;
use base64::prelude::*;
use flate2::read::GzDecoder;
use include_dir::{Dir, DirEntry, File, include_dir};
use sha2::{Digest, Sha256};

use super::changes::Changes;
use crate::home::Home;

/// Each is compressed.
static FILES: Dir = include_dir!("$OUT_DIR/extension");

fn contents(file: &File) -> std::io::Result<Vec<u8>> {
    let mut bytes = Vec::new();
    GzDecoder::new(file.contents()).read_to_end(&mut bytes).map(|_| bytes)
}

/// Chromium's rule: half of the key's SHA-256, with the letters a to p as digits.
pub fn id() -> anyhow::Result<String> {
    #[derive(serde::Deserialize)]
    struct Manifest {
        key: String,
    }
    let manifest = FILES.get_file("manifest.json").context("This build carries no extension.")?;
    let key = BASE64_STANDARD.decode(serde_json::from_slice::<Manifest>(&contents(manifest)?)?.key)?;
    let digits = Sha256::digest(key).into_iter().take(16).flat_map(|byte| [byte >> 4, byte & 15]);
    Ok(digits.map(|digit| char::from(b'a' + digit)).collect())
}

/// The origins that may reach the relay: this extension's, and those of `other_ids`.
pub fn origins(other_ids: &[String]) -> anyhow::Result<Vec<String>> {
    Ok([&id()?].into_iter().chain(other_ids).map(|id| format!("chrome-extension://{id}")).collect())
}

pub fn parse_id(id: &str) -> Result<String, &'static str> {
    let id = id.trim().to_ascii_lowercase();
    let valid = id.len() == 32 && id.bytes().all(|letter| (b'a'..=b'p').contains(&letter));
    valid.then_some(id).ok_or("an extension id is 32 letters from a to p, as chrome://extensions shows it")
}

pub fn is_unpacked(home: &Home) -> bool {
    home.extension().join("ext_core_bg.wasm").exists()
}

/// Whoever has named another id has a copy already, and must not load a second.
pub fn how_to_load(home: &Home, other_ids: &BTreeSet<String>) -> String {
    if let Some(id) = other_ids.first() {
        return format!(
            "Open the browser that has the extension {id}, and see that it is on in chrome://extensions."
        );
    }
    let folder = home.extension();
    format!(
        "Open chrome://extensions, turn on Developer mode, choose \"Load unpacked\" and pick {}. The dialog hides that \
         folder, so {}.",
        folder.display(),
        match std::env::consts::OS {
            "macos" => "press Command+Shift+G and paste its path",
            "windows" => "paste its path into the Folder field",
            _ => "press Ctrl+L and paste its path",
        }
    )
}

pub fn unpack(folder: &Path, changes: &mut Changes) -> anyhow::Result<()> {
    unpack_dir(&FILES, folder, changes)
}

fn unpack_dir(dir: &Dir, root: &Path, changes: &mut Changes) -> anyhow::Result<()> {
    dir.entries().iter().try_for_each(|entry| match entry {
        DirEntry::Dir(dir) => unpack_dir(dir, root, changes),
        DirEntry::File(file) => changes.write_own(&root.join(file.path()), &contents(file)?),
    })
}
