//! The saved flows: a folder with one JSON file for each.

use std::fs;
use std::path::{Path, PathBuf};

use serde::de::DeserializeOwned;
use wire::flows::{FLOW_VERSION, Flow, FlowInfo, Kept, flow_name};
use wire::{Code, Result};

use crate::home::{self, Home};

const MAX_FILE_BYTES: u64 = 8 << 20;
const MAX_LISTED: usize = 500;

#[derive(Clone)]
pub struct Library(pub PathBuf);

/// As an editor may have saved it.
pub fn read_json<T: DeserializeOwned>(path: &Path) -> Result<T> {
    let refuse =
        |cause: String| Code::FileUnreadable.error(format!("{} cannot be read: {cause}.", path.display()));
    if fs::metadata(path).is_ok_and(|it| it.len() > MAX_FILE_BYTES) {
        return Err(refuse(format!("it has over {} MiB", MAX_FILE_BYTES >> 20)));
    }
    let bytes = fs::read(path).map_err(|cause| refuse(cause.to_string()))?;
    serde_json::from_str(&encoding_rs::UTF_8.decode(&bytes).0).map_err(|cause| refuse(cause.to_string()))
}

pub fn read_flow(path: &Path) -> Result<Flow> {
    let content: serde_json::Value = read_json(path)?;
    let refuse = |problem: String| Code::FileUnreadable.error(format!("{} {problem}.", path.display()));
    match content["version"].as_u64() {
        Some(version) if version == u64::from(FLOW_VERSION) => {
            serde_json::from_value(content).map_err(|cause| refuse(format!("is no flow: {cause}")))
        }
        Some(version) => {
            Err(refuse(format!("has version {version}, and this tabwright reads {FLOW_VERSION}. Update it")))
        }
        None => {
            Err(refuse("has no version, so it is no flow. `tabwright flow import` takes a recording".into()))
        }
    }
}

impl Library {
    pub fn of(home: &Home) -> Self {
        Self(home.join("flows"))
    }

    pub fn path(&self, name: &str) -> Result<PathBuf> {
        let name = flow_name(name)?;
        // A file that a person put there may have capitals.
        let is_it = |path: &PathBuf| {
            path.file_name().is_some_and(|it| {
                it.to_string_lossy().to_lowercase().replace(' ', "-") == format!("{name}.json")
            })
        };
        Ok(home::entries(&self.0).find(is_it).unwrap_or_else(|| self.0.join(format!("{name}.json"))))
    }

    /// By name. One that cannot be read says so in its description.
    pub fn list(&self) -> Vec<FlowInfo> {
        let files = home::entries(&self.0).filter(|it| it.extension().is_some_and(|it| it == "json"));
        let describe = |path: PathBuf| {
            let name = flow_name(&path.file_stem()?.to_string_lossy()).ok()?;
            let info = read_json(&path)
                .unwrap_or_else(|error| FlowInfo { description: error.message, ..FlowInfo::default() });
            Some(FlowInfo { name, ..info })
        };
        let mut all = Vec::from_iter(files.take(MAX_LISTED).filter_map(describe));
        all.sort_by(|a, b| a.name.cmp(&b.name));
        all
    }

    pub fn existing(&self, name: &str) -> Result<PathBuf> {
        Some(self.path(name)?).filter(|it| it.is_file()).ok_or_else(|| {
            let names = Vec::from_iter(self.list().into_iter().take(30).map(|it| it.name));
            let others = if names.is_empty() {
                "None is saved".to_owned()
            } else {
                format!("There are: {}", names.join(", "))
            };
            Code::FlowNotFound.error(format!("There is no flow {name}. {others}."))
        })
    }

    pub fn read(&self, name: &str) -> Result<Flow> {
        read_flow(&self.existing(name)?)
    }

    /// The file that it replaces may have been edited, so it is kept beside it.
    pub fn write(&self, name: &str, flow: &Flow) -> Result<Kept> {
        let path = self.path(name)?;
        let (path, text) = (
            path.canonicalize().unwrap_or(path),
            serde_json::to_string_pretty(flow).unwrap_or_default() + "\n",
        );
        let failed = |cause| {
            Code::ArtifactStoreFailed.error(format!("{} could not be written: {cause}.", path.display()))
        };
        let (old, spare) =
            (fs::read(&path).ok().filter(|old| old != text.as_bytes()), path.with_extension("json.old"));
        old.iter().try_for_each(|old| home::write_atomically(&spare, old)).map_err(failed)?;
        home::write_atomically(&path, text.as_bytes()).map_err(failed)?;
        Ok(Kept {
            path: path.to_string_lossy().into_owned(),
            replaced: old.map(|_| spare.to_string_lossy().into_owned()),
        })
    }
}
