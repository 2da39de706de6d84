//! A model's folder, as the transformers and sentence-transformers libraries save it.

use std::{
    collections::{BTreeMap, BTreeSet},
    fs,
    path::{Path, PathBuf},
};

use candle_core::{DType, Device, Tensor};
use candle_nn::VarBuilder;
use candle_transformers::models::{bert, qwen3};
use serde::{Deserialize, de::DeserializeOwned};
use serde_json::Value;
use tokenizers::{Encoding, Tokenizer, TruncationParams};

use super::{Error, Result, first_line};
use crate::util;

pub const CONFIG: &str = "config.json";
pub const TOKENIZER: &str = "tokenizer.json";
pub const POOLING: &str = "1_Pooling/config.json";
pub const PROMPTS: &str = "config_sentence_transformers.json";
const SHARDS: &str = "model.safetensors.index.json";
const WEIGHTS: &str = "model.safetensors";
pub const OPTIONAL_FILES: [&str; 3] = [POOLING, PROMPTS, SHARDS];

/// A text is at most 400 characters, so only scripts with a token for each are cut.
const MAX_TOKENS: usize = 256;
/// Room for the reranker's prompt around a query and a text. The tables of positions are no larger.
const QWEN_POSITIONS: usize = 2048;

pub enum Architecture {
    Bert(bert::Config),
    Qwen3(qwen3::Config),
}

pub struct Checkpoint {
    folder: PathBuf,
    pub architecture: Architecture,
}

#[derive(Deserialize)]
struct Shards {
    weight_map: BTreeMap<String, String>,
}

impl Checkpoint {
    pub fn open(folder: &Path) -> Result<Self> {
        let mut config: serde_json::Map<String, Value> = read_json(folder, CONFIG)?;
        // Where transformers 5 keeps it.
        if let Some(theta) = config.get("rope_parameters").and_then(|it| it.get("rope_theta")).cloned() {
            config.insert("rope_theta".to_owned(), theta);
        }
        let config = Value::Object(config);
        if ["num_attention_heads", "num_key_value_heads", "head_dim"].iter().any(|key| config[key] == 0) {
            return Err(unreadable(CONFIG, "it has no attention heads"));
        }
        let architecture = match config["model_type"].as_str().unwrap_or("unnamed") {
            "bert" => bert::Config::deserialize(&config).map(Architecture::Bert),
            "qwen3" => qwen3::Config::deserialize(&config).map(|it| {
                Architecture::Qwen3(qwen3::Config { max_position_embeddings: QWEN_POSITIONS, ..it })
            }),
            other => {
                return Err(Error::Unsupported(format!(
                    "it is of the type {other:.40}; only bert and qwen3 can run"
                )));
            }
        };
        Ok(Self {
            folder: folder.to_owned(),
            architecture: architecture.map_err(|it| unreadable(CONFIG, it))?,
        })
    }

    /// Finds what can be found without loading the model.
    pub fn check(folder: &Path) -> Result<()> {
        fs::metadata(folder.join(TOKENIZER)).map_err(|cause| unreadable(TOKENIZER, cause))?;
        Self::open(folder)?.weights().map(drop)
    }

    pub fn optional(&self, name: &str) -> Result<Value> {
        if self.folder.join(name).exists() { read_json(&self.folder, name) } else { Ok(Value::Null) }
    }

    pub fn weight_files(&self) -> Result<BTreeSet<String>> {
        if !self.folder.join(SHARDS).exists() {
            return Ok([WEIGHTS.to_owned()].into());
        }
        let names: BTreeSet<_> =
            read_json::<Shards>(&self.folder, SHARDS)?.weight_map.into_values().collect();
        let is_plain = |name: &String| {
            name.ends_with(".safetensors")
                && name.chars().all(|it| it.is_ascii_alphanumeric() || "._-".contains(it))
        };
        if names.iter().all(is_plain) {
            Ok(names)
        } else {
            Err(unreadable(SHARDS, "it names a file elsewhere"))
        }
    }

    pub fn weights(&self) -> Result<VarBuilder<'static>> {
        let files: Vec<_> = self.weight_files()?.iter().map(|name| self.folder.join(name)).collect();
        // SAFETY: the mapping lasts only while the model loads, and a download never rewrites a file in place.
        #[allow(unsafe_code)]
        let weights = unsafe { VarBuilder::from_mmaped_safetensors(&files, DType::F32, &Device::Cpu) };
        let weights = weights.map_err(|cause| unreadable(WEIGHTS, cause))?;
        // A bare Qwen3 model is saved without the prefix that it has inside a language model.
        Ok(match weights.contains_tensor("embed_tokens.weight") {
            true => weights.rename_f(|name| name.trim_start_matches("model.").to_owned()),
            false => weights,
        })
    }

    /// It reads `[SEP]` or `<|im_end|>` in a page's text as plain text.
    pub fn tokenizer(&self) -> Result<Tokenizer> {
        let mut tokenizer =
            Tokenizer::from_file(self.folder.join(TOKENIZER)).map_err(|it| unreadable(TOKENIZER, it))?;
        let max_length = match &self.architecture {
            Architecture::Bert(config) => config.max_position_embeddings.clamp(8, MAX_TOKENS),
            Architecture::Qwen3(_) => QWEN_POSITIONS / 4,
        };
        tokenizer
            .with_padding(None)
            .with_truncation(Some(TruncationParams { max_length, ..Default::default() }))?;
        tokenizer.set_encode_special_tokens(true);
        Ok(tokenizer)
    }
}

/// BERT's states for each text, padded to the longest.
pub fn bert_states(model: &bert::BertModel, texts: &[Encoding]) -> Result<Tensor> {
    let longest = texts.iter().map(Encoding::len).max().unwrap_or(0);
    let padded = |field: fn(&Encoding) -> &[u32]| {
        let rows = texts
            .iter()
            .flat_map(|text| field(text).iter().copied().chain(std::iter::repeat(0)).take(longest));
        Tensor::from_vec(rows.collect(), (texts.len(), longest), &Device::Cpu)
    };
    let mask = padded(Encoding::get_attention_mask)?;
    Ok(model.forward(&padded(Encoding::get_ids)?, &padded(Encoding::get_type_ids)?, Some(&mask))?)
}

/// A batch of one.
pub fn row(ids: &[u32]) -> Result<Tensor> {
    Ok(Tensor::new(ids, &Device::Cpu)?.unsqueeze(0)?)
}

fn read_json<T: DeserializeOwned>(folder: &Path, name: &str) -> Result<T> {
    let text = fs::read_to_string(folder.join(name)).map_err(|cause| unreadable(name, cause))?;
    util::parse_json(&text).map_err(|cause| unreadable(name, cause))
}

fn unreadable(file: &str, cause: impl ToString) -> Error {
    Error::Unreadable { file: file.to_owned(), cause: first_line(&cause) }
}
