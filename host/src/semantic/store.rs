//! The models on disk. A model's folder appears whole, by one rename; until then its files are a draft.

use std::{
    fmt, fs, io,
    path::{Path, PathBuf},
    time::Duration,
};

use indicatif::DecimalBytes;
use serde::{Deserialize, Serialize};

use super::{
    catalog::{HubId, Source},
    inference::Checkpoint,
};
use crate::{
    home::{self, Home},
    util,
};

/// A search leaves a failed download alone for this long.
const RETRY_AFTER: Duration = Duration::from_secs(3600);
const PROGRESS_FORMAT: u32 = 1;

#[derive(Debug, Serialize)]
#[serde(tag = "state", rename_all = "camelCase")]
pub enum State {
    Ready {
        bytes: u64,
    },
    Missing,
    Downloading {
        percent: u64,
    },
    Interrupted {
        percent: u64,
    },
    Failed {
        reason: String,
        #[serde(skip)]
        is_recent: bool,
    },
    Broken {
        reason: String,
    },
}

impl fmt::Display for State {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Ready { bytes } => write!(formatter, "ready ({})", DecimalBytes(*bytes)),
            Self::Missing => write!(formatter, "not downloaded"),
            Self::Downloading { percent } => write!(formatter, "downloading ({percent}%)"),
            Self::Interrupted { percent } => write!(formatter, "partly downloaded ({percent}%)"),
            Self::Failed { reason, .. } => write!(formatter, "missing, as its download failed: {reason}"),
            Self::Broken { reason } => write!(formatter, "broken: {reason}"),
        }
    }
}

/// What a download tells other processes, and its successor.
#[derive(Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Progress {
    /// The file that is arriving, its entity tag and its full size.
    pub file: String,
    pub tag: Option<String>,
    pub size: u64,
    pub failure: Option<String>,
}

pub struct Store(PathBuf);

/// One model's download.
pub struct Draft(PathBuf);

impl Store {
    pub fn new(home: &Home) -> anyhow::Result<Self> {
        util::setting("SEMANTIC_DIR")
            .map_or_else(|| Ok(home.join("models")), |it| home::parse_path(&it))
            .map(Self)
    }

    pub fn folder(&self, source: &Source) -> PathBuf {
        match source {
            Source::Hub(id) => self.0.join(id.folder_name()),
            Source::Folder(folder) => folder.clone(),
        }
    }

    pub fn draft(&self, id: &HubId) -> Draft {
        Draft(self.drafts().join(id.folder_name()))
    }

    fn drafts(&self) -> PathBuf {
        self.0.join(".downloads")
    }

    /// Those that take up room, whole or in part.
    pub fn held(&self) -> Vec<HubId> {
        let whole = home::entries(&self.0).filter(|folder| folder.join("config.json").exists());
        let begun = home::entries(&self.drafts()).filter(|folder| Draft(folder.clone()).arriving().exists());
        let mut ids: Vec<_> = whole.chain(begun).filter_map(|folder| HubId::of_folder(&folder)).collect();
        ids.sort();
        ids.dedup();
        ids
    }

    /// Without reading the model's files.
    pub fn state(&self, source: &Source) -> State {
        let folder = self.folder(source);
        match source {
            _ if folder.is_dir() => State::Ready { bytes: home::entries(&folder).map(|it| size(&it)).sum() },
            Source::Folder(_) => State::Broken { reason: format!("there is no folder {}", folder.display()) },
            Source::Hub(id) => self.draft(id).state(),
        }
    }

    pub fn examine(&self, source: &Source) -> State {
        match self.state(source) {
            ready @ State::Ready { .. } => match Checkpoint::check(&self.folder(source)) {
                Ok(()) => ready,
                Err(error) => State::Broken { reason: error.to_string() },
            },
            state => state,
        }
    }

    /// Says whether there was anything to remove.
    pub fn remove(&self, id: &HubId) -> anyhow::Result<bool> {
        let (folder, draft) = (self.folder(&Source::Hub(id.clone())), self.draft(id));
        anyhow::ensure!(!draft.is_locked(), "{id} is being downloaded. Remove it when that has ended.");
        let held = self.held().contains(id) || folder.exists();
        for folder in [folder, draft.0].iter().filter(|folder| folder.exists()) {
            fs::remove_dir_all(folder)?;
        }
        Ok(held)
    }
}

impl Draft {
    /// The files that have arrived whole.
    pub fn files(&self) -> PathBuf {
        self.0.join("files")
    }

    pub fn arriving(&self) -> PathBuf {
        self.0.join("arriving")
    }

    /// Waits until no other process is downloading this model.
    pub fn lock(&self) -> io::Result<fs::File> {
        let file = home::open_private(&self.0.join("lock"))?;
        file.lock().map(|()| file)
    }

    pub fn is_locked(&self) -> bool {
        fs::File::open(self.0.join("lock")).is_ok_and(|file| file.try_lock_shared().is_err())
    }

    fn progress_file(&self) -> PathBuf {
        self.0.join(format!("progress.v{PROGRESS_FORMAT}.json"))
    }

    pub fn progress(&self) -> Progress {
        let text = fs::read(self.progress_file()).unwrap_or_default();
        serde_json::from_slice(&text).unwrap_or_default()
    }

    pub fn record(&self, progress: &Progress) -> io::Result<()> {
        home::write_atomically(&self.progress_file(), &serde_json::to_vec(progress)?)
    }

    pub fn failed_recently(&self) -> bool {
        self.progress().failure.is_some() && !home::is_stale(&self.progress_file(), RETRY_AFTER)
    }

    fn state(&self) -> State {
        let Progress { file, size: whole, failure, .. } = self.progress();
        // The other files are small beside the weights.
        let arrived = if file.ends_with(".safetensors") { size(&self.arriving()) } else { 0 };
        let percent = arrived.saturating_mul(100).checked_div(whole).unwrap_or(0).min(100);
        match failure {
            _ if self.is_locked() => State::Downloading { percent },
            Some(reason) => State::Failed { reason, is_recent: self.failed_recently() },
            None if self.arriving().exists() => State::Interrupted { percent },
            None => State::Missing,
        }
    }
}

pub fn size(file: &Path) -> u64 {
    fs::metadata(file).ok().filter(fs::Metadata::is_file).map_or(0, |file| file.len())
}
