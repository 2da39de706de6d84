//! What a web developer asks of a tab: its console, its requests and its traces.

pub mod console;
pub mod headers;
pub mod message;
pub mod recording;
pub mod records;
pub mod request;
pub mod requests;
pub mod script;
pub mod stack;
pub mod time;
pub mod tracing;
