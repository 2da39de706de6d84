//! Reads a query and a text together, and gives the chance that the text answers it.

use std::path::Path;

use candle_core::IndexOp;
use candle_nn::{Linear, Module, linear};
use candle_transformers::models::{bert::BertModel, qwen3::ModelForCausalLM};
use tokenizers::Tokenizer;

use super::{
    Error, Result,
    checkpoint::{Architecture, Checkpoint, bert_states, row},
};

// The prompt on which Qwen3-Reranker was trained, from its model card.
const OPENING: &str = "<|im_start|>system\nJudge whether the Document meets the requirements based on the Query \
    and the Instruct provided. Note that the answer can only be \"yes\" or \"no\".<|im_end|>\n<|im_start|>user\n";
const CLOSING: &str = "<|im_end|>\n<|im_start|>assistant\n<think>\n\n</think>\n\n";
const TASK: &str = "Given a search on a web page, find the control, heading or passage that is meant";

pub struct Reranker {
    network: Network,
    tokenizer: Tokenizer,
}

enum Network {
    CrossEncoder { model: BertModel, pooler: Linear, classifier: Linear },
    Qwen3 { model: ModelForCausalLM, opening: Vec<u32>, closing: Vec<u32>, yes: usize, no: usize },
}

impl Reranker {
    pub fn load(folder: &Path) -> Result<Self> {
        let checkpoint = Checkpoint::open(folder)?;
        let (weights, mut tokenizer) = (checkpoint.weights()?, checkpoint.tokenizer()?);
        let network = match &checkpoint.architecture {
            Architecture::Bert(_) if !weights.contains_tensor("classifier.weight") => {
                return Err(Error::Unsupported("it is no reranker, as it has no classifier".to_owned()));
            }
            Architecture::Bert(config) => Network::CrossEncoder {
                model: BertModel::load(weights.pp("bert"), config)?,
                pooler: linear(config.hidden_size, config.hidden_size, weights.pp("bert.pooler.dense"))?,
                classifier: linear(config.hidden_size, 1, weights.pp("classifier"))?,
            },
            Architecture::Qwen3(config) => {
                tokenizer.set_encode_special_tokens(false);
                let (opening, closing) = (ids(&tokenizer, OPENING)?, ids(&tokenizer, CLOSING)?);
                tokenizer.set_encode_special_tokens(true);
                let token = |word| {
                    let id = tokenizer.token_to_id(word).map(|id| id as usize);
                    id.ok_or_else(|| Error::Unsupported(format!("it has no token for {word}")))
                };
                let model = ModelForCausalLM::new(config, weights)?;
                Network::Qwen3 { model, opening, closing, yes: token("yes")?, no: token("no")? }
            }
        };
        Ok(Self { network, tokenizer })
    }

    pub fn chances(&self, query: &str, texts: &[&str]) -> Result<Vec<f32>> {
        let log_odds: Vec<f32> = match &self.network {
            Network::CrossEncoder { model, pooler, classifier } => {
                let pairs = texts.iter().map(|text| self.tokenizer.encode((query, *text), true));
                let states = bert_states(model, &pairs.collect::<tokenizers::Result<Vec<_>>>()?)?;
                let pooled = pooler.forward(&states.i((.., 0))?.contiguous()?)?.tanh()?;
                classifier.forward(&pooled)?.flatten_all()?.to_vec1()?
            }
            Network::Qwen3 { model, opening, closing, yes, no } => {
                // All that comes before the text is read once, and each text goes on from a copy.
                let asked =
                    ids(&self.tokenizer, &format!("<Instruct>: {TASK}\n<Query>: {query}\n<Document>:"))?;
                let (mut primed, head) = (model.clone(), [opening.as_slice(), &asked].concat());
                primed.forward(&row(&head)?, 0)?;
                let judge = |text| {
                    let tail = [ids(&self.tokenizer, &format!(" {text}"))?.as_slice(), closing].concat();
                    let logits = primed.clone().forward(&row(&tail)?, head.len())?.flatten_all()?;
                    Ok((logits.i(*yes)? - logits.i(*no)?)?.to_scalar()?)
                };
                texts.iter().map(judge).collect::<Result<_>>()?
            }
        };
        Ok(log_odds.into_iter().map(|odds| 1.0 / (1.0 + (-odds).exp())).collect())
    }
}

fn ids(tokenizer: &Tokenizer, text: &str) -> Result<Vec<u32>> {
    Ok(tokenizer.encode(text, false)?.get_ids().to_vec())
}
