//! Texts into vectors of length one.

use std::path::Path;

use candle_core::{IndexOp, Tensor};
use candle_transformers::models::{bert::BertModel, qwen3};
use tokenizers::Tokenizer;

use super::{
    Result,
    checkpoint::{Architecture, Checkpoint, POOLING, PROMPTS, bert_states, row},
};

/// For a Qwen3 embedder whose folder has no prompt of its own.
const QWEN_QUERY_PREFIX: &str =
    "Instruct: Given a web search query, retrieve relevant passages that answer the query\nQuery:";
/// From the Arctic models' card, for a copy of one without the files of sentence-transformers.
const ARCTIC_QUERY_PREFIX: &str = "Represent this sentence for searching relevant passages: ";

#[derive(Clone, Copy)]
enum Pooling {
    First,
    Mean,
    Last,
}

enum Network {
    Bert(BertModel),
    Qwen3(qwen3::Model),
}

pub struct Embedder {
    network: Network,
    tokenizer: Tokenizer,
    pooling: Pooling,
    query_prefix: String,
    text_prefix: String,
}

impl Embedder {
    pub fn load(folder: &Path) -> Result<Self> {
        let checkpoint = Checkpoint::open(folder)?;
        let is_arctic =
            folder.file_name().is_some_and(|name| name.to_string_lossy().contains("arctic-embed"));
        let (network, pooling, query_prefix) = match &checkpoint.architecture {
            Architecture::Bert(config) => {
                let (pooling, prefix) =
                    if is_arctic { (Pooling::First, ARCTIC_QUERY_PREFIX) } else { (Pooling::Mean, "") };
                (Network::Bert(BertModel::load(checkpoint.weights()?, config)?), pooling, prefix)
            }
            Architecture::Qwen3(config) => (
                Network::Qwen3(qwen3::Model::new(config, checkpoint.weights()?)?),
                Pooling::Last,
                QWEN_QUERY_PREFIX,
            ),
        };
        let (saved, prompts) = (checkpoint.optional(POOLING)?, checkpoint.optional(PROMPTS)?);
        let modes = [
            ("cls", "cls_token", Pooling::First),
            ("mean", "mean_tokens", Pooling::Mean),
            ("lasttoken", "lasttoken", Pooling::Last),
        ];
        let is_saved = |(name, flag, _): &(&str, &str, _)| {
            saved["pooling_mode"] == *name || saved[format!("pooling_mode_{flag}")] == true
        };
        let prompt = |name: &str| prompts["prompts"][name].as_str().filter(|prompt| !prompt.is_empty());
        Ok(Self {
            network,
            tokenizer: checkpoint.tokenizer()?,
            pooling: modes.into_iter().find(is_saved).map_or(pooling, |(.., pooling)| pooling),
            query_prefix: prompt("query").unwrap_or(query_prefix).to_owned(),
            text_prefix: prompt("document").or(prompt("passage")).unwrap_or_default().to_owned(),
        })
    }

    pub fn query(&self, query: &str) -> Result<Vec<f32>> {
        Ok(self.embed(&self.query_prefix, &[query])?.concat())
    }

    /// It is quickest with texts of about one length.
    pub fn texts(&self, texts: &[&str]) -> Result<Vec<Vec<f32>>> {
        self.embed(&self.text_prefix, texts)
    }

    fn embed(&self, prefix: &str, texts: &[&str]) -> Result<Vec<Vec<f32>>> {
        let encode = |text| self.tokenizer.encode(format!("{prefix}{text}"), true);
        let encoded = texts.iter().map(encode).collect::<tokenizers::Result<Vec<_>>>()?;
        match &self.network {
            Network::Bert(model) => {
                let states = bert_states(model, &encoded)?;
                encoded
                    .iter()
                    .enumerate()
                    .map(|(index, text)| self.pool(&states.i((index, ..text.len()))?))
                    .collect()
            }
            // It takes no padding, and remembers what it has read: each text gets an unused copy.
            Network::Qwen3(model) => encoded
                .iter()
                .map(|text| self.pool(&model.clone().forward(&row(text.get_ids())?, 0)?.i(0)?))
                .collect(),
        }
    }

    fn pool(&self, states: &Tensor) -> Result<Vec<f32>> {
        let pooled = match self.pooling {
            Pooling::First => states.i(0),
            Pooling::Mean => states.mean(0),
            Pooling::Last => states.i(states.dim(0)?.saturating_sub(1)),
        }?;
        Ok(pooled.broadcast_div(&pooled.sqr()?.sum_all()?.sqrt()?)?.to_vec1()?)
    }
}
