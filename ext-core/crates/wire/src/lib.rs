//! What crosses a process boundary: requests, errors and bridge frames.

pub mod chunks;
pub mod diagnostics;
pub mod error;
pub mod frames;
pub mod policy;
pub mod ranking;
pub mod redact;
pub mod requests;
pub mod step;
mod step_arguments;
pub mod text;

pub use error::{Code, Error, Result};
