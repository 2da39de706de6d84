//! Runs BERT and Qwen3 checkpoints on the CPU.

mod checkpoint;
mod embedder;
mod reranker;
#[cfg(test)]
mod tests;

pub use checkpoint::{CONFIG, Checkpoint, OPTIONAL_FILES, TOKENIZER};
pub use embedder::Embedder;
pub use reranker::Reranker;

#[derive(Debug, thiserror::Error)]
pub enum Error {
    #[error("{file} is unreadable ({cause})")]
    Unreadable { file: String, cause: String },
    #[error("{0}")]
    Unsupported(String),
    #[error("its tokenizer failed ({0})")]
    Tokenizer(#[from] tokenizers::Error),
    #[error("its weights do not fit its configuration ({})", first_line(.0))]
    Tensor(#[from] candle_core::Error),
}

type Result<T> = std::result::Result<T, Error>;

/// candle adds a backtrace to its messages.
fn first_line(error: &impl ToString) -> String {
    error.to_string().lines().next().unwrap_or_default().to_owned()
}
