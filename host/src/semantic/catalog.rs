//! The three places for a model, and which model fills each.

use std::{
    collections::BTreeMap,
    fmt, fs, io,
    path::{Path, PathBuf},
    str::FromStr,
};

use anyhow::{Context, ensure};
use serde::{Deserialize, Serialize};

use crate::{
    home::{self, Home},
    util,
};

const CHOICES_FILE: &str = "models.json";
const CHOICES_FORMAT: u32 = 1;
const MAX_ID_CHARS: usize = 200;

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, clap::ValueEnum)]
#[serde(rename_all = "kebab-case")]
pub enum Slot {
    #[value(alias = "semantic")]
    Snowflake,
    DeepEmbedder,
    DeepReranker,
}

impl Slot {
    pub const ALL: [Self; 3] = [Self::Snowflake, Self::DeepEmbedder, Self::DeepReranker];

    /// Its usual model, and the variable that names another.
    fn facts(self) -> (&'static str, &'static str) {
        match self {
            Self::Snowflake => ("Snowflake/snowflake-arctic-embed-xs", "TABWRIGHT_SEMANTIC_MODEL"),
            Self::DeepEmbedder => ("Qwen/Qwen3-Embedding-0.6B", "TABWRIGHT_DEEP_EMBEDDER"),
            Self::DeepReranker => ("Qwen/Qwen3-Reranker-0.6B", "TABWRIGHT_DEEP_RERANKER"),
        }
    }

    /// The strategy that uses it.
    pub fn group(self) -> &'static str {
        if self == Self::Snowflake { "snowflake" } else { "deep" }
    }

    /// By a slot's name, or by its strategy's.
    pub fn named(name: &str) -> Vec<Self> {
        let own = <Self as clap::ValueEnum>::from_str(name.trim(), true).ok();
        let is_named = |slot: &Self| own == Some(*slot) || slot.group().eq_ignore_ascii_case(name.trim());
        Self::ALL.into_iter().filter(is_named).collect()
    }

    pub fn usual(self) -> Source {
        Source::Hub(HubId(self.facts().0.to_owned()))
    }

    pub fn variable(self) -> &'static str {
        self.facts().1
    }

    pub fn source(self, home: &Home) -> anyhow::Result<Source> {
        if let Some(value) = util::variable(self.variable()) {
            return value.parse().with_context(|| format!("{} is unusable", self.variable()));
        }
        Choices::read(home)?.models.get(&self).map_or_else(|| Ok(self.usual()), |chosen| chosen.parse())
    }

    /// With no source, goes back to the usual model.
    pub fn choose(self, home: &Home, source: Option<&Source>) -> anyhow::Result<()> {
        let mut choices = Choices::read(home)?;
        choices.models.remove(&self);
        choices.models.extend(source.map(|source| (self, source.to_string())));
        Ok(home::write_atomically(&home.join(CHOICES_FILE), &serde_json::to_vec_pretty(&choices)?)?)
    }
}

impl fmt::Display for Slot {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        self.serialize(formatter)
    }
}

#[derive(Serialize, Deserialize)]
struct Choices {
    version: u32,
    models: BTreeMap<Slot, String>,
}

impl Choices {
    fn read(home: &Home) -> anyhow::Result<Self> {
        let path = home.join(CHOICES_FILE);
        let choices: Self = match fs::read_to_string(&path) {
            Err(error) if error.kind() == io::ErrorKind::NotFound => {
                return Ok(Self { version: CHOICES_FORMAT, models: BTreeMap::new() });
            }
            text => util::parse_json(&text?).with_context(|| format!("{} is unreadable", path.display()))?,
        };
        ensure!(choices.version == CHOICES_FORMAT, "{} is of a newer tabwright", path.display());
        Ok(choices)
    }
}

/// `owner/name`, of characters that are safe in a URL and in a file's name.
#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord)]
pub struct HubId(String);

impl HubId {
    pub fn folder_name(&self) -> String {
        self.0.replace('/', "--")
    }

    pub fn of_folder(folder: &Path) -> Option<Self> {
        folder.file_name()?.to_str()?.replacen("--", "/", 1).parse().ok()
    }
}

impl FromStr for HubId {
    type Err = anyhow::Error;

    fn from_str(text: &str) -> anyhow::Result<Self> {
        let is_part = |part: &str| {
            part.starts_with(|letter: char| letter.is_ascii_alphanumeric() || letter == '_')
                && !part.contains("--")
                && part.chars().all(|letter| letter.is_ascii_alphanumeric() || "._-".contains(letter))
        };
        let parts = text.split_once('/').filter(|_| text.len() <= MAX_ID_CHARS);
        ensure!(
            parts.is_some_and(|(owner, name)| is_part(owner) && is_part(name)),
            "{text:.80?} is neither a folder nor a Hub id such as sentence-transformers/all-MiniLM-L6-v2"
        );
        Ok(Self(text.to_owned()))
    }
}

impl fmt::Display for HubId {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.pad(&self.0)
    }
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Source {
    Hub(HubId),
    Folder(PathBuf),
}

impl Source {
    /// For replies, which need not tell a model where the person keeps files.
    pub fn short_name(&self) -> String {
        match self {
            Self::Hub(id) => id.to_string(),
            Self::Folder(folder) => folder.file_name().unwrap_or_default().display().to_string(),
        }
    }
}

impl FromStr for Source {
    type Err = anyhow::Error;

    fn from_str(text: &str) -> anyhow::Result<Self> {
        let text = text.trim_matches(util::is_padding);
        let path = Path::new(text);
        if path.is_absolute() || text.starts_with(['.', '~']) || path.is_dir() {
            return Ok(Self::Folder(home::parse_path(text)?));
        }
        let id = text.strip_prefix("https://huggingface.co/").unwrap_or(text);
        Ok(Self::Hub(id.trim_end_matches('/').parse()?))
    }
}

impl fmt::Display for Source {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Hub(id) => id.fmt(formatter),
            Self::Folder(folder) => folder.display().fmt(formatter),
        }
    }
}
